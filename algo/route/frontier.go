package route

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"harrier/algo/coverage"
	"harrier/algo/field"
)

// frontier finds lines on the ground that is left in one round of a survey.
type frontier struct {
	todo *coverage.Map
	// The columns of the field, of the ground to do as the round began, and
	// of the places where the aircraft may be.
	whole, outline, flyable []field.Spans
}

// flyableColumns is the inside of the fence, less a margin, in m's columns.
func flyableColumns(m *coverage.Map, fence field.Fence, marginM float64) []field.Spans {
	columns := make([]field.Spans, len(m.Columns))
	for i := range columns {
		columns[i] = fence.Slice(m.X(i))
		for a, b := range fence.Sides() {
			columns[i] = columns[i].Without(coverage.Beside(a, b, orb.Point{marginM, marginM}, m.X(i)))
		}
	}
	return columns
}

// begin starts a round on the ground of m that can be flown over. Ground
// that cannot, but can be seen from the fence's margin, is moved in to it.
func (f *frontier) begin(m *coverage.Map, w swath) {
	const sureShare = 0.4 // of a swath, to one side of the aircraft
	for i, spans := range m.Columns {
		for j, span := range spans {
			if f.flyable[i].Within(span) == 0 {
				spans[j] = field.Span{Lo: span.Lo - sureShare*w.acrossM, Hi: span.Hi + sureShare*w.acrossM}
			}
		}
		m.Columns[i] = field.Union(spans).Clip(f.flyable[i])
	}
	f.todo, f.outline = m, m.Clone().Columns
}

// seed is a lowest point of the frontier, seen from one side.
type seed struct {
	column int
	span   field.Span
}

// firstAbove is the lowest span, seen from a side, that reaches above y.
func firstAbove(spans field.Spans, side, y float64) (field.Span, bool) {
	for i, span := range spans {
		if side < 0 {
			span = mirror(spans[len(spans)-1-i], side)
		}
		if span.Hi > y {
			return span, true
		}
	}
	return field.Span{}, false
}

func mirror(s field.Span, side float64) field.Span {
	if side < 0 {
		return field.Span{Lo: -s.Hi, Hi: -s.Lo}
	}
	return s
}

// beginsAt reports whether one of the spans, seen from a side, begins at y.
func beginsAt(spans field.Spans, side, y float64) bool {
	span, ok := firstAbove(spans, side, y)
	return ok && span.Lo == y
}

func (f *frontier) seeds(side float64) []seed {
	var seeds []seed
	columns := f.todo.Columns
	neighbour := func(i int, y float64) float64 {
		if i >= 0 && i < len(columns) {
			if span, ok := firstAbove(columns[i], side, y); ok {
				return span.Lo
			}
		}
		return math.Inf(1)
	}
	for i, spans := range columns {
		for _, span := range spans {
			if span = mirror(span, side); neighbour(i-1, span.Lo) > span.Lo && neighbour(i+1, span.Lo) >= span.Lo {
				seeds = append(seeds, seed{i, span})
			}
		}
	}
	slices.SortStableFunc(seeds, func(a, b seed) int { return cmp.Compare(a.span.Lo, b.span.Lo) })
	return seeds
}

// lines returns every line that could be flown next, from either side.
// turnM is the distance that the aircraft needs to turn.
func (f *frontier) lines(w swath, turnM float64) []line {
	var lines []line
	for _, side := range []float64{1, -1} {
		from := len(lines)
		for _, s := range f.seeds(side) {
			if !slices.ContainsFunc(lines[from:], func(l line) bool { return l.serves(s) }) {
				lines = append(lines, f.through(s, side, w, turnM))
			}
		}
	}
	return lines
}

func (l *line) serves(s seed) bool {
	i := s.column - l.first
	return i >= 0 && i < len(l.stations) && l.stations[i].work == s.span
}

// through traces the line through a seed, both ways.
func (f *frontier) through(s seed, side float64, w swath, turnM float64) line {
	back, ahead := f.trace(s, -1, side, w, turnM), f.trace(s, 1, side, w, turnM)
	l := back.reversed()
	l.stations = append(l.stations, ahead.stations[1:]...)
	l.openEnd, l.cuts = ahead.openEnd, back.cuts || ahead.cuts
	// Ground narrower than a swath is flown along its middle.
	floor, top := math.Inf(-1), math.Inf(-1)
	for _, st := range l.stations {
		if st.work.Length() > 0 {
			floor, top = max(floor, st.floorM), max(top, st.work.Hi)
		}
	}
	for i := range l.stations {
		l.stations[i].roofM = min(l.stations[i].roofM, (floor+top)/2)
	}
	return l
}

// trace follows the frontier from a seed, one way. It bends with covered
// ground but keeps straight along the outline, and carries on over a stretch
// with nothing to do when that is quicker than turning.
func (f *frontier) trace(s seed, forward int, side float64, w swath, turnM float64) line {
	l := line{first: s.column, forward: forward, side: side}
	rise := maxSlope * f.todo.ColumnM
	here := station{floorM: s.span.Lo, edge: beginsAt(f.whole[s.column], side, s.span.Lo)}
	reached := here.base(w) // as far down as the slope has let the aircraft follow
	crest, worked, cutting := 0, 0, false
	var track float64
	for i := s.column; i >= 0 && i < len(f.todo.Columns); i += forward {
		span, ok := firstAbove(f.todo.Columns[i], side, here.floorM)
		base, outline := here.base(w), beginsAt(f.outline[i], side, span.Lo)
		here.work = field.Span{}
		switch {
		case !ok || span.Lo > base+w.acrossM || !outline && span.Lo > base+stepShare*w.acrossM:
		case outline || cutting && span.Lo < base:
			here.work = span
			l.cuts = l.cuts || span.Lo < here.floorM-w.sideM
		case reached-span.Lo > cliffShare*max(w.acrossM, turnM):
			// A cliff: go back to its top and keep straight on.
			here, here.work, cutting, l.cuts = l.stations[crest], span, true, true
			for j := crest; j < len(l.stations); j++ {
				l.stations[j].floorM, l.stations[j].edge = here.floorM, here.edge
			}
		case here.edge && span.Lo > base:
			here.work = span
		default:
			here, cutting = station{floorM: min(span.Lo, base+rise), work: span}, false
		}
		if reached = max(here.base(w), reached-rise); reached == here.base(w) {
			crest = len(l.stations)
		}

		// The fence: the aircraft must be able to pass from column to column.
		air, ok := firstAbove(f.flyable[i], side, track-rise)
		if i == s.column {
			air, ok = firstAbove(f.flyable[i], side, span.Lo)
			track = span.Lo
		}
		if !ok || air.Lo > track+rise || here.work.Length() > 0 && air.Hi <= here.work.Lo {
			break
		}
		here.fenceM, here.roofM = air.Lo, air.Hi
		track = max(air.Lo, here.track(w))

		l.stations = append(l.stations, here)
		if here.work.Length() > 0 {
			worked = len(l.stations)
		} else if float64(len(l.stations)-worked)*f.todo.ColumnM > idleTurns*turnM {
			break
		}
	}
	l.stations = l.stations[:worked]
	end := l.stations[worked-1]
	beyond := l.last() + forward
	band := mirror(end.work.Clip(field.Span{Lo: end.floorM, Hi: end.base(w) + w.acrossM}), side)
	l.openEnd = beyond < 0 || beyond >= len(f.whole) || f.whole[beyond].Within(band) == 0
	return l
}
