package mission

import (
	"errors"
	"fmt"

	"harrier/algo/field"
)

// Source is the parameters by which a node is told the field.
type Source struct {
	File         string  `param:"file" default:"" readonly:"true" doc:"QGroundControl plan, Mission Planner waypoints or polygon, KML, KMZ or GeoJSON file with the field and its fence."`
	LatitudeDeg  float64 `param:"origin_latitude_deg" default:"0" range:"-90,90" unit:"°" readonly:"true" doc:"Latitude of the odometry's origin, which a file in degrees needs."`
	LongitudeDeg float64 `param:"origin_longitude_deg" default:"0" range:"-180,180" unit:"°" readonly:"true" doc:"Longitude of the odometry's origin."`
	WidthM       float64 `param:"width_m" default:"0" range:"0,50000" unit:"m" readonly:"true" doc:"With no file, the west-to-east size of a rectangular field whose south-west corner is the odometry's origin."`
	LengthM      float64 `param:"length_m" default:"0" range:"0,50000" unit:"m" readonly:"true" doc:"South-to-north size of that field."`
}

// Given reports whether the parameters name a field at all.
func (s Source) Given() bool { return s.File != "" || s.WidthM != 0 || s.LengthM != 0 }

// Load returns the field in the odometry's frame. A file takes the place of a
// rectangle.
func (s Source) Load() (*field.Field, error) {
	var origin *field.Origin
	if s.LatitudeDeg != 0 || s.LongitudeDeg != 0 {
		origin = &field.Origin{LatitudeDeg: s.LatitudeDeg, LongitudeDeg: s.LongitudeDeg}
	}
	f, err := s.read(origin)
	if err != nil {
		return nil, err
	}
	if origin == nil && f.Origin != nil {
		// A guess would fly the right shape, and fence, over the wrong ground.
		return nil, fmt.Errorf("%s: %w", s.File, errNoOrigin)
	}
	f.Origin = origin
	return f, nil
}

var errNoOrigin = errors.New("it is in degrees, so set field.origin_latitude_deg and field.origin_longitude_deg to the place of the odometry's origin")

func (s Source) read(origin *field.Origin) (*field.Field, error) {
	if s.File == "" {
		return field.Rectangle(s.WidthM, s.LengthM)
	}
	m, err := Open(s.File, origin)
	if err != nil {
		return nil, err
	}
	return m.Field, nil
}
