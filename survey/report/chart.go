package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"harrier/algo/number"
	"harrier/survey/logbook"
)

// A chart's plotting area, in the units of its SVG. page.html leaves room round it.
const (
	chartWidth, chartHeight = 900, 110
	// Samples are merged into this many columns.
	columns = chartWidth / 2
	// Contexts past this many, the number of colours, are drawn as one.
	maxContexts = 8
)

// charts share one axis of time.
type charts struct {
	Times []tick
	// Unusable shades the times of unusable pictures, and Changes marks those of changes.
	Unusable, Changes string
	Panels            []panel
}

type panel struct {
	Title  string
	Ticks  []tick
	Shapes []shape
}

type tick struct {
	At    float64
	Label string
}

// A shape is an SVG path, with its class in page.css.
type shape struct{ Name, Class, Path string }

// A series is a reading through a flight.
type series struct {
	name, class string
	flight      *logbook.Flight
	read        reading
}

// A timeline is the length of the axis of time, in seconds.
type timeline float64

// column is out of range for a time that is off the axis.
func (t timeline) column(timeS float64) (int, bool) {
	return min(columns-1, int(columns*timeS/float64(t))), timeS >= 0 && timeS <= float64(t)
}

func columnX(column int) int { return (2*column + 1) * chartWidth / (2 * columns) }

func drawCharts(f, fixed *logbook.Flight) *charts {
	if len(f.Samples) == 0 {
		return nil
	}
	t := timeline(max(1, durationS(f), f.Samples[len(f.Samples)-1].TimeS))
	goal := "goal"
	if f.Result == nil {
		goal = "advice"
	}
	panels := []panel{
		t.lines("Ground speed, m/s", series{"fixed", "fixed", fixed, speed}, series{goal, "second", f, goalSpeed}, series{"flown", "first", f, speed}),
		t.lines("Height above ground, m", series{"fixed", "fixed", fixed, height}, series{goal, "second", f, goalAltitude}, series{"flown", "first", f, height}),
		t.lines("Picture quality",
			series{"light through the haze", "second", f, func(s *logbook.Sample) float64 { return s.Transmission }},
			series{"quality", "first", f, func(s *logbook.Sample) float64 { return s.Quality }}),
	}
	if slices.ContainsFunc(f.Samples, func(s logbook.Sample) bool { return len(s.Context) > 0 }) {
		panels = append(panels,
			t.lines("Value",
				series{"reward", "second", f, func(s *logbook.Sample) float64 { return s.Reward }},
				series{"forecast", "first", f, func(s *logbook.Sample) float64 { return s.Value }}),
			t.contexts(f))
	}
	return &charts{t.ticks(), t.unusable(f), t.changes(f), panels}
}

func (t timeline) ticks() (ticks []tick) {
	const most = 10
	stepS := 3600 * roundStep(float64(t)/3600/most)
	for _, s := range []float64{3600, 1800, 600, 300, 120, 60, 30, 10, 5, 1} {
		if s*most >= float64(t) {
			stepS = s
		}
	}
	for at := 0.0; at <= float64(t); at += stepS {
		ticks = append(ticks, tick{math.Round(chartWidth * at / float64(t)), clock(at)})
	}
	return ticks
}

// roundStep is the least of 1, 2 and 5 times a power of ten that reaches a size.
func roundStep(size float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(size)))
	for _, step := range []float64{power, 2 * power, 5 * power} {
		if step >= size {
			return step
		}
	}
	return 10 * power
}

// An extreme is the range of a series within one column, so that no spike is lost.
type extreme struct {
	column      int
	first, last float64
}

func (t timeline) extremes(s series) (found []extreme) {
	if s.flight == nil {
		return nil
	}
	var low, high float64
	for i := range s.flight.Samples {
		sample := &s.flight.Samples[i]
		column, shown := t.column(sample.TimeS)
		v := s.read(sample)
		switch end := len(found) - 1; {
		case !shown || !number.Finite(v):
		case end < 0 || column > found[end].column:
			found, low, high = append(found, extreme{column, v, v}), v, v
		case v < low:
			low, found[end].first, found[end].last = v, high, v
		case v > high:
			high, found[end].first, found[end].last = v, low, v
		}
	}
	return found
}

func (t timeline) lines(title string, all ...series) panel {
	var low, high float64
	points := make([][]extreme, len(all))
	for i, s := range all {
		points[i] = t.extremes(s)
		for _, e := range points[i] {
			low, high = min(low, e.first, e.last), max(high, e.first, e.last)
		}
	}
	p := panel{Title: title}
	y := p.scale(low, 1.04*high)
	for i, s := range all {
		var path strings.Builder
		for _, e := range points[i] {
			fmt.Fprintf(&path, "%d %.1f ", columnX(e.column), y(e.first))
			if e.last != e.first {
				fmt.Fprintf(&path, "%d %.1f ", columnX(e.column), y(e.last))
			}
		}
		if path.Len() > 0 {
			p.Shapes = append(p.Shapes, shape{s.name, "line " + s.class, "M" + path.String()})
		}
	}
	return p
}

// scale gives the panel round ticks within a range, and returns where values lie on it.
func (p *panel) scale(low, high float64) func(float64) float64 {
	if high <= low {
		high = low + 1
	}
	y := func(v float64) float64 { return chartHeight * (high - v) / (high - low) }
	step := roundStep((high - low) / 5)
	for i := math.Ceil(low / step); i*step <= high; i++ {
		p.Ticks = append(p.Ticks, tick{math.Round(y(i * step)), fmt.Sprintf("%.6g", i*step)})
	}
	return y
}

// contexts stacks the mean probability of each context.
func (t timeline) contexts(f *logbook.Flight) panel {
	var sums [columns][maxContexts]float64
	var counts [columns]float64
	contexts := 0
	for i := range f.Samples {
		s := &f.Samples[i]
		if column, shown := t.column(s.TimeS); shown && len(s.Context) > 0 {
			counts[column]++
			contexts = min(maxContexts, max(contexts, len(s.Context)))
			for k, probability := range s.Context {
				sums[column][min(k, maxContexts-1)] += float64(probability)
			}
		}
	}
	p := panel{Title: "Context probabilities"}
	y := p.scale(0, 1)
	// Each is drawn from the axis up, over those stacked on it.
	for k := contexts - 1; k >= 0; k-- {
		var path strings.Builder
		for column, count := range counts {
			var stacked float64
			for _, sum := range sums[column][:k+1] {
				stacked += sum / count
			}
			if !number.Finite(stacked) {
				continue
			}
			if path.Len() == 0 {
				fmt.Fprintf(&path, "M%d %d ", columnX(column), chartHeight)
			}
			fmt.Fprintf(&path, "%d %.0f ", columnX(column), y(stacked))
		}
		if path.Len() > 0 {
			p.Shapes = append(p.Shapes, shape{fmt.Sprint("context ", k), fmt.Sprint("area context", k), fmt.Sprintf("%sV%dZ", &path, chartHeight)})
		}
	}
	return p
}

func (t timeline) unusable(f *logbook.Flight) string {
	var marked [columns]bool
	for i := range f.Samples {
		s := &f.Samples[i]
		if from, shown := t.column(s.TimeS); shown && !s.Usable {
			to, _ := t.column(s.TimeS + f.Camera.PeriodS)
			for column := from; column < max(to, from+1); column++ {
				marked[column] = true
			}
		}
	}
	return verticals(&marked)
}

func (t timeline) changes(f *logbook.Flight) string {
	var marked [columns]bool
	for _, change := range f.Changes {
		if column, shown := t.column(change.TimeS); shown {
			marked[column] = true
		}
	}
	return verticals(&marked)
}

func verticals(marked *[columns]bool) string {
	var path strings.Builder
	for column, on := range marked {
		if on {
			fmt.Fprintf(&path, "M%d 0V%d", columnX(column), chartHeight)
		}
	}
	return path.String()
}
