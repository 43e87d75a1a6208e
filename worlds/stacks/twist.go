package stacks

import (
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/msgs"
	"harrier/ros"
)

// Controller stands in for a velocity controller on cmd_vel, which stops half
// a second after its last command.
type Controller struct {
	Body
	// Stamped chooses TwistStamped, whose frame_id says whether it is along the
	// body's axes. A plain Twist always is.
	Stamped bool
	command velocity
}

// Build builds its node.
func (c *Controller) Build(n *ros.Node) error {
	follow := func(m *msgs.Twist, frame string) {
		c.command = velocity{r3.Vec(m.Linear), m.Angular.Z, n.Now()}
		if frame == "base_link" {
			c.command.linear = turned(c.command.linear, c.Yaw)
		}
	}
	if c.Stamped {
		n.Subscribe("cmd_vel", ros.Reliable, func(m *msgs.TwistStamped) { follow(&m.Twist, m.Header.FrameID) })
	} else {
		n.Subscribe("cmd_vel", ros.Reliable, func(m *msgs.Twist) { follow(m, "base_link") })
	}
	odom := n.NewPublisher[msgs.Odometry]("odom", ros.Sensor)
	c.fly(n, func() (r3.Vec, float64) { return c.command.within(n.Now(), time.Second/2) }, odom.Publish)
	return nil
}
