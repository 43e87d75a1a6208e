// Package logbook notes what the nodes say during a flight, for its report.
package logbook

import (
	"image"

	"harrier/algo/field"
	"harrier/algo/flight"
)

// Flight is the record of a simulated or a replayed flight. Times are seconds
// from its start.
type Flight struct {
	// Name is the scenario's, or the recording's.
	Name string
	// Facts say how it was flown: policy, simulator, ground, seed.
	Facts  []Fact
	Camera flight.Camera
	Limits flight.Limits
	// Field and Result are nil for a recording.
	Field  *field.Field
	Result *Result

	// Samples has one element for each picture, in order.
	Samples []Sample
	Changes []Change
	// Rules has the text of each rule base that ran, the last one last.
	Rules []Rules
	// Pictures are a few, spread over the flight.
	Pictures []Picture
}

// Fact is a name and a value, to be shown as they are.
type Fact struct{ Name, Value string }

// Result is how a simulated survey went. Shares run from 0 to 1.
type Result struct {
	FlightTimeS     float64 `json:"flight_time_s"`
	Identified      float64 `json:"identified"`
	AreaM2          float64 `json:"area_m2"`
	LimitViolations int     `json:"limit_violations"`
	Photographed    float64 `json:"photographed"`
	// Overlapped is the share of the field whose pictures have the least side and forward overlap.
	Overlapped float64 `json:"overlapped"`
	// Passed says that enough was identified and photographed, and no limit was violated.
	Passed bool `json:"passed"`
	// Violations counts LimitViolations by kind.
	Violations map[string]int `json:"violations,omitempty"`
	// Ending is the guide's word on why the survey ended.
	Ending string `json:"ending"`
	// Interrupted says that the flight was stopped before the guide had ended it.
	Interrupted bool `json:"interrupted,omitempty"`
	// SpeedMps and AltitudeM are the setting of a fixed policy, and otherwise 0.
	SpeedMps  float64 `json:"speed_mps,omitempty"`
	AltitudeM float64 `json:"altitude_m,omitempty"`
}

// Sample is one picture and what the nodes made of it.
type Sample struct {
	TimeS float64
	State flight.State
	// Goal was in force just after the picture. Guard says why the guard had changed it, if it had.
	Goal  flight.Setting
	Guard string
	// Fired are the rules behind the goal.
	Fired []Fired

	Quality, BlurPx, Transmission, Noise float64
	// VisibilityM is as estimated; 0 when unknown.
	VisibilityM float64
	// Usable is the quality node's verdict, and Kept the guide's.
	Usable, Kept bool

	// Value is the forecast times 1−γ, so that it has the scale of Reward. Context
	// has a probability for each expert: it grows as experts are added, and is
	// empty when the value node said nothing.
	Reward, Value float64
	Context       []float32
}

// Fired is a rule and how strongly it fired, from 0 to 1.
type Fired struct {
	Rule     string
	Strength float64
}

// Change is a change of context that the monitor saw.
type Change struct {
	TimeS float64
	What  string
}

// Rules is a rule base that ran from a time on.
type Rules struct {
	TimeS float64
	Text  string
}

// Picture is what the quality node was shown.
type Picture struct {
	// Sample is its index in Samples.
	Sample int
	// Frame is at most 640 pixels wide. In the embedded simulator it is a mosaic
	// of full-resolution windows, and Preview is the whole view in coarse bins.
	Frame, Preview image.Image
}
