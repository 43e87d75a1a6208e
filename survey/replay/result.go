package replay

import (
	"fmt"
	"math"

	"harrier/algo/flight"
	"harrier/algo/sight"
	"harrier/formats/bag"
	"harrier/nodes/aircraft"
	"harrier/survey/logbook"
)

// Result is what a replay found.
type Result struct {
	// Topics has the number of messages on each recorded topic, and Types their type.
	Topics    map[string]int64  `json:"topics"`
	Types     map[string]string `json:"types"`
	DurationS float64           `json:"duration_s"`
	// Inputs maps the nodes' topics to the recorded ones that fed them.
	Inputs map[string]string `json:"inputs"`
	// Missing says what the bag lacks for there to be any advice.
	Missing []string `json:"missing"`
	// Damage says what was wrong with the files. Notes say what was assumed or
	// passed over, and what the nodes complained of.
	Damage []string `json:"damage"`
	Notes  []string `json:"notes"`

	// Pictures counts those that were judged with trusted odometry.
	Pictures int       `json:"pictures"`
	Usable   int       `json:"usable"`
	Unusable []Stretch `json:"unusable"`
	// Flown and Advised are means over the pictures.
	Flown   Setting `json:"flown"`
	Advised Setting `json:"advised"`
	Goals   []Goal  `json:"goals"`
	// RecordedGoals counts the goals in the bag, and SameGoals those of them
	// that the replay gave too, exactly and at the same moment.
	RecordedGoals int `json:"recorded_goals"`
	SameGoals     int `json:"same_goals"`

	// Flight is for the report, and nil when no picture was judged.
	Flight *logbook.Flight `json:"-"`
	name   string
}

// Setting is a speed, and a height above the ground.
type Setting struct {
	SpeedMps  float64 `json:"speed_mps"`
	AltitudeM float64 `json:"altitude_m"`
}

// Goal is one of the planner's goals, at a time from the start of the bag.
type Goal struct {
	TimeS     float64 `json:"time_s"`
	SpeedMps  float32 `json:"speed_mps"`
	AltitudeM float32 `json:"altitude_m"`
	Guard     string  `json:"guard,omitempty"`
}

// Stretch is a run of unusable pictures, at times from the first picture.
type Stretch struct {
	StartS   float64 `json:"start_s"`
	EndS     float64 `json:"end_s"`
	Pictures int     `json:"pictures"`
	// From and To are metres east and north of the odometry's origin.
	From    [2]float64 `json:"from_m"`
	To      [2]float64 `json:"to_m"`
	Cause   string     `json:"cause"`
	Flown   Setting    `json:"flown"`
	Advised Setting    `json:"advised"`
}

func newResult(name string, b *bag.Bag) *Result {
	r := &Result{
		name: name, Topics: map[string]int64{}, Types: map[string]string{}, Inputs: map[string]string{}, DurationS: b.End.Sub(b.Start).Seconds(),
		Missing: []string{}, Damage: []string{}, Notes: []string{}, Unusable: []Stretch{}, Goals: []Goal{},
	}
	for _, t := range b.Topics {
		r.Topics[t.Name], r.Types[t.Name] = t.Count, t.Type
	}
	return r
}

func (r *Result) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// take sums up the logbook.
func (r *Result) take(f *logbook.Flight, p aircraft.SightParams) {
	samples := f.Samples
	if r.Pictures = len(samples); r.Pictures == 0 {
		r.Missing = append(r.Missing, "pictures taken while the odometry could be trusted")
		return
	}
	r.Flight, f.Name = f, r.name
	for _, name := range []string{odom, px4Odometry, pose, rawPictures, packedPicture, detector} {
		if r.Inputs[name] != "" {
			f.Facts = append(f.Facts, logbook.Fact{Name: name, Value: r.Inputs[name]})
		}
	}
	f.Facts = append(f.Facts, logbook.Fact{Name: "smallest detail", Value: fmt.Sprintf("%g m", p.Camera.DetailM)})
	r.Flown, r.Advised = means(samples)
	for i := 0; i < len(samples); {
		first := i
		for i < len(samples) && !samples[i].Usable {
			i++
		}
		if i > first {
			r.Unusable = append(r.Unusable, stretchOf(samples[first:i], p))
		} else {
			// With no guide, a usable picture is a kept one.
			samples[i].Kept, r.Usable, i = true, r.Usable+1, i+1
		}
	}
}

func tenths(v float64) float64 { return math.Round(10*v) / 10 }

func means(samples []logbook.Sample) (flown, advised Setting) {
	mean := func(of func(logbook.Sample) flight.Setting) Setting {
		var sum flight.Setting
		var n float64
		for _, s := range samples {
			if v := of(s); v != (flight.Setting{}) {
				sum.SpeedMps, sum.AltitudeM, n = sum.SpeedMps+v.SpeedMps, sum.AltitudeM+v.AltitudeM, n+1
			}
		}
		return Setting{tenths(sum.SpeedMps / max(n, 1)), tenths(sum.AltitudeM / max(n, 1))}
	}
	flown = mean(func(s logbook.Sample) flight.Setting {
		return flight.Setting{SpeedMps: s.State.SpeedMps(), AltitudeM: s.State.HeightM}
	})
	return flown, mean(func(s logbook.Sample) flight.Setting { return s.Goal })
}

func stretchOf(samples []logbook.Sample, p aircraft.SightParams) Stretch {
	first, last := samples[0], samples[len(samples)-1]
	place := func(s logbook.Sample) [2]float64 {
		return [2]float64{tenths(s.State.Position.X), tenths(s.State.Position.Y)}
	}
	s := Stretch{StartS: tenths(first.TimeS), EndS: tenths(last.TimeS), Pictures: len(samples), From: place(first), To: place(last)}
	s.Flown, s.Advised = means(samples)
	votes := map[string]int{}
	for _, sample := range samples {
		cause := causeOf(sample, p)
		if votes[cause]++; votes[cause] > votes[s.Cause] {
			s.Cause = cause
		}
	}
	return s
}

// causeOf names the one change that would do most for a picture.
func causeOf(s logbook.Sample, p aircraft.SightParams) string {
	switch {
	case s.VisibilityM == 0 && s.Noise == 0 && s.Quality > 0:
		return "the detector's verdict"
	case s.VisibilityM == 0 || s.Quality == 0 && s.BlurPx == 0:
		return "no ground seen"
	}
	const usualClutter, daylightNoise = 0.5, 0.035
	heightM := max(s.State.HeightM, 1)
	quality := func(visibilityM, smearPx, noise float64) float64 {
		m := sight.Model{Camera: p.Camera, Scene: p.Scene, Conditions: sight.Conditions{
			ExtinctionPerM: sight.Koschmieder / visibilityM, Airlight: p.Scene.Airlight, Noise: noise, SoftnessPx: p.Scene.SoftnessPx, Clutter: usualClutter,
		}}
		return m.QualityWithSmear(heightM, smearPx)
	}
	if quality(math.Inf(1), 0, min(s.Noise, daylightNoise)) < p.Scene.UsableQuality {
		return "too high for the detail"
	}
	cause, best := "softness", quality(s.VisibilityM, s.BlurPx, s.Noise)
	for _, without := range []struct {
		cause   string
		quality float64
	}{
		{"haze", quality(math.Inf(1), s.BlurPx, s.Noise)},
		{"smear", quality(s.VisibilityM, 0, s.Noise)},
		{"noise", quality(s.VisibilityM, s.BlurPx, min(s.Noise, daylightNoise))},
	} {
		if without.quality > best {
			cause, best = without.cause, without.quality
		}
	}
	return cause
}
