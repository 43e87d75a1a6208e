package route

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"harrier/algo/coverage"
	"harrier/algo/field"
	"harrier/algo/number"
)

// The shape of lines. These were tuned on the helicopter under its guard, over
// fields and weather of several kinds; flight time is flat near each value.
const (
	// maxSlope is the steepest that a line leans to follow the frontier.
	maxSlope = 0.6
	// stepShare is the highest step in the frontier, in swaths, that a line
	// climbs. At a higher one it ends, so that the low ground catches up.
	stepShare = 0.55
	// cliffShare is how far, in swaths or turns, the frontier may fall away
	// below a line before the line gives up following it.
	cliffShare = 0.6
	// idleTurns is the longest stretch with nothing to do, in radii of a turn,
	// over which a line carries on.
	idleTurns = 1.5
	// entrySlope is the steepest dive that a line may begin with.
	entrySlope = 0.15
	// spareShare of each swath is given up, so that small errors of steering
	// leave the overlap whole.
	spareShare = 0.005
)

// swath is what one picture counts for: its central part, and the margins
// round it that count at the field's edge.
type swath struct{ acrossM, alongM, sideM, frontM float64 }

// A line runs along the frontier between the ground that is covered and the
// ground that is not. It fixes only where the near side of the pictures must
// be, so it serves whatever the altitude turns out to be.
type line struct {
	first, forward int     // the first column, and the step to the next: 1 or -1
	side           float64 // 1 when the ground to cover is towards +y, else -1
	stations       []station
	// openStart and openEnd say that the field itself ends there.
	openStart, openEnd bool
	// cuts says that the line passes over ground that will need lines of its own.
	cuts bool
}

// station is a line at one column. Its y values are multiplied by the line's
// side, so that the ground to cover is always above the floor.
type station struct {
	floorM float64 // the frontier
	edge   bool    // the floor is the field's edge, where the margin counts
	roofM  float64 // the aircraft stays below this
	fenceM float64 // and, for the fence's sake, above this
	work   field.Span
}

// base is where the central part of the pictures must begin.
func (s station) base(w swath) float64 {
	if s.edge {
		return s.floorM + w.sideM
	}
	return s.floorM
}

// track is the highest y from which the pictures leave no gap.
func (s station) track(w swath) float64 {
	return min(s.roofM, s.base(w)+w.acrossM*(0.5-spareShare))
}

func (l *line) last() int { return l.first + l.forward*(len(l.stations)-1) }

// index is the station at a column, or the nearest.
func (l *line) index(column int) int {
	return min(len(l.stations)-1, max(0, (column-l.first)*l.forward))
}

func (l line) reversed() line {
	l.first, l.forward = l.last(), -l.forward
	l.openStart, l.openEnd = l.openEnd, l.openStart
	l.stations = slices.Clone(l.stations)
	slices.Reverse(l.stations)
	return l
}

// extent is the x at which the aircraft must be on the line, and the x at
// which its pictures have reached the end.
func (l *line) extent(m *coverage.Map, w swath) (from, to float64) {
	reach := func(open bool) float64 {
		if open {
			return w.alongM/2 + w.frontM - m.ColumnM
		}
		return w.alongM/2 - m.ColumnM
	}
	ahead := float64(l.forward)
	from, to = m.X(l.first)+ahead*reach(l.openStart), m.X(l.last())-ahead*reach(l.openEnd)
	if (to-from)*ahead < 0 {
		middle := number.Clamp((from+to)/2, m.X(min(l.first, l.last())), m.X(max(l.first, l.last())))
		return middle, middle
	}
	return from, to
}

// entry is where the aircraft joins the line: low enough to need no dive.
func (l *line) entry(m *coverage.Map, w swath) r2.Vec {
	x, _ := l.extent(m, w)
	at, y := l.index(m.Column(x)), math.Inf(1)
	for i, s := range l.stations[:min(len(l.stations), at+1+int(2*w.acrossM/m.ColumnM))] {
		y = min(y, s.track(w)+entrySlope*m.ColumnM*float64(max(0, i-at)))
	}
	return r2.Vec{X: x, Y: l.side * max(y, l.stations[at].fenceM)}
}
