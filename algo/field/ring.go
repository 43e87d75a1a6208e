package field

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// Circle is a regular polygon with its corners on a circle.
func Circle(centre orb.Point, radiusM float64, corners int) orb.Ring {
	ring := make(orb.Ring, corners+1)
	for i := range ring {
		sin, cos := math.Sincos(2 * math.Pi * float64(i%corners) / float64(corners))
		ring[i] = orb.Point{centre[0] + radiusM*cos, centre[1] + radiusM*sin}
	}
	return ring
}

// Corridor is the ground within half a width of a line, cut square at its two
// ends. Its parts overlap.
func Corridor(line orb.LineString, widthM float64) orb.MultiPolygon {
	var parts orb.MultiPolygon
	var joint []orb.Point // the end of the part before, which fills the bend
	line = slices.Compact(line)
	for i := 1; i < len(line); i++ {
		a, b := line[i-1], line[i]
		side := Rotate(orb.Point{0, widthM / 2}, math.Atan2(b[1]-a[1], b[0]-a[0]))
		across := func(p orb.Point) []orb.Point {
			return []orb.Point{{p[0] + side[0], p[1] + side[1]}, {p[0] - side[0], p[1] - side[1]}}
		}
		parts = append(parts, orb.Polygon{Hull(slices.Concat(across(a), across(b)))})
		if bend := Hull(append(joint, across(a)...)); planar.Area(bend) > 2*leastAreaM2 {
			parts = append(parts, orb.Polygon{bend})
		}
		joint = across(b)
	}
	return parts
}

// Within cuts a convex ring down to the hull of its part inside another ring.
func Within(convex, other orb.Ring) orb.Ring {
	points := slices.Concat(
		slices.DeleteFunc(convex.Clone(), func(p orb.Point) bool { return !planar.RingContains(other, p) }),
		slices.DeleteFunc(other.Clone(), func(p orb.Point) bool { return !planar.RingContains(convex, p) }))
	for a, b := range (Fence{Inclusions: []orb.Ring{convex}}).Sides() {
		for c, d := range (Fence{Inclusions: []orb.Ring{other}}).Sides() {
			if crosses(a, b, c, d) {
				t := turn(c, d, a) / (turn(c, d, a) - turn(c, d, b))
				points = append(points, orb.Point{a[0] + t*(b[0]-a[0]), a[1] + t*(b[1]-a[1])})
			}
		}
	}
	if len(points) == 0 {
		return nil
	}
	return Hull(points)
}

// Rotate turns a point anticlockwise about the origin.
func Rotate(p orb.Point, angle float64) orb.Point {
	sin, cos := math.Sincos(angle)
	return orb.Point{p[0]*cos - p[1]*sin, p[0]*sin + p[1]*cos}
}

func checkSize(rings []orb.Ring) error {
	points := slices.Concat(rings...)
	if len(points) > MaxVertices {
		return fmt.Errorf("has %d corners, and at most %d are allowed", len(points), MaxVertices)
	}
	for _, p := range points {
		if !(math.Abs(p[0]) <= MaxExtentM && math.Abs(p[1]) <= MaxExtentM) {
			return fmt.Errorf("has a corner %.0f km from the origin, and at most %d km is allowed", math.Hypot(p[0], p[1])/1000, MaxExtentM/1000)
		}
	}
	return nil
}

func tidyPolygon(polygon orb.Polygon) error {
	if len(polygon) == 0 {
		return errors.New("it has no outline")
	}
	if err := tidyRings(polygon, "ring"); err != nil {
		return err
	}
	for i, hole := range polygon[1:] {
		if slices.ContainsFunc(hole, func(p orb.Point) bool {
			return !planar.RingContains(polygon[0], p) && planar.DistanceFrom(polygon[0], p) > touchM
		}) {
			return fmt.Errorf("hole %d reaches outside the outline", i+1)
		}
	}
	if planar.Area(polygon) < leastAreaM2 {
		return errors.New("its holes leave no area")
	}
	return nil
}

const (
	touchM      = 0.05 // rounding in a file's coordinates
	leastAreaM2 = 0.01
)

// tidyRings closes each ring and drops repeated corners.
func tidyRings(rings []orb.Ring, kind string) error {
	for i, ring := range rings {
		ring = slices.Compact(slices.Concat(ring, ring[:min(1, len(ring))]))
		if len(ring) < 4 {
			return fmt.Errorf("%s %d has fewer than three different corners", kind, i+1)
		}
		if a, b, found := selfCrossing(ring); found {
			return fmt.Errorf("%s %d crosses itself: the side after corner %d cuts the side after corner %d", kind, i+1, a+1, b+1)
		}
		if math.Abs(planar.Area(ring)) < leastAreaM2 {
			return fmt.Errorf("%s %d encloses no area", kind, i+1)
		}
		rings[i] = ring
	}
	return nil
}

func selfCrossing(r orb.Ring) (a, b int, found bool) {
	for i := range len(r) - 1 {
		for j := i + 2; j < len(r)-1; j++ {
			if crosses(r[i], r[i+1], r[j], r[j+1]) {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}

// turn is positive when c lies to the left of the line from a to b.
func turn(a, b, c orb.Point) float64 {
	return (b[0]-a[0])*(c[1]-a[1]) - (b[1]-a[1])*(c[0]-a[0])
}

// crosses reports whether the segments ab and cd cut each other; touching
// does not count.
func crosses(a, b, c, d orb.Point) bool {
	const rounding = -1e-9
	return turn(a, b, c)*turn(a, b, d) < rounding && turn(c, d, a)*turn(c, d, b) < rounding
}

// Hull is the closed convex hull of some points, by Andrew's monotone chain.
// It reorders them.
func Hull(points []orb.Point) orb.Ring {
	slices.SortFunc(points, func(a, b orb.Point) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) })
	var ring orb.Ring
	for range 2 {
		base := len(ring)
		for _, p := range points {
			for len(ring) >= base+2 && turn(ring[len(ring)-2], ring[len(ring)-1], p) <= 0 {
				ring = ring[:len(ring)-1]
			}
			ring = append(ring, p)
		}
		ring = ring[:len(ring)-1]
		slices.Reverse(points)
	}
	return append(ring, points[0])
}
