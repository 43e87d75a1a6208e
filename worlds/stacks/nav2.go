package stacks

import (
	"gonum.org/v1/gonum/spatial/r3"

	"harrier/msgs"
	"harrier/ros"
)

// Nav2 stands in for Nav2's controller on an endless path to the east. Its
// odometry is planar. A limit of 0 is no limit, and one in m/s replaces the
// maximum, even with a greater one.
type Nav2 struct {
	Body
	MaxSpeedMps float64
	// SpeedMps is the limit in force.
	SpeedMps float64
}

// Build builds its node.
func (c *Nav2) Build(n *ros.Node) error {
	c.SpeedMps = c.MaxSpeedMps
	n.Subscribe("speed_limit", ros.Reliable, func(m *msgs.SpeedLimit) {
		switch {
		case m.SpeedLimit == 0:
			c.SpeedMps = c.MaxSpeedMps
		case m.Percentage:
			c.SpeedMps = c.MaxSpeedMps * m.SpeedLimit / 100
		default:
			c.SpeedMps = m.SpeedLimit
		}
	})
	odom := n.NewPublisher[msgs.Odometry]("odom", ros.Reliable)
	c.fly(n, func() (r3.Vec, float64) { return r3.Vec{X: c.SpeedMps}, 0 }, func(m *msgs.Odometry) {
		m.Pose.Pose.Position.Z = 0
		odom.Publish(m)
	})
	return nil
}
