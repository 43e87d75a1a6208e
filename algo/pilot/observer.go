package pilot

import (
	"fmt"
	"math"
	"slices"
	"time"

	"harrier/algo/number"
	"harrier/algo/sight"
)

// SeriesNames names the numbers that Observer.Series gives.
var SeriesNames = [...]string{"haze", "exposure", "noise"}

// recentPictures is how many pictures the conditions are fitted to.
const recentPictures = 30

// Observer fits Models to a flight. Set Config before the first observation.
type Observer struct {
	Config

	recent []Observation // Since the last change.

	// What the flight has shown of the climate.
	thinnest, thickest        float64
	flownS, changingS, change float64
	fronts                    float64
	last                      time.Time
}

// Add takes an observation. One from a detector alone says nothing of the conditions, and is left out.
func (o *Observer) Add(seen *Observation) {
	// A front is a change of haze that would halve the altitude in two minutes or less.
	const frontPerS = 0.006
	if !seen.Sighted {
		return
	}
	if len(o.recent) == recentPictures {
		o.recent = slices.Delete(o.recent, 0, 1)
	}
	o.recent = append(o.recent, *seen)

	level, stepS := sight.Level(seen.ExtinctionPerM), o.Camera.PeriodS
	if o.flownS == 0 {
		o.thinnest, o.thickest = level, level
	}
	o.thinnest, o.thickest, o.flownS = min(o.thinnest, level), max(o.thickest, level), o.flownS+stepS
	if rate := math.Abs(seen.Haze.TrendPerS); rate > frontPerS {
		if seen.State.Time.Sub(o.last).Abs() > time.Minute {
			o.fronts++
		}
		o.changingS, o.change, o.last = o.changingS+stepS, o.change+rate*stepS, seen.State.Time
	}
}

// Series gives the latest observation's numbers for the monitor to watch, on
// the scale of Model.Context. It reports false before there is one.
func (o *Observer) Series() ([len(SeriesNames)]float64, bool) {
	if len(o.recent) == 0 {
		return [len(SeriesNames)]float64{}, false
	}
	return o.context(o.recent[len(o.recent)-1].Conditions), true
}

// Since forgets the conditions from before a change, but for the latest.
func (o *Observer) Since(change time.Time) {
	for len(o.recent) > 1 && o.recent[0].State.Time.Before(change) {
		o.recent = slices.Delete(o.recent, 0, 1)
	}
}

// Model returns the model as now fitted, or nil before any observation.
func (o *Observer) Model() *Model {
	// Until the flight shows otherwise, expect a front each priorS, at this rate and of this size.
	const priorS, priorRatePerS, priorStep = 1200, 0.05, 1
	if len(o.recent) == 0 {
		return nil
	}
	m := &Model{config: o.Config, conditions: o.recent[len(o.recent)-1].Conditions}
	median := func(of func(*Observation) float64) float64 {
		values := make([]float64, len(o.recent))
		for i := range values {
			values[i] = of(&o.recent[i])
		}
		return number.Median(values)
	}
	m.conditions.ExtinctionPerM = median(func(s *Observation) float64 { return s.ExtinctionPerM })
	m.conditions.ExposureS = median(func(s *Observation) float64 { return s.ExposureS })
	m.conditions.Noise = median(func(s *Observation) float64 { return s.Noise })
	m.doubt = median(func(s *Observation) float64 { return s.Haze.Doubt })
	for i := range o.recent {
		seen := &o.recent[i]
		m.choice += measured(&sight.Model{Camera: o.Camera, Scene: o.Scene, Conditions: seen.Conditions}, seen) / float64(len(o.recent))
	}
	m.climate = climate{
		thinnest: max(0, o.thinnest-priorStep/(1+o.fronts)), thickest: o.thickest + priorStep/(1+o.fronts),
		frontsPerS: (o.fronts + 1) / (o.flownS + priorS),
		ratePerS:   (o.change + 10*priorRatePerS) / (o.changingS + 10),
	}
	return m
}

// Key names the camera, limits and scene. Cases of another key do not apply.
func (c *Config) Key() string {
	l := c.Limits
	return fmt.Sprintf("%dx%d px, %.3g°, %.3g s; detail %.3g m of contrast %.3g; %.3g-%.3g m/s, %.3g-%.3g m; quality %.3g",
		c.Camera.WidthPx, c.Camera.HeightPx, c.Camera.FovDeg, c.Camera.PeriodS, c.Camera.DetailM, c.Scene.DetailContrast,
		l.MinSpeedMps, l.MaxSpeedMps, l.MinAltitudeM, l.MaxAltitudeM, c.Scene.TargetQuality)
}

// context places conditions so that one unit is about a halving of the best speed or altitude.
func (c *Config) context(in sight.Conditions) [len(SeriesNames)]float64 {
	return [...]float64{
		math.Log2(1 + in.ExtinctionPerM*c.Limits.MaxAltitudeM),
		math.Log2(1 + in.ExposureS*c.Limits.MaxSpeedMps/c.Camera.DetailM),
		math.Log2(1+10*in.Noise) / 2,
	}
}

// Achieved is the payoff that the latest picture earned, on the scale of
// Model.Payoff: its rate of covering ground against the best there could be.
func (o *Observer) Achieved() float64 {
	if len(o.recent) == 0 {
		return math.NaN()
	}
	seen := &o.recent[len(o.recent)-1]
	if !seen.Usable {
		return 0
	}
	model := sight.Model{Camera: o.Camera, Scene: o.Scene, Conditions: seen.Conditions}
	best := model.Best(o.Scene.TargetQuality, o.Limits)
	return seen.State.SpeedMps() * seen.State.HeightM / (best.SpeedMps * best.AltitudeM)
}
