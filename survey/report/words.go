package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"harrier/algo/number"
	"harrier/survey/logbook"
	"harrier/worlds/judge"
)

// Sentence gives the result.
func Sentence(f, fixed *logbook.Flight) string {
	r := f.Result
	if r == nil {
		return recordingSentence(f)
	}
	if r.Interrupted {
		return fmt.Sprintf("The survey of %s was interrupted after %s, with %s of the markers identified.", hectares(r.AreaM2), spoken(r.FlightTimeS), percent(r.Identified))
	}
	text := fmt.Sprintf("Surveyed %s in %s and identified %s of the markers", hectares(r.AreaM2), spoken(r.FlightTimeS), percent(r.Identified))
	switch {
	case !r.Passed:
		return text + ", but failed: " + strings.Join(faults(r), "; ") + "."
	case fixed == nil:
		return text + ", with no limit violated."
	case !fixed.Result.Passed:
		return text + ", where the best fixed setting failed."
	case fixed.Result.FlightTimeS < 1.05*r.FlightTimeS:
		return fmt.Sprintf("%s; the best fixed setting took %s.", text, spoken(fixed.Result.FlightTimeS))
	}
	return fmt.Sprintf("%s, %.1f× as fast as the best fixed setting.", text, fixed.Result.FlightTimeS/r.FlightTimeS)
}

func faults(r *logbook.Result) (found []string) {
	if r.Identified < judge.PassIdentified {
		found = append(found, percent(judge.PassIdentified)+" must be identified")
	}
	if r.Photographed < judge.PassPhotographed {
		found = append(found, "only "+percent(r.Photographed)+" of the field was photographed")
	}
	for _, kind := range slices.Sorted(maps.Keys(r.Violations)) {
		found = append(found, fmt.Sprintf("the limit on %s was violated (%d×)", kind, r.Violations[kind]))
	}
	return found
}

func recordingSentence(f *logbook.Flight) string {
	if len(f.Samples) == 0 {
		return "The recording has no pictures to judge."
	}
	text := fmt.Sprintf("Of %d pictures in %s, %s were usable", len(f.Samples), spoken(durationS(f)), percent(float64(counted(f))/float64(len(f.Samples))))
	speeds, altitudes := sorted(f, goalSpeed), sorted(f, goalAltitude)
	if len(speeds) == 0 || len(altitudes) == 0 {
		return text + "."
	}
	return fmt.Sprintf("%s; Harrier's median advice was %.1f m/s at %.0f m.", text, speeds[len(speeds)/2], altitudes[len(altitudes)/2])
}

func counted(f *logbook.Flight) (n int) {
	for i := range f.Samples {
		if counts(f, &f.Samples[i]) {
			n++
		}
	}
	return n
}

// title names the i-th of the flights on the page.
func title(i int, f *logbook.Flight) string {
	if i == 0 {
		return "This flight"
	}
	return fmt.Sprintf("Fixed at %g m/s and %.0f m", math.Round(10*f.Result.SpeedMps)/10, f.Result.AltitudeM)
}

type bar struct {
	Title, Time string
	Percent     float64
}

func timeBars(flights []*logbook.Flight) (bars []bar) {
	if len(flights) < 2 {
		return nil
	}
	longestS := max(durationS(flights[0]), durationS(flights[1]), 1)
	for i, f := range flights {
		bars = append(bars, bar{title(i, f), spoken(durationS(f)), math.Round(1000*durationS(f)/longestS) / 10})
	}
	return bars
}

// A row is a figure's name and its value in each flight.
type row struct {
	Name   string
	Values []string
}

// figures is a table in a survey team's words, whose first row is its head.
func figures(flights []*logbook.Flight) []row {
	rows := []row{{}}
	for i, f := range flights {
		rows[0].Values = append(rows[0].Values, title(i, f))
		for j, fact := range figuresOf(f) {
			if i == 0 {
				rows = append(rows, row{Name: fact.Name})
			}
			rows[j+1].Values = append(rows[j+1].Values, fact.Value)
		}
	}
	return rows
}

func figuresOf(f *logbook.Flight) (facts []logbook.Fact) {
	add := func(name, value string) { facts = append(facts, logbook.Fact{Name: name, Value: value}) }
	add("Flight time", spoken(durationS(f)))
	if r := f.Result; r != nil {
		add("Markers identified", percent(r.Identified))
		add("Field photographed", percent(r.Photographed))
		add(fmt.Sprintf("Field with %s side and %s forward overlap", percent(f.Limits.SideOverlap), percent(f.Limits.ForwardOverlap)), percent(r.Overlapped))
		add("Limits violated", fmt.Sprint(r.LimitViolations))
		add("Ending", r.Ending)
		add("Pictures kept", fmt.Sprintf("%d of %d", counted(f), len(f.Samples)))
	} else {
		add("Pictures usable", fmt.Sprintf("%d of %d", counted(f), len(f.Samples)))
	}
	triggerM := func(s *logbook.Sample) float64 { return speed(s) * f.Camera.PeriodS }
	add("Ground speed", spread(f, speed, 1, " m/s"))
	add("Height above ground", spread(f, height, 0, " m"))
	add("Ground resolution", spread(f, func(s *logbook.Sample) float64 { return 100 * f.Camera.ResolutionM(height(s)) }, 1, " cm/px"))
	add("Trigger distance", spread(f, triggerM, 1, " m"))
	add("Forward overlap", spread(f, func(s *logbook.Sample) float64 {
		_, alongM := f.Camera.FootprintM(height(s))
		return 100 * max(0, 1-triggerM(s)/alongM)
	}, 0, "%"))
	return facts
}

// A reading is one number of a sample, and is NaN where there is none.
type reading func(*logbook.Sample) float64

func speed(s *logbook.Sample) float64        { return s.State.SpeedMps() }
func height(s *logbook.Sample) float64       { return s.State.HeightM }
func goalSpeed(s *logbook.Sample) float64    { return known(s.Goal.SpeedMps) }
func goalAltitude(s *logbook.Sample) float64 { return known(s.Goal.AltitudeM) }

func known(value float64) float64 {
	if value == 0 {
		return math.NaN()
	}
	return value
}

func sorted(f *logbook.Flight, read reading) []float64 {
	values := make([]float64, 0, len(f.Samples))
	for i := range f.Samples {
		if v := read(&f.Samples[i]); number.Finite(v) {
			values = append(values, v)
		}
	}
	slices.Sort(values)
	return values
}

// spread gives the median, and the range that holds nine pictures in ten.
func spread(f *logbook.Flight, read reading, decimals int, unit string) string {
	v := sorted(f, read)
	if len(v) == 0 {
		return "unknown"
	}
	at := func(share float64) string { return fmt.Sprintf("%.*f", decimals, v[int(share*float64(len(v)))]) }
	if at(0.05) == at(0.95) {
		return at(0.5) + unit
	}
	return fmt.Sprintf("%s%s (%s to %s)", at(0.5), unit, at(0.05), at(0.95))
}

// A tally is how much of a flight something accounts for.
type tally struct {
	Name  string
	Share float64
}

// firing gives each rule's mean strength.
func firing(f *logbook.Flight) []tally {
	sums := map[string]float64{}
	for i := range f.Samples {
		for _, fired := range f.Samples[i].Fired {
			sums[fired.Rule] += fired.Strength
		}
	}
	return largest(sums, len(f.Samples))
}

// guarding gives the share of goals that the guard changed, by its reason.
func guarding(f *logbook.Flight) []tally {
	sums := map[string]float64{}
	for i := range f.Samples {
		if reason := f.Samples[i].Guard; reason != "" {
			sums[reason]++
		}
	}
	return largest(sums, len(f.Samples))
}

func largest(sums map[string]float64, samples int) (tallies []tally) {
	const most = 12
	for name, sum := range sums {
		tallies = append(tallies, tally{name, sum / float64(samples)})
	}
	slices.SortFunc(tallies, func(a, b tally) int { return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Name, b.Name)) })
	return tallies[:min(most, len(tallies))]
}

// percent rounds down, so that a near miss never reads as the mark that it missed.
func percent(share float64) string {
	if share > 0 && share < 0.001 {
		return "under 0.1%"
	}
	return fmt.Sprintf("%g%%", math.Floor(1000*share+1e-6)/10)
}

func hectares(areaM2 float64) string { return fmt.Sprintf("%g ha", math.Round(areaM2/1e3)/10) }

func spoken(seconds float64) string {
	s := int(math.Round(seconds))
	switch {
	case s < 60:
		return fmt.Sprintf("%d s", s)
	case s < 3600:
		return fmt.Sprintf("%d min %d s", s/60, s%60)
	}
	return fmt.Sprintf("%d h %d min", s/3600, s/60%60)
}

func clock(seconds float64) string {
	s := int(math.Round(seconds))
	if s < 3600 {
		return fmt.Sprintf("%d:%02d", s/60, s%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
}
