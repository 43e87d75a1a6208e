package aircraft

import (
	"math"

	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"

	"harrier/algo/flight"
	"harrier/msgs"
)

// Nothing that Harrier flies is faster or farther from its origin, which may
// be that of a UTM zone.
const (
	fastestMps = 100
	farthestM  = 2e7
)

// decode returns the state in east-north-up, and the cosine of the aircraft's
// tilt. It reports false for numbers that no aircraft could have.
func (p *OdometryParams) decode(pose *msgs.Pose, linear msgs.Vector3) (s flight.State, upright float64, ok bool) {
	o := pose.Orientation
	q := quat.Number{Real: o.W, Imag: o.X, Jmag: o.Y, Kmag: o.Z}
	if q == (quat.Number{}) {
		q.Real = 1 // left unset
	}
	norm := quat.Abs(q)
	attitude := r3.Rotation(quat.Scale(1/norm, q))
	position, velocity, nose := r3.Vec(pose.Position), r3.Vec(linear), attitude.Rotate(r3.Vec{X: 1})
	if p.Twist == "body" {
		velocity = attitude.Rotate(velocity)
	}
	if p.Frame == "ned" {
		position, velocity, nose = fromNED(position), fromNED(velocity), fromNED(nose)
	}
	s = flight.State{Position: flight.Vec(position), Velocity: flight.Vec(velocity), Yaw: math.Atan2(nose.Y, nose.X)}
	ok = math.Abs(norm-1) < 0.1 && r3.Norm(position) < farthestM && r3.Norm(velocity) < fastestMps
	return s, attitude.Rotate(r3.Vec{Z: 1}).Z, ok
}

func fromNED(v r3.Vec) r3.Vec { return r3.Vec{X: v.Y, Y: v.X, Z: -v.Z} }
