// Package coverage keeps the map of ground that still lacks a picture.
//
// The map cuts the field into narrow columns and keeps, for each, the exact
// spans that are left. With the columns across the survey lines, the distance
// between lines is never rounded, and a picture costs one step for each column
// that it touches, whatever its area.
package coverage

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"

	"harrier/algo/field"
)

// maxColumns bounds a map's memory: on a very long field the columns widen.
const maxColumns = 20_000

// Footprint is the rectangle of ground in one picture.
type Footprint struct {
	Centre orb.Point
	// Yaw is the direction of the side of length AlongM, anticlockwise from east.
	Yaw             float64
	AcrossM, AlongM float64
}

// Scaled is the footprint with each side multiplied by a factor.
func (f Footprint) Scaled(across, along float64) Footprint {
	f.AcrossM *= across
	f.AlongM *= along
	return f
}

// Contains reports whether a point is in the picture.
func (f Footprint) Contains(p orb.Point) bool {
	q := field.Rotate(orb.Point{p[0] - f.Centre[0], p[1] - f.Centre[1]}, -f.Yaw)
	return math.Abs(q[0]) <= f.AlongM/2 && math.Abs(q[1]) <= f.AcrossM/2
}

// Map is the part of an area that is not yet covered. Its own frame is the
// local one turned by Angle: x runs across the columns, and y along them.
type Map struct {
	// Angle is the direction of the map's x axis, anticlockwise from east.
	Angle float64
	// Column i holds the ground from LeftM + i·ColumnM, sampled at its middle.
	LeftM, ColumnM float64
	Columns        []field.Spans

	outline orb.MultiPolygon // in the map's frame
	totalM2 float64
}

// New returns the map of an area with nothing covered, in columns no wider
// than columnM. Any angle serves for measuring coverage.
func New(area orb.MultiPolygon, angle, columnM float64) *Map {
	m := &Map{Angle: angle}
	m.outline = project.MultiPolygon(area.Clone(), m.ToMap)
	bound := m.outline.Bound()
	width := bound.Right() - bound.Left()
	m.Columns = make([]field.Spans, min(maxColumns, int(math.Ceil(width/columnM))))
	m.LeftM, m.ColumnM = bound.Left(), width/float64(len(m.Columns))
	for i := range m.Columns {
		m.Columns[i] = field.Slice(m.outline, m.X(i))
	}
	m.totalM2 = m.LeftM2()
	return m
}

// Clone returns a map that changes independently of m.
func (m *Map) Clone() *Map {
	c := *m
	c.Columns = make([]field.Spans, len(m.Columns))
	for i, spans := range m.Columns {
		c.Columns[i] = slices.Clone(spans)
	}
	return &c
}

// ToMap turns a point or vector from the local frame into the map's.
func (m *Map) ToMap(p orb.Point) orb.Point { return field.Rotate(p, -m.Angle) }

// ToLocal is the inverse of ToMap.
func (m *Map) ToLocal(p orb.Point) orb.Point { return field.Rotate(p, m.Angle) }

// X is the middle of a column.
func (m *Map) X(column int) float64 { return m.LeftM + (float64(column)+0.5)*m.ColumnM }

// Column is the column that holds x. It may lie outside the map.
func (m *Map) Column(x float64) int { return int(math.Floor((x - m.LeftM) / m.ColumnM)) }

// LeftM2 is the area not yet covered.
func (m *Map) LeftM2() float64 {
	total := 0.0
	for _, spans := range m.Columns {
		total += spans.Length()
	}
	return total * m.ColumnM
}

// TotalM2 is the whole area.
func (m *Map) TotalM2() float64 { return m.totalM2 }

// Covered is the share of the area that is covered, from 0 to 1.
func (m *Map) Covered() float64 { return 1 - m.LeftM2()/m.totalM2 }

// Lacks reports whether a point, in the local frame, is still to be covered.
func (m *Map) Lacks(p orb.Point) bool {
	p = m.ToMap(p)
	i := m.Column(p[0])
	return i >= 0 && i < len(m.Columns) &&
		slices.ContainsFunc(m.Columns[i], func(s field.Span) bool { return s.Lo <= p[1] && p[1] < s.Hi })
}

// Add covers the whole of a footprint.
func (m *Map) Add(f Footprint) {
	r := m.rectangle(f)
	for i := r.first; i <= r.last; i++ {
		m.Columns[i] = m.Columns[i].Without(r.slice(m.X(i)))
	}
}

// GainM2 is the area that Add would cover.
func (m *Map) GainM2(f Footprint) float64 {
	r, gain := m.rectangle(f), 0.0
	for i := r.first; i <= r.last; i++ {
		gain += m.Columns[i].Within(r.slice(m.X(i)))
	}
	return gain * m.ColumnM
}

// rectangle is a footprint in the map's frame: the meeting of two strips,
// each given by its slope and its half height along a column.
type rectangle struct {
	centre      orb.Point
	slope, half [2]float64
	reachM      float64
	first, last int
}

func (m *Map) rectangle(f Footprint) rectangle {
	sin, cos := math.Sincos(f.Yaw - m.Angle)
	// A strip along a column has no finite slope; a steep one does as well.
	const nearly = 1e-9
	sin, cos = math.Copysign(max(math.Abs(sin), nearly), sin), math.Copysign(max(math.Abs(cos), nearly), cos)
	r := rectangle{
		centre: m.ToMap(f.Centre),
		slope:  [2]float64{sin / cos, -cos / sin},
		half:   [2]float64{f.AcrossM / 2 / math.Abs(cos), f.AlongM / 2 / math.Abs(sin)},
		reachM: (f.AlongM*math.Abs(cos) + f.AcrossM*math.Abs(sin)) / 2,
	}
	r.first, r.last = m.between(r.centre[0]-r.reachM, r.centre[0]+r.reachM)
	return r
}

// between returns the first and last of the columns from one x to another.
func (m *Map) between(from, to float64) (first, last int) {
	if !(from <= to) {
		return 0, -1
	}
	return max(0, m.Column(from)), min(len(m.Columns)-1, m.Column(to))
}

func (r *rectangle) slice(x float64) field.Span {
	a, b := r.centre[1]+r.slope[0]*(x-r.centre[0]), r.centre[1]+r.slope[1]*(x-r.centre[0])
	return field.Span{Lo: max(a-r.half[0], b-r.half[1]), Hi: min(a+r.half[0], b+r.half[1])}
}
