package helicopter

import (
	"math"

	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"
)

// State is the motion of the airframe's centre of mass.
type State struct {
	Position, Velocity r3.Vec      // in the world frame
	Attitude           quat.Number // turns body vectors into world vectors
	Rates              r3.Vec      // angular velocity in the body frame, rad/s
}

// Yaw is the nose's direction, anticlockwise from east.
func (s *State) Yaw() float64 {
	nose := s.axes().forward
	return math.Atan2(nose.Y, nose.X)
}

// BodyVelocity is the velocity in the body frame, as ROS odometry gives it.
func (s *State) BodyVelocity() r3.Vec { return s.axes().fromWorld(s.Velocity) }

// axes are the body's axes in the world frame: a rotation matrix that,
// unlike gonum's, needs no allocation.
type axes struct{ forward, left, up r3.Vec }

func (s *State) axes() axes {
	w, x, y, z := s.Attitude.Real, s.Attitude.Imag, s.Attitude.Jmag, s.Attitude.Kmag
	return axes{
		r3.Vec{X: 1 - 2*(y*y+z*z), Y: 2 * (x*y + w*z), Z: 2 * (x*z - w*y)},
		r3.Vec{X: 2 * (x*y - w*z), Y: 1 - 2*(x*x+z*z), Z: 2 * (y*z + w*x)},
		r3.Vec{X: 2 * (x*z + w*y), Y: 2 * (y*z - w*x), Z: 1 - 2*(x*x+y*y)},
	}
}

func (a axes) fromWorld(v r3.Vec) r3.Vec {
	return r3.Vec{X: r3.Dot(a.forward, v), Y: r3.Dot(a.left, v), Z: r3.Dot(a.up, v)}
}

func (a axes) toWorld(v r3.Vec) r3.Vec {
	return r3.Add(r3.Add(r3.Scale(v.X, a.forward), r3.Scale(v.Y, a.left)), r3.Scale(v.Z, a.up))
}
