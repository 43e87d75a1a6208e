// Package worlds says what a simulated world has to provide. The embedded
// simulator and Gazebo each implement it, and package rig connects either to
// the nodes.
package worlds

import (
	"image"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/worlds/camera"
	"harrier/worlds/ground"
	"harrier/worlds/helicopter"
	"harrier/worlds/judge"
	"harrier/worlds/scenario"
)

// Site is a survey as it truly is. The nodes are told only what an operator
// would know: the field, the limits and Camera.Geometry.
type Site struct {
	Scenario *scenario.Scenario
	Field    *field.Field
	Limits   flight.Limits
	Camera   camera.Model
	// Ground is what the judge's table of pass rates is drawn on.
	Ground  ground.Ground
	Markers []judge.Marker
	// Ranged says that the ground is not level, so the aircraft carries a range sensor.
	Ranged bool
}

// Weather is the weather at a point of the local frame.
func (s *Site) Weather(timeS float64, at flight.Vec) scenario.Weather {
	corner := s.Field.Area.Bound().Min
	return s.Scenario.At(timeS, at.X-corner.X(), at.Y-corner.Y())
}

// World is a helicopter with a camera over a Site. It begins in a hover over
// the field's starting corner, having taken off if it has to.
type World interface {
	// Step flies for dt. The command is nil when none has arrived since the
	// last step. heightM is the height above the ground below.
	Step(dt time.Duration, command *helicopter.Command, wind r3.Vec) (state helicopter.State, heightM float64, err error)
	// Shoot takes a photograph from where the last step ended. The shot is the
	// world's to keep. When nobody will look at the picture, pixels is false and
	// the world may leave out all but Reads.
	Shoot(shot *camera.Shot, pixels bool) (Picture, error)
	// Close lands, if the world has anything to land on, and releases it.
	Close() error
}

// Picture is a photograph. Its images are valid until the next one is taken.
type Picture struct {
	// Frame is the whole picture, or a mosaic of windows from it.
	Frame *image.Gray
	// Preview goes with a mosaic, and is the whole picture in coarse bins.
	Preview *image.Gray16
	// Reads stays valid for good.
	Reads judge.Reader
}
