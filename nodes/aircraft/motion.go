package aircraft

import (
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/algo/flight"
)

const (
	// jumpM is more than an estimator corrects its position by in one ordinary step.
	jumpM = 3
	// hardestMps2 bounds how far the velocity can have strayed between two messages.
	hardestMps2 = 10
	// stillMps is a speed at which even a float32 position has to change.
	stillMps = 0.02
)

// motion checks that positions and velocities tell the same story.
type motion struct {
	last    flight.State
	movedAt time.Time
	// slip is the movement that the velocity does not explain, over about the last second.
	slip r3.Vec
}

// check takes the next state, which is later than the last, and returns what
// is wrong with it, or "".
func (m *motion) check(s flight.State, patienceS float64) string {
	last := m.last
	m.last = s
	speed := r3.Norm(r3.Vec(s.Velocity))
	if s.Position != last.Position || speed < stillMps || last.Time.IsZero() {
		m.movedAt = s.Time
	}
	if last.Time.IsZero() {
		return ""
	}
	stepS := s.Time.Sub(last.Time).Seconds()
	if s.Position == last.Position && s.Time.Sub(m.movedAt).Seconds() > patienceS {
		return "odometry is stuck: its position does not change although it reports a velocity"
	}
	missed := unexplained(last, s)
	m.slip = r3.Add(r3.Scale(math.Exp(-stepS), m.slip), missed)
	allowedM := jumpM + hardestMps2*stepS*stepS/4
	switch {
	case r3.Norm(missed) > allowedM:
		m.slip = r3.Vec{}
		return "odometry's position has jumped"
	case stepS > patienceS:
		m.slip = r3.Vec{}
	case r3.Norm(m.slip) > allowedM+speed/4:
		return "odometry's velocity does not match its positions: check odometry.twist and odometry.frame"
	}
	return ""
}

// unexplained is the movement from a to b less what their velocities account for.
func unexplained(a, b flight.State) r3.Vec {
	expected := r3.Scale(b.Time.Sub(a.Time).Seconds(), r3.Vec(between(a.Velocity, b.Velocity, 0.5)))
	return r3.Sub(r3.Sub(r3.Vec(b.Position), r3.Vec(a.Position)), expected)
}
