package mission

import "harrier/algo/field"

// Source is the parameters by which a node is told the field.
type Source struct {
	WidthM  float64 `param:"width_m" default:"0" range:"0,50000" unit:"m" doc:"West-to-east size of a rectangular field whose south-west corner is the odometry's origin."`
	LengthM float64 `param:"length_m" default:"0" range:"0,50000" unit:"m" doc:"South-to-north size of that field."`
}

// Given reports whether the parameters name a field at all.
func (s Source) Given() bool { return s != Source{} }

// Load returns the field in the odometry's frame.
func (s Source) Load() (*field.Field, error) {
	return field.Rectangle(s.WidthM, s.LengthM)
}
