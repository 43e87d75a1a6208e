package coverage

import (
	"math"
	"slices"

	"github.com/paulmach/orb"

	"harrier/algo/field"
)

// EdgeShare is how much of a picture, on each side of its central part, counts
// along the area's outline. An overlap of more than half asks for ground to be
// seen twice, which the margin of a last picture is not.
func EdgeShare(overlap float64) float64 {
	if overlap > 0.5 {
		return 0
	}
	return overlap / 2
}

// AddCentral covers the central part of a footprint, which is what leaves
// neighbouring pictures overlapping by the given shares. The margin round that
// part counts in two cases: along the area's outline, where there is no
// neighbour to overlap, and for a sliver that lies wholly inside it.
func (m *Map) AddCentral(f Footprint, sideOverlap, forwardOverlap float64) {
	m.Add(f.Scaled(1-sideOverlap, 1-forwardOverlap))
	whole := m.rectangle(f)
	margin := orb.Point{f.AlongM * EdgeShare(forwardOverlap), f.AcrossM * EdgeShare(sideOverlap)}
	near := orb.Bound{Min: whole.centre, Max: whole.centre}.Pad(math.Hypot(f.AlongM, f.AcrossM)/2 + max(margin[0], margin[1]))
	for _, polygon := range m.outline {
		for _, ring := range polygon {
			for j := 1; j < len(ring); j++ {
				a, b := ring[j-1], ring[j]
				if !near.Intersects(orb.Bound{Min: a, Max: a}.Extend(b)) {
					continue
				}
				first, last := m.between(min(a[0], b[0])-margin[0], max(a[0], b[0])+margin[0])
				for i := max(first, whole.first); i <= min(last, whole.last); i++ {
					m.Columns[i] = m.Columns[i].Without(Beside(a, b, margin, m.X(i)).Clip(whole.slice(m.X(i))))
				}
			}
		}
	}
	sliverM := f.AcrossM * min(sideOverlap/2, (1-sideOverlap)/4)
	for i := whole.first; i <= whole.last; i++ {
		seen := whole.slice(m.X(i))
		m.Columns[i] = slices.DeleteFunc(m.Columns[i], func(s field.Span) bool {
			return s.Lo >= seen.Lo && s.Hi <= seen.Hi && s.Length() <= sliverM
		})
	}
}

// Beside returns the values of y at which (x, y) lies within a margin, in x
// and in y, of the segment from a to b.
func Beside(a, b, margin orb.Point, x float64) field.Span {
	if a[0] > b[0] {
		a, b = b, a
	}
	from, to := max(a[0], x-margin[0]), min(b[0], x+margin[0])
	if from > to {
		return field.Span{}
	}
	y0, y1 := a[1], b[1]
	if a[0] < b[0] {
		slope := (b[1] - a[1]) / (b[0] - a[0])
		y0, y1 = a[1]+slope*(from-a[0]), a[1]+slope*(to-a[0])
	}
	return field.Span{Lo: min(y0, y1) - margin[1], Hi: max(y0, y1) + margin[1]}
}
