// Package flight holds the terms that every part of Harrier shares: the
// aircraft's state and limits, its camera, and a speed and altitude setting.
//
// Positions are metres in a local east-north-up frame, and yaw is radians
// anticlockwise from east. The struct tags declare ROS parameters.
package flight

import (
	"math"
	"time"
)

// Vec is a vector in the local east-north-up frame.
type Vec struct{ X, Y, Z float64 }

// State is what the aircraft knows of itself at one moment.
type State struct {
	Time     time.Time
	Position Vec
	Velocity Vec
	Yaw      float64
	// HeightM is the height above the ground: from a range sensor where
	// there is one, and otherwise Position.Z.
	HeightM float64
	// HeightValid is false when HeightM cannot be trusted for a descent.
	HeightValid bool
	// HeightMarginM is how far inside its limits the height is to be kept,
	// because the ground that it follows rises and falls.
	HeightMarginM float64
}

// SpeedMps is the speed over the ground.
func (s State) SpeedMps() float64 { return math.Hypot(s.Velocity.X, s.Velocity.Y) }

// Setting is a ground speed and a height above the ground.
type Setting struct{ SpeedMps, AltitudeM float64 }

// Limits is the envelope that the operator allows.
type Limits struct {
	MinSpeedMps      float64 `param:"min_speed_mps" default:"2" range:"0.1,50" unit:"m/s" doc:"Slowest speed along a survey line."`
	MaxSpeedMps      float64 `param:"max_speed_mps" default:"15" range:"0.1,50" unit:"m/s" doc:"Fastest ground speed."`
	NominalSpeedMps  float64 `param:"nominal_speed_mps" default:"8" range:"0.1,50" unit:"m/s" doc:"Speed that is safe with no advice, and is never exceeded while an input is stale."`
	MinAltitudeM     float64 `param:"min_altitude_m" default:"20" range:"1,500" unit:"m" doc:"Lowest height above the ground."`
	MaxAltitudeM     float64 `param:"max_altitude_m" default:"120" range:"1,500" unit:"m" doc:"Greatest height above the ground."`
	ClimbMps         float64 `param:"climb_mps" default:"3" range:"0.1,20" unit:"m/s" doc:"Fastest climb."`
	DescentMps       float64 `param:"descent_mps" default:"2" range:"0.1,20" unit:"m/s" doc:"Fastest descent."`
	AccelerationMps2 float64 `param:"acceleration_mps2" default:"2" range:"0.1,20" unit:"m/s²" doc:"Greatest horizontal acceleration."`
	SideOverlap      float64 `param:"side_overlap" default:"0.3" range:"0,0.95" doc:"Least overlap between the pictures of neighbouring lines."`
	ForwardOverlap   float64 `param:"forward_overlap" default:"0.3" range:"0,0.95" doc:"Least overlap between one picture and the next."`
}

// Camera is a camera that looks straight down, with the top of its picture
// towards the aircraft's nose.
type Camera struct {
	WidthPx  int     `param:"width_px" default:"4000" range:"16,20000" unit:"px" doc:"Picture width, across the track."`
	HeightPx int     `param:"height_px" default:"3000" range:"16,20000" unit:"px" doc:"Picture height, along the track."`
	FovDeg   float64 `param:"fov_deg" default:"73" range:"1,170" unit:"°" doc:"Field of view across the track."`
	PeriodS  float64 `param:"period_s" default:"1" range:"0.01,60" unit:"s" doc:"Time from one picture to the next."`
	DetailM  float64 `param:"detail_m" default:"0.08" range:"0.001,100" unit:"m" doc:"Smallest ground detail that must be readable."`
}

// ResolutionM is the ground resolution, in metres to a pixel, from a height.
func (c Camera) ResolutionM(heightM float64) float64 {
	return 2 * heightM * math.Tan(c.FovDeg*math.Pi/360) / float64(c.WidthPx)
}

// FootprintM is the size of the ground in one picture from a height.
func (c Camera) FootprintM(heightM float64) (across, along float64) {
	r := c.ResolutionM(heightM)
	return r * float64(c.WidthPx), r * float64(c.HeightPx)
}

// OverlapSpeedMps is the fastest speed that keeps a forward overlap at a height.
func (c Camera) OverlapSpeedMps(heightM, overlap float64) float64 {
	_, along := c.FootprintM(heightM)
	return along * (1 - overlap) / c.PeriodS
}
