package route

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"
	"gonum.org/v1/gonum/spatial/r2"

	"harrier/algo/field"
)

// airspace keeps the aircraft inside the fence, in the map's frame.
type airspace struct {
	fence   field.Fence
	marginM float64
	corners []corner
	// The fence is at least freeM from checked, which saves looking at it.
	checked r2.Vec
	freeM   float64
}

// corner is a point at which a path may bend round the fence. The two sides
// that meet there run towards it along in and out.
type corner struct{ at, in, out r2.Vec }

// grazed reports whether a leg passes round the corner rather than into it,
// give or take the margin. No other leg is on a shortest path.
func (c corner) grazed(leg r2.Vec, marginM float64) bool {
	left, right := r2.Cross(leg, c.in), r2.Cross(leg, c.out)
	return left*right >= 0 || min(math.Abs(left), math.Abs(right)) < 4*marginM
}

func newAirspace(fence field.Fence, marginM float64) *airspace {
	a := &airspace{fence: fence, marginM: marginM}
	for _, ring := range slices.Concat(fence.Inclusions, fence.Exclusions) {
		ring = ring[1:]
		for i, p := range ring {
			before, after := ring[(i+len(ring)-1)%len(ring)], ring[(i+1)%len(ring)]
			in, out := r2.Unit(r2.Sub(vec(p), vec(before))), r2.Unit(r2.Sub(vec(p), vec(after)))
			// Outside the bend, which is flyable only where the corner juts in.
			at := r2.Add(vec(p), r2.Scale(2*marginM, r2.Unit(r2.Add(in, out))))
			if fence.Contains(point(at)) && fence.ClearanceM(point(at)) > marginM {
				a.corners = append(a.corners, corner{at, in, out})
			}
		}
	}
	return a
}

func (a *airspace) clear(from, to r2.Vec) bool {
	return a.fence.Clear(point(from), point(to), a.marginM/10)
}

// path is the corners of the shortest way between two points, by A* over the
// corners that can see one another. It is false when the fence leaves no way.
func (a *airspace) path(from, to r2.Vec) ([]r2.Vec, bool) {
	// From on the fence or beyond it, no way would be clear.
	from = vec(a.fence.Refuge(a.marginM/5, point(from)))
	if a.clear(from, to) {
		return nil, true
	}
	type node struct {
		corner
		costM  float64
		before *node
		closed bool
	}
	nodes := []node{{corner: corner{at: from}}, {corner: corner{at: to}, costM: math.Inf(1)}}
	for _, c := range a.corners {
		nodes = append(nodes, node{corner: c, costM: math.Inf(1)})
	}
	for {
		var best *node
		least := math.Inf(1)
		for i := range nodes {
			if n := &nodes[i]; !n.closed && n.costM+distance(n.at, to) < least {
				best, least = n, n.costM+distance(n.at, to)
			}
		}
		if best == nil {
			return nil, false
		}
		if best == &nodes[1] {
			var corners []r2.Vec
			for n := best.before; n.before != nil; n = n.before {
				corners = append(corners, n.at)
			}
			slices.Reverse(corners)
			return corners, true
		}
		best.closed = true
		for i := range nodes {
			n := &nodes[i]
			leg := r2.Sub(n.at, best.at)
			useful := best.grazed(leg, a.marginM) && n.grazed(leg, a.marginM)
			if cost := best.costM + length(leg); useful && !n.closed && cost < n.costM && a.clear(best.at, n.at) {
				n.costM, n.before = cost, best
			}
		}
	}
}

// near reports whether the fence is close enough to matter to m.
func (a *airspace) near(m motion) bool {
	needM := r2.Norm2(m.velocity)/m.accelerationMps2 + 3*a.marginM
	if a.freeM-distance(m.position, a.checked) < needM {
		a.checked, a.freeM = m.position, a.fence.ClearanceM(point(m.position))
		return a.freeM < needM
	}
	return false
}

// slide takes from a velocity whatever would close on the fence too fast, so
// that the aircraft slows before it and slips along it.
func (a *airspace) slide(m motion, wanted r2.Vec) r2.Vec {
	if a.freeM < 0 {
		inward := r2.Unit(r2.Sub(vec(a.fence.Nearest(point(m.position))), m.position))
		return r2.Scale(a.marginM/settleS, inward)
	}
	for p, q := range a.fence.Sides() {
		way := r2.Sub(vec(field.NearestOnSegment(p, q, point(m.position))), m.position)
		far := length(way)
		room := far - a.marginM*0.7
		allowed := min(room/settleS*2, m.brakingMps(0.8*room, 0))
		if closing := r2.Dot(wanted, way) / far; closing > allowed {
			wanted = r2.Sub(wanted, r2.Scale((closing-allowed)/far, way))
		}
	}
	return atMost(wanted, m.speedMps)
}

// canStop reports whether braking in a straight line from a velocity would
// end inside the fence. Braking keeps that true, so it is the last word.
func (a *airspace) canStop(m motion, velocity r2.Vec) bool {
	return a.freeM < 0 || length(velocity) <= m.brakingMps(a.fence.ReachM(point(m.position), point(velocity))-a.marginM/2, 0)
}

func turned(fence field.Fence, turn orb.Projection) field.Fence {
	return field.Fence{
		Inclusions: project.Polygon(orb.Polygon(fence.Inclusions).Clone(), turn),
		Exclusions: project.Polygon(orb.Polygon(fence.Exclusions).Clone(), turn),
	}
}
