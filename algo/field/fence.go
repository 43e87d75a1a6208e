package field

import (
	"iter"
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// Fence is where the aircraft may fly: inside every inclusion and outside
// every exclusion. Its rings are closed. The zero Fence allows everywhere.
// Its methods, but for Slice and Refuge, allocate nothing.
type Fence struct{ Inclusions, Exclusions []orb.Ring }

// Sides yields the two ends of each of the fence's sides.
func (f Fence) Sides() iter.Seq2[orb.Point, orb.Point] {
	return func(yield func(a, b orb.Point) bool) {
		for _, rings := range [...][]orb.Ring{f.Inclusions, f.Exclusions} {
			for _, ring := range rings {
				for i := 1; i < len(ring); i++ {
					if !yield(ring[i-1], ring[i]) {
						return
					}
				}
			}
		}
	}
}

// Contains reports whether the aircraft may be at p.
func (f Fence) Contains(p orb.Point) bool {
	for _, ring := range f.Inclusions {
		if !planar.RingContains(ring, p) {
			return false
		}
	}
	for _, ring := range f.Exclusions {
		if planar.RingContains(ring, p) {
			return false
		}
	}
	return true
}

// Nearest returns the point of the fence's outlines that is nearest to p.
func (f Fence) Nearest(p orb.Point) orb.Point {
	nearest, least := orb.Point{math.Inf(1), math.Inf(1)}, math.Inf(1)
	for a, b := range f.Sides() {
		q := NearestOnSegment(a, b, p)
		if d := planar.DistanceSquared(p, q); d < least {
			nearest, least = q, d
		}
	}
	return nearest
}

// NearestOnSegment returns the point between a and b that is nearest to p.
func NearestOnSegment(a, b, p orb.Point) orb.Point {
	dx, dy := b[0]-a[0], b[1]-a[1]
	t := min(1, max(0, ((p[0]-a[0])*dx+(p[1]-a[1])*dy)/(dx*dx+dy*dy)))
	return orb.Point{a[0] + t*dx, a[1] + t*dy}
}

// ClearanceM is the distance from p to the fence, negative outside it.
func (f Fence) ClearanceM(p orb.Point) float64 {
	distance := planar.Distance(p, f.Nearest(p))
	if f.Contains(p) {
		return distance
	}
	return -distance
}

// Refuge is the first of some points that is clearM inside the fence or, with
// none, a place that is, near one of them.
func (f Fence) Refuge(clearM float64, points ...orb.Point) orb.Point {
	for reach := 0.0; reach < MaxExtentM; reach = 2*reach + clearM {
		for _, centre := range points {
			for _, p := range Circle(centre, reach, 16) {
				if f.ClearanceM(p) >= clearM {
					return p
				}
			}
		}
	}
	return points[0]
}

// Clear reports whether the straight flight from p to q crosses no side of
// the fence and comes no nearer to one than marginM, which must be positive.
func (f Fence) Clear(p, q orb.Point, marginM float64) bool {
	reach := orb.Bound{Min: p, Max: p}.Extend(q).Pad(marginM)
	for a, b := range f.Sides() {
		if apart(a, b, reach) {
			continue
		}
		if crosses(p, q, a, b) || marginM*marginM > min(
			planar.DistanceFromSegmentSquared(a, b, p), planar.DistanceFromSegmentSquared(a, b, q),
			planar.DistanceFromSegmentSquared(p, q, a), planar.DistanceFromSegmentSquared(p, q, b)) {
			return false
		}
	}
	return true
}

// apart reports whether the segment ab lies wholly to one side of a box.
func apart(a, b orb.Point, box orb.Bound) bool {
	return a[0] < box.Min[0] && b[0] < box.Min[0] || a[0] > box.Max[0] && b[0] > box.Max[0] ||
		a[1] < box.Min[1] && b[1] < box.Min[1] || a[1] > box.Max[1] && b[1] > box.Max[1]
}

// ReachM is the distance from p to the first side of the fence in the given
// direction, which may have any length. It is +Inf when there is none.
func (f Fence) ReachM(p, direction orb.Point) float64 {
	reach := math.Inf(1)
	for a, b := range f.Sides() {
		ex, ey := b[0]-a[0], b[1]-a[1]
		det := direction[0]*ey - direction[1]*ex
		along := ((a[0]-p[0])*ey - (a[1]-p[1])*ex) / det
		onSide := ((a[0]-p[0])*direction[1] - (a[1]-p[1])*direction[0]) / det
		if along >= 0 && onSide >= 0 && onSide <= 1 {
			reach = min(reach, along*math.Hypot(direction[0], direction[1]))
		}
	}
	return reach
}

// Slice returns the values of y at which (x, y) lies inside the fence.
func (f Fence) Slice(x float64) Spans {
	spans := Spans{{math.Inf(-1), math.Inf(1)}}
	for _, ring := range f.Inclusions {
		spans = spans.Clip(sliceRing(ring, x))
	}
	for _, ring := range f.Exclusions {
		for _, cut := range sliceRing(ring, x) {
			spans = spans.Without(cut)
		}
	}
	return spans
}
