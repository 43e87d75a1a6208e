package stacks

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/msgs"
	"harrier/ros"
)

// Aerostack2 stands in for its state estimator, platform and PID speed
// controller with a gain of 1. The controller keeps its last reference for
// ever, and drops one in a frame that it does not know.
type Aerostack2 struct {
	Body
	// Mode is the controller's input mode, such as msgs.ControlModePosition.
	Mode int8
	// References counts the messages on motion_reference/.
	References int

	pose  *msgs.Pose
	twist r3.Vec // a velocity in SPEED mode, and the limit on each axis in POSITION
}

// Build builds its node.
func (c *Aerostack2) Build(n *ros.Node) error {
	const earth = "earth"
	n.Subscribe("motion_reference/pose", ros.Sensor, func(m *msgs.PoseStamped) {
		if c.References++; m.Header.FrameID == earth {
			c.pose = new(m.Pose)
		}
	})
	n.Subscribe("motion_reference/twist", ros.Sensor, func(m *msgs.TwistStamped) {
		if c.References++; m.Header.FrameID == earth {
			c.twist = r3.Vec(m.Twist.Linear)
		}
	})
	pose := n.NewPublisher[msgs.PoseStamped]("self_localization/pose", ros.Sensor)
	twist := n.NewPublisher[msgs.TwistStamped]("self_localization/twist", ros.Sensor)
	platform := n.NewPublisher[msgs.PlatformInfo]("platform/info", ros.Reliable)
	controller := n.NewPublisher[msgs.ControllerInfo]("controller/info", ros.Reliable)
	c.fly(n, c.control, func(m *msgs.Odometry) {
		pose.Publish(&msgs.PoseStamped{Header: msgs.NewHeader(n.Now(), earth), Pose: m.Pose.Pose})
		twist.Publish(&msgs.TwistStamped{Header: msgs.NewHeader(n.Now(), m.ChildFrameID), Twist: m.Twist.Twist})
		platform.Publish(&msgs.PlatformInfo{Connected: true, Armed: true, Offboard: true, Status: msgs.PlatformStatus{State: msgs.PlatformStatusFlying}})
		controller.Publish(&msgs.ControllerInfo{InputControlMode: msgs.ControlMode{ControlMode: c.Mode, YawMode: msgs.ControlModeYawAngle}})
	})
	return nil
}

func (c *Aerostack2) control() (r3.Vec, float64) {
	switch {
	case c.Mode == msgs.ControlModeSpeed:
		return c.twist, 0
	case c.Mode != msgs.ControlModePosition || c.pose == nil:
		return r3.Vec{}, 0
	}
	within := func(x, limit float64) float64 { return min(max(x, -limit), limit) }
	gap, o := r3.Sub(r3.Vec(c.pose.Position), c.Position), c.pose.Orientation
	return r3.Vec{X: within(gap.X, c.twist.X), Y: within(gap.Y, c.twist.Y), Z: within(gap.Z, c.twist.Z)},
		math.Remainder(2*math.Atan2(o.Z, o.W)-c.Yaw, 2*math.Pi)
}
