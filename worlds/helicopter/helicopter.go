package helicopter

import (
	"math"
	"time"

	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"
)

// Helicopter is the airframe under its autopilot, in free flight.
type Helicopter struct {
	State
	pilot Autopilot
}

// Hovering returns a helicopter at rest in the air.
func Hovering(position r3.Vec, yawRad float64) *Helicopter {
	sin, cos := math.Sincos(yawRad / 2)
	return &Helicopter{State: State{Position: position, Attitude: quat.Number{Real: cos, Kmag: sin}}}
}

// Step flies for dt, of any length, in a steady wind. The command is nil when
// none has arrived since the last step; the one before then holds until it
// is CommandTimeout old.
func (h *Helicopter) Step(dt time.Duration, command *Command, wind r3.Vec) {
	for ; dt > 0; dt -= MaxStep {
		if command != nil {
			h.pilot.Follow(*command)
		}
		step := min(dt, MaxStep)
		h.integrate(step.Seconds(), h.pilot.Control(step, &h.State, wind), wind)
	}
}

// integrate advances the Newton-Euler equations by the semi-implicit Euler method.
func (s *State) integrate(dtS float64, c Controls, wind r3.Vec) {
	body := s.axes()
	force, torque := bodyLoads(body.fromWorld(r3.Sub(s.Velocity, wind)), c)

	acceleration := r3.Scale(1/MassKg, body.toWorld(force))
	acceleration.Z -= GravityMps2
	s.Velocity = r3.Add(s.Velocity, r3.Scale(dtS, acceleration))
	s.Position = r3.Add(s.Position, r3.Scale(dtS, s.Velocity))

	momentum := r3.Vec{X: RollInertiaKgM2 * s.Rates.X, Y: PitchInertiaKgM2 * s.Rates.Y, Z: YawInertiaKgM2 * s.Rates.Z}
	torque = r3.Sub(torque, r3.Cross(s.Rates, momentum))
	s.Rates.X += dtS / RollInertiaKgM2 * torque.X
	s.Rates.Y += dtS / PitchInertiaKgM2 * torque.Y
	s.Rates.Z += dtS / YawInertiaKgM2 * torque.Z

	half := r3.Scale(dtS/2, s.Rates)
	turn := quat.Number{Real: 1, Imag: half.X, Jmag: half.Y, Kmag: half.Z}
	q := quat.Mul(s.Attitude, turn)
	s.Attitude = quat.Scale(1/math.Sqrt(q.Real*q.Real+q.Imag*q.Imag+q.Jmag*q.Jmag+q.Kmag*q.Kmag), q)
}
