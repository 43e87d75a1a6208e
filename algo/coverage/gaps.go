package coverage

import (
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"
	"github.com/paulmach/orb/simplify"

	"harrier/algo/field"
)

// Gap is a piece of uncovered ground with one span in each of a run of
// columns. Ground that forks, or surrounds a covered island, is several gaps.
type Gap struct {
	First  int
	Spans  []field.Span
	AreaM2 float64
}

// Pieces cuts the uncovered ground into gaps.
func (m *Map) Pieces() []Gap {
	var gaps []Gap
	var open, next []int // the gaps that reach the previous column, and this one, from low to high
	for i, spans := range m.Columns {
		for _, span := range spans {
			for len(open) > 0 && gaps[open[0]].last().Hi <= span.Lo {
				open = open[1:]
			}
			g := len(gaps)
			if len(open) > 0 && gaps[open[0]].last().Lo < span.Hi {
				g, open = open[0], open[1:]
			} else {
				gaps = append(gaps, Gap{First: i})
			}
			gaps[g].Spans = append(gaps[g].Spans, span)
			gaps[g].AreaM2 += span.Length() * m.ColumnM
			next = append(next, g)
		}
		open, next = next, nil
	}
	return gaps
}

func (g Gap) last() field.Span { return g.Spans[len(g.Spans)-1] }

// Remove takes a gap off the map, as if it were covered.
func (m *Map) Remove(g Gap) {
	for i, span := range g.Spans {
		m.Columns[g.First+i] = m.Columns[g.First+i].Without(span)
	}
}

// Gaps returns the uncovered ground as polygons in the local frame.
func (m *Map) Gaps() orb.MultiPolygon {
	var polygons orb.MultiPolygon
	for _, g := range m.Pieces() {
		lower, upper := m.side(g, func(s field.Span) float64 { return s.Lo }), m.side(g, func(s field.Span) float64 { return s.Hi })
		slices.Reverse(upper)
		ring := orb.Ring(slices.Concat(lower, upper, lower[:1]))
		polygons = append(polygons, orb.Polygon{project.Ring(ring, m.ToLocal)})
	}
	return polygons
}

func (m *Map) side(g Gap, y func(field.Span) float64) orb.LineString {
	line := orb.LineString{{m.X(g.First) - m.ColumnM/2, y(g.Spans[0])}}
	thinnest := m.ColumnM
	for i, span := range g.Spans {
		line = append(line, orb.Point{m.X(g.First + i), y(span)})
		thinnest = min(thinnest, span.Length())
	}
	line = append(line, orb.Point{line[len(line)-1][0] + m.ColumnM/2, y(g.last())})
	// A coarser outline could make the two sides cross.
	return simplify.DouglasPeucker(thinnest / 4).LineString(line)
}
