// Package field describes the ground to survey and the fence that the
// aircraft must stay inside, in metres east and north of a local origin.
package field

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

const (
	// MaxVertices bounds the corners of a field, and those of its fence.
	MaxVertices = 5000
	// MaxExtentM bounds the distance of any corner from the origin, east or
	// north, beyond which the ground cannot be taken for a plane.
	MaxExtentM = 50_000
	// MarginM is how far outside the field an aircraft may fly when no fence
	// encloses it: room to turn at 15 m/s and 2 m/s².
	MarginM = 80
)

// Field is the ground to survey. Build one with New or Rectangle.
type Field struct {
	// Area may be concave, and have holes and several parts. A hole needs no
	// pictures, but only the fence forbids flying over it.
	Area  orb.MultiPolygon
	Fence Fence
	// Origin places the field on the Earth. It is nil for a field that was
	// given in metres.
	Origin *Origin
}

// New checks an area and its fence. A fence with no inclusion is given one,
// MarginM outside the area's convex hull.
func New(area orb.MultiPolygon, fence Fence) (*Field, error) {
	f := &Field{Area: area.Clone(), Fence: Fence{slices.Clone(fence.Inclusions), slices.Clone(fence.Exclusions)}}
	if len(area) == 0 {
		return nil, errors.New("the field has no outline")
	}
	if err := checkSize(slices.Concat(area...)); err != nil {
		return nil, fmt.Errorf("the field %w", err)
	}
	if err := checkSize(slices.Concat(fence.Inclusions, fence.Exclusions)); err != nil {
		return nil, fmt.Errorf("the fence %w", err)
	}
	for i, part := range f.Area {
		if err := tidyPolygon(part); err != nil {
			return nil, fmt.Errorf("part %d of the field: %w", i+1, err)
		}
	}
	if err := errors.Join(tidyRings(f.Fence.Inclusions, "inclusion"), tidyRings(f.Fence.Exclusions, "exclusion")); err != nil {
		return nil, fmt.Errorf("the fence: %w", err)
	}
	if len(f.Fence.Inclusions) == 0 {
		var padded []orb.Point
		for _, corner := range f.Hull() {
			padded = append(padded, Circle(corner, MarginM, 8)...)
		}
		f.Fence.Inclusions = []orb.Ring{Hull(padded)}
	}
	return f, nil
}

// Rectangle is a field widthM from west to east and lengthM from south to
// north, with its south-west corner at the origin.
func Rectangle(widthM, lengthM float64) (*Field, error) {
	if !(widthM > 0 && lengthM > 0) {
		return nil, fmt.Errorf("a field of %g m by %g m has no area", widthM, lengthM)
	}
	return New(orb.MultiPolygon{orb.Bound{Max: orb.Point{widthM, lengthM}}.ToPolygon()}, Fence{})
}

// Contains reports whether a point is on ground to be surveyed.
func (f *Field) Contains(p orb.Point) bool { return planar.MultiPolygonContains(f.Area, p) }

// Hull is the area's convex hull.
func (f *Field) Hull() orb.Ring { return Hull(slices.Concat(slices.Concat(f.Area...)...)) }

// AreaM2 is the area to survey. Ground in several parts counts once.
func (f *Field) AreaM2() float64 {
	if len(f.Area) == 1 {
		return planar.Area(f.Area)
	}
	// The midpoint rule is exact between corners, except where the outlines
	// of two parts cross; the even cuts keep that error small.
	const evenCuts = 1000
	var cuts []float64
	for _, p := range slices.Concat(slices.Concat(f.Area...)...) {
		cuts = append(cuts, p[0])
	}
	bound := f.Area.Bound()
	for i := range evenCuts {
		cuts = append(cuts, bound.Left()+(bound.Right()-bound.Left())*float64(i)/evenCuts)
	}
	slices.Sort(cuts)
	total := 0.0
	for i := 1; i < len(cuts); i++ {
		total += Slice(f.Area, (cuts[i-1]+cuts[i])/2).Length() * (cuts[i] - cuts[i-1])
	}
	return total
}

// Start is the corner of the field, inside the fence, that lies farthest to
// the south-west. With no such corner it is the nearest point to one that is
// well inside the fence.
func (f *Field) Start() orb.Point {
	const clearM = 1
	corners := slices.Clone(f.Hull())
	slices.SortStableFunc(corners, func(a, b orb.Point) int { return int(math.Round(a[0] + a[1] - b[0] - b[1])) })
	return f.Fence.Refuge(clearM, corners...)
}
