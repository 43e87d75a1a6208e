package mission

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"

	"harrier/algo/field"
)

// drawing is a file's shapes, in degrees of longitude and latitude.
type drawing struct {
	format string
	area   orb.MultiPolygon
	// route stands in for the area in a file that has none.
	route []orb.Point
	zones []zone
	// inMetres says that the area is not in degrees, but in the local frame.
	inMetres bool
	settings Settings
	notes    []string
}

// zone is a part of a fence: a polygon, or a circle round one point.
type zone struct {
	inclusion bool
	points    orb.Ring
	circle    bool
	radiusM   float64
}

func (d *drawing) note(format string, values ...any) {
	if text := fmt.Sprintf(format, values...); !slices.Contains(d.notes, text) {
		d.notes = append(d.notes, text)
	}
}

// place puts the drawing in the local frame.
func (d *drawing) place(origin *field.Origin) (*field.Field, error) {
	if d.inMetres {
		return field.New(d.area, field.Fence{})
	}
	points := d.route
	if len(d.area) > 0 {
		points = slices.Concat(slices.Concat(d.area...)...)
	}
	if err := checkDegrees(points); err != nil {
		return nil, err
	}
	if len(points) == 0 {
		return nil, fmt.Errorf("the %s file has no survey area and no waypoints", d.format)
	}
	if origin == nil {
		origin = southWest(points)
	}
	area := project.MultiPolygon(d.area, origin.Local)
	if len(area) == 0 {
		outline := field.Hull(project.MultiPoint(d.route, origin.Local))
		if len(outline) < 4 {
			return nil, fmt.Errorf("it has no survey area, and its %d waypoints enclose none", len(d.route))
		}
		area = orb.MultiPolygon{{outline}}
		d.note("the file has no survey area, so the convex hull of its waypoints is used")
	}
	fence, err := d.fence(origin)
	if err != nil {
		return nil, fmt.Errorf("the fence: %w", err)
	}
	f, err := field.New(area, fence)
	if err != nil {
		return nil, err
	}
	if len(d.area) == 0 {
		err = d.keepInside(f)
	}
	f.Origin = origin
	return f, err
}

// keepInside cuts an area that was only inferred down to the fence.
func (d *drawing) keepInside(f *field.Field) error {
	outline, wholeM2 := &f.Area[0][0], f.AreaM2()
	for _, inclusion := range f.Fence.Inclusions {
		if *outline = field.Within(*outline, inclusion); len(*outline) < 4 {
			return errors.New("its waypoints lie outside its fence")
		}
	}
	if cut := 1 - f.AreaM2()/wholeM2; cut > 0.005 {
		d.note("%.0f%% of that hull lies outside the fence, and is left out", 100*cut)
	}
	return nil
}

func (d *drawing) fence(origin *field.Origin) (field.Fence, error) {
	const circleCorners = 64
	var fence field.Fence
	if len(d.zones) > field.MaxVertices/4 {
		return fence, fmt.Errorf("it has %d parts, and at most %d corners are allowed", len(d.zones), field.MaxVertices)
	}
	for _, z := range d.zones {
		if err := checkDegrees(z.points); err != nil {
			return fence, err
		}
		ring := project.Ring(z.points, origin.Local)
		if z.circle {
			if !(z.radiusM > 0) {
				return fence, fmt.Errorf("a circle has a radius of %g m", z.radiusM)
			}
			// The polygon errs on the safe side of the circle.
			if !z.inclusion {
				z.radiusM /= math.Cos(math.Pi / circleCorners)
			}
			ring = field.Circle(ring[0], z.radiusM, circleCorners)
		}
		if z.inclusion {
			fence.Inclusions = append(fence.Inclusions, ring)
		} else {
			fence.Exclusions = append(fence.Exclusions, ring)
		}
	}
	return fence, nil
}

func checkDegrees(points []orb.Point) error {
	for _, p := range points {
		if !(math.Abs(p.Lat()) <= 90 && math.Abs(p.Lon()) <= 180) {
			return fmt.Errorf("latitude %g, longitude %g is not on the Earth: are they swapped, or not in WGS 84 degrees?", p.Lat(), p.Lon())
		}
	}
	return nil
}

// southWest is the corner of the points' bounds, which may span the 180th meridian.
func southWest(points []orb.Point) *field.Origin {
	south, west := points[0].Lat(), 0.0
	for _, p := range points {
		south, west = min(south, p.Lat()), min(west, math.Remainder(p.Lon()-points[0].Lon(), 360))
	}
	return &field.Origin{LatitudeDeg: south, LongitudeDeg: math.Remainder(points[0].Lon()+west, 360)}
}
