// Package route flies a survey whose altitude, and so whose swath, is not
// known in advance. Each line is placed along the frontier of the ground
// already covered; when none is left, up to two more rounds go back for gaps.
package route

import (
	"gonum.org/v1/gonum/spatial/r2"

	"harrier/algo/coverage"
	"harrier/algo/field"
	"harrier/algo/flight"
)

// Retries is how often the aircraft goes back for a gap.
const Retries = 2

// Tuning is the part of a survey's set-up that is the route's own.
type Tuning struct {
	GapTolerance float64 `param:"gap_tolerance" default:"0.004" range:"0,0.5" doc:"Share of the field that may be left in small gaps rather than flown to again."`
	FenceMarginM float64 `param:"fence_margin_m" default:"5" range:"0.5,100" unit:"m" readonly:"true" doc:"Distance that lines keep from the fence."`
	ResponseS    float64 `param:"response_s" default:"0.4" range:"0,5" unit:"s" doc:"How long the aircraft's velocity lags a setpoint."`
	YawRateDegps float64 `param:"yaw_rate_degps" default:"60" range:"1,360" unit:"°/s" doc:"Fastest turn of the nose."`
}

// Config is a survey's set-up.
type Config struct {
	Limits flight.Limits
	Camera flight.Camera
	Tuning Tuning
}

func (c *Config) swath(heightM float64) swath {
	across, along := c.Camera.FootprintM(heightM)
	side, forward := c.Limits.SideOverlap, c.Limits.ForwardOverlap
	return swath{across * (1 - side), along * (1 - forward), across * coverage.EdgeShare(side), along * coverage.EdgeShare(forward)}
}

// Phase is what the aircraft is doing.
type Phase int

// The phases. Waiting is a hover for pictures to become usable.
const (
	Waiting Phase = iota
	Transit
	Line
	Turn
	Returning
	Done
)

// Command is a velocity in the local frame, and a rate of yaw.
type Command struct {
	Velocity     flight.Vec
	YawRateRadps float64
}

// Survey is one flight over a field. Call Step at a steady rate, and Count
// with each picture.
type Survey struct {
	config   Config
	album    album
	frontier frontier
	air      *airspace
	weather  weather
	ceiling  ceiling

	phase Phase
	round int
	line  line
	// corners are those still to pass on the way to the line, or home.
	corners []r2.Vec
	home    r2.Vec
	homeSet bool
	wayHome struct {
		from    r2.Vec
		lengthM float64
	}
	// interrupted says that the line, or the way home, must be chosen afresh.
	interrupted bool
	// todoM2 is the ground that was left in this round when the line was chosen.
	todoM2   float64
	progress watchdog

	// As of the last step.
	state  flight.State
	goal   flight.Setting
	motion motion
	yaw    float64 // wanted, in the map's frame
}

// New plans a survey of a field, with nothing covered.
func New(f *field.Field, c Config) *Survey {
	const columnsToAPicture = 12
	_, shortest := c.Camera.FootprintM(c.Limits.MinAltitudeM)
	bound := f.Area.Bound()
	narrowest := min(shortest, bound.Right()-bound.Left(), bound.Top()-bound.Bottom())
	m := coverage.New(f.Area, bestDirection(f.Area), narrowest/columnsToAPicture)
	fence := turned(f.Fence, m.ToMap)
	s := &Survey{config: c, album: album{left: m}, air: newAirspace(fence, c.Tuning.FenceMarginM)}
	s.ceiling.marks = make([]mark, len(m.Columns))
	s.frontier = frontier{whole: m.Clone().Columns, flyable: flyableColumns(m, fence, c.Tuning.FenceMarginM)}
	return s
}

// Configure changes the set-up in flight. The fence's margin stands.
func (s *Survey) Configure(c Config) { s.config = c }

// Map is the ground that has no usable picture yet.
func (s *Survey) Map() *coverage.Map { return s.album.left }

// Phase is what the aircraft is doing.
func (s *Survey) Phase() Phase { return s.phase }

// HomewardM is at least the length of the way home, which is where the first step was.
func (s *Survey) HomewardM() float64 {
	const staleM = 100
	here, way := s.motion.position, &s.wayHome
	if way.lengthM == 0 || distance(here, way.from) > staleM {
		corners, _ := s.air.path(here, s.home)
		way.from, way.lengthM = here, pathM(here, corners, s.home)
	}
	return distance(here, way.from) + way.lengthM
}

func pathM(from r2.Vec, corners []r2.Vec, to r2.Vec) float64 {
	total := 0.0
	for _, corner := range corners {
		total, from = total+distance(from, corner), corner
	}
	return total + distance(from, to)
}

// Return ends the survey and heads for home.
func (s *Survey) Return() {
	if s.phase < Returning {
		s.phase, s.progress, s.interrupted = Returning, watchdog{}, true
	}
}
