package route

import (
	"math"
	"time"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"harrier/algo/flight"
	"harrier/algo/number"
)

// takeOffShare is the share of the lowest altitude below which the aircraft
// only climbs.
const takeOffShare = 0.8

// Step returns the command for the next period. It allocates only when it
// chooses a line.
func (s *Survey) Step(state flight.State, goal flight.Setting, period time.Duration) Command {
	s.observe(state, goal)
	if state.HeightM < takeOffShare*s.config.Limits.MinAltitudeM && s.phase != Done {
		s.progress = watchdog{}
		return s.command(r2.Vec{}, period.Seconds())
	}
	if s.phase < Returning {
		s.passUnseen()
		s.review()
		s.goal.AltitudeM = s.underCeiling()
	}
	var wanted r2.Vec
	switch s.phase {
	case Waiting:
		wanted = s.wait()
	case Transit, Turn:
		wanted = s.approach(period.Seconds())
	case Line:
		wanted = s.follow()
	case Returning:
		wanted = s.goHome()
	}
	return s.command(wanted, period.Seconds())
}

// Hover is a step that brings the aircraft to a stop. The next Step chooses
// its line afresh.
func (s *Survey) Hover(state flight.State, period time.Duration) Command {
	s.observe(state, flight.Setting{SpeedMps: s.config.Limits.NominalSpeedMps, AltitudeM: state.HeightM})
	s.interrupted, s.progress = true, watchdog{}
	return s.command(r2.Vec{}, period.Seconds())
}

func (s *Survey) observe(state flight.State, goal flight.Setting) {
	limits, m := &s.config.Limits, s.Map()
	position := vec(m.ToMap(orb.Point{state.Position.X, state.Position.Y}))
	velocity := vec(m.ToMap(orb.Point{state.Velocity.X, state.Velocity.Y}))
	if s.state.Time.IsZero() {
		s.motion.velocity, s.yaw, s.interrupted = velocity, state.Yaw-m.Angle, true
		s.ceiling.column = s.columnAt(position)
	}
	if !s.homeSet {
		s.home, s.homeSet = position, true
	}
	s.state = state
	s.goal = flight.Setting{
		SpeedMps:  number.Clamp(min(goal.SpeedMps, s.config.Camera.OverlapSpeedMps(state.HeightM, limits.ForwardOverlap)), limits.MinSpeedMps, limits.MaxSpeedMps),
		AltitudeM: number.Clamp(goal.AltitudeM, limits.MinAltitudeM, limits.MaxAltitudeM),
	}
	// Behind a first-order lag, this point moves at exactly the commanded
	// velocity, so it is the one to steer.
	s.motion.position = r2.Add(position, r2.Scale(s.config.Tuning.ResponseS, velocity))
	s.motion.speedMps, s.motion.accelerationMps2 = s.goal.SpeedMps, limits.AccelerationMps2
	// An aircraft that is held back, by wind or by the guard, is not left behind.
	leadMps := limits.AccelerationMps2 * (s.config.Tuning.ResponseS + 0.5)
	s.motion.velocity = r2.Add(velocity, atMost(r2.Sub(s.motion.velocity, velocity), leadMps))
}

// heightAfterM is the height to expect after a time.
func (s *Survey) heightAfterM(timeS float64) float64 {
	change := number.Clamp(s.goal.AltitudeM-s.state.HeightM, -s.config.Limits.DescentMps*timeS, s.config.Limits.ClimbMps*timeS)
	return max(s.state.HeightM+change, s.config.Limits.MinAltitudeM/2)
}

// plannedHeightM is the height at which the next line will be begun.
func (s *Survey) plannedHeightM() float64 {
	if s.weather.waiting() {
		return s.goal.AltitudeM
	}
	return s.heightAfterM(math.Sqrt(s.motion.turnM()))
}

// command moves the velocity towards the one wanted, as far as the fence and
// the aircraft allow.
func (s *Survey) command(wanted r2.Vec, periodS float64) Command {
	const heightGain, yawGain = 1.0, 2.5 // 1/s
	m, limits := s.motion, &s.config.Limits
	reach := func(v r2.Vec) r2.Vec {
		return r2.Add(m.velocity, atMost(r2.Sub(v, m.velocity), m.accelerationMps2*periodS))
	}
	velocity := reach(wanted)
	if s.air.near(m) {
		if velocity = reach(s.air.slide(m, wanted)); !s.air.canStop(m, velocity) {
			velocity = reach(r2.Vec{})
		}
	}
	velocity = atMost(velocity, limits.MaxSpeedMps)
	s.motion.velocity = velocity

	climb := number.Clamp(heightGain*(s.goal.AltitudeM-s.state.HeightM), -limits.DescentMps, limits.ClimbMps)
	if !s.state.HeightValid || s.phase == Done {
		climb = 0
	}
	local, yawRate := s.Map().ToLocal(point(velocity)), s.config.Tuning.YawRateDegps*math.Pi/180
	return Command{
		Velocity:     flight.Vec{X: local[0], Y: local[1], Z: climb},
		YawRateRadps: number.Clamp(yawGain*math.Remainder(s.yaw+s.Map().Angle-s.state.Yaw, 2*math.Pi), -yawRate, yawRate),
	}
}
