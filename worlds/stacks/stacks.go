// Package stacks holds stand-ins for the autonomy stacks that the vehicle node
// commands. Each has the topics of the real one, and the quirks that its source
// shows, round a point mass that starts in the air.
package stacks

import (
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/msgs"
	"harrier/ros"
)

const (
	tick             = 50 * time.Millisecond
	accelerationMps2 = 4
	// StartHeightM is the height at which each stand-in starts.
	StartHeightM = 60
)

// Body is the aircraft, in the east-north-up frame.
type Body struct {
	Position, Velocity r3.Vec
	Yaw                float64
}

// fly moves the body each tick towards the velocity and yaw rate that control
// gives, and then calls report.
func (b *Body) fly(n *ros.Node, control func() (r3.Vec, float64), report func(*msgs.Odometry)) {
	b.Position.Z = StartHeightM
	last := n.Now()
	n.Every(tick, func() {
		now := n.Now()
		stepS := now.Sub(last).Seconds()
		last = now
		want, yawRate := control()
		change := r3.Sub(want, b.Velocity)
		if size := r3.Norm(change); size > accelerationMps2*stepS {
			change = r3.Scale(accelerationMps2*stepS/size, change)
		}
		b.Velocity = r3.Add(b.Velocity, change)
		b.Position = r3.Add(b.Position, r3.Scale(stepS, b.Velocity))
		b.Yaw += yawRate * stepS

		m := msgs.Odometry{Header: msgs.NewHeader(now, "map"), ChildFrameID: "base_link"}
		m.Pose.Pose.Position = msgs.Point(b.Position)
		m.Pose.Pose.Orientation.Z, m.Pose.Pose.Orientation.W = math.Sincos(b.Yaw / 2)
		m.Twist.Twist.Linear = msgs.Vector3(turned(b.Velocity, -b.Yaw))
		report(&m)
	})
}

func turned(v r3.Vec, yaw float64) r3.Vec { return r3.Rotate(v, yaw, r3.Vec{Z: 1}) }

// velocity is a command that lapses.
type velocity struct {
	linear  r3.Vec
	yawRate float64
	heardAt time.Time
}

func (v *velocity) within(now time.Time, timeout time.Duration) (r3.Vec, float64) {
	if now.Sub(v.heardAt) > timeout {
		return r3.Vec{}, 0
	}
	return v.linear, v.yawRate
}
