package helicopter

import (
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/algo/number"
)

const (
	// TopAirspeedMps is the airspeed past which the autopilot will not fly.
	TopAirspeedMps = 20.0
	// AccelerationMps2 is the autopilot's greatest horizontal acceleration.
	AccelerationMps2 = 2.0
	// CommandTimeout is how long a command is followed before the aircraft hovers.
	CommandTimeout = time.Second
	// MaxStep is the longest time between calls of Autopilot.Control.
	MaxStep = 20 * time.Millisecond

	climbAccelerationMps2 = 3.0
	maxYawRateRadps       = 1.5
	yawAccelerationRadps2 = 4.0
	// The held altitude stays this near, so that standing on the ground winds nothing up.
	altitudeSlackM = 0.5

	velocityGain = 3.0  // 1/s
	climbGain    = 4.0  // 1/s
	altitudeGain = 4.0  // 1/s², critically damped with climbGain
	yawGain      = 12.0 // 1/s
	swingLeadS   = 0.1  // damps the fuselage's swing under the rotor
)

// Command is a velocity over the ground, in the world frame, and a rate of yaw.
type Command struct {
	Velocity     r3.Vec
	YawRateRadps float64
}

// Autopilot follows velocity commands, from the aircraft's state and air
// data. It bounds acceleration and airspeed alone: keeping to a survey's
// speeds and heights is the job of whoever commands it. The zero value hovers.
type Autopilot struct {
	command             Command
	fresh               time.Duration // time left to the command
	engaged             bool
	altitudeM, climbMps float64 // the vertical path being flown
}

// Follow sets the command. One that is not finite is ignored.
func (a *Autopilot) Follow(c Command) {
	if size := r3.Norm2(c.Velocity) + c.YawRateRadps; !math.IsNaN(size) && !math.IsInf(size, 0) {
		a.command, a.fresh = c, CommandTimeout
	}
}

// Control returns the controls for the next dt. It points the rotor's thrust
// where the wanted acceleration needs it, and lets the fuselage follow.
func (a *Autopilot) Control(dt time.Duration, s *State, wind r3.Vec) Controls {
	if a.fresh <= 0 {
		a.command = Command{}
	}
	a.fresh -= dt
	body := s.axes()
	air := body.fromWorld(r3.Sub(s.Velocity, wind))
	target := withinAirspeed(a.command.Velocity, wind)

	acceleration := level(r3.Scale(velocityGain, r3.Sub(target, s.Velocity)))
	swing := body.toWorld(r3.Vec{X: s.Rates.Y, Y: -s.Rates.X})
	acceleration = level(r3.Sub(acceleration, r3.Scale(GravityMps2*swingLeadS, swing)))
	acceleration.Z = GravityMps2 + a.vertical(dt.Seconds(), s, target.Z)

	rotor := r3.Sub(body.fromWorld(r3.Scale(MassKg, acceleration)), fuselageDrag(air))
	thrust := number.Clamp(rotor.Z, 1, maxThrustN)
	tail := (YawInertiaKgM2*a.yaw(s, body) - rotorTorque(thrust, air)) / TailArmM
	return Controls{ThrustN: thrust, FlapForwardRad: rotor.X / thrust, FlapLeftRad: (rotor.Y + tail) / thrust, TailThrustN: tail}
}

// vertical returns the upward acceleration that keeps to a smooth path at
// the commanded rate of climb, and so holds altitude when that is zero.
func (a *Autopilot) vertical(dtS float64, s *State, climbMps float64) float64 {
	if !a.engaged {
		a.engaged, a.altitudeM, a.climbMps = true, s.Position.Z, s.Velocity.Z
	}
	a.altitudeM = number.Clamp(a.altitudeM, s.Position.Z-altitudeSlackM, s.Position.Z+altitudeSlackM)
	correction := climbGain*(a.climbMps-s.Velocity.Z) + altitudeGain*(a.altitudeM-s.Position.Z)
	path := number.Clamp(climbGain*(climbMps-a.climbMps), -climbAccelerationMps2, climbAccelerationMps2)
	a.climbMps += path * dtS
	a.altitudeM += a.climbMps * dtS
	return path + correction
}

// yaw returns the angular acceleration that turns the nose at the commanded rate.
func (a *Autopilot) yaw(s *State, body axes) float64 {
	// The rate of the Euler angle, which differs from Rates.Z when leaning.
	rate := (s.Rates.Y*body.left.Z + s.Rates.Z*body.up.Z) / (1 - body.forward.Z*body.forward.Z)
	wanted := number.Clamp(a.command.YawRateRadps, -maxYawRateRadps, maxYawRateRadps)
	return number.Clamp(yawGain*(wanted-rate), -yawAccelerationRadps2, yawAccelerationRadps2)
}

// level returns the horizontal part of an acceleration, within the limit.
func level(a r3.Vec) r3.Vec {
	a.Z = 0
	if size2 := r3.Norm2(a); size2 > AccelerationMps2*AccelerationMps2 {
		return r3.Scale(AccelerationMps2/math.Sqrt(size2), a)
	}
	return a
}

// withinAirspeed slows a velocity, keeping its direction, to the top
// airspeed. In a wind faster than that, the aircraft is blown along.
func withinAirspeed(v, wind r3.Vec) r3.Vec {
	const top2 = TopAirspeedMps * TopAirspeedMps
	air := r3.Sub(v, wind)
	if r3.Norm2(air) <= top2 {
		return v
	}
	spare := top2 - r3.Norm2(wind)
	if spare <= 0 {
		return r3.Add(wind, r3.Scale(TopAirspeedMps, r3.Unit(air)))
	}
	along := r3.Unit(v)
	tailwind := r3.Dot(along, wind)
	return r3.Scale(tailwind+math.Sqrt(tailwind*tailwind+spare), along)
}
