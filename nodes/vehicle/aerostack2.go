package vehicle

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/msgs"
	"harrier/ros"
)

func init() { Adapters.Register("aerostack2", newAerostack2) }

const (
	// infoPeriodS allows for an info_freq well below Aerostack2's usual 10 Hz.
	infoPeriodS = 0.5
	// creepMps is the least limit, so that the aircraft can hold its last point against drift.
	creepMps = 0.1
)

// aerostack2 steers Aerostack2's motion controller. That keeps its last
// reference for ever, so no velocity is safe to give it. It is given a point
// instead, as far ahead as the guard has found room to stop in, with the
// velocity as the limit on each axis.
type aerostack2 struct {
	platform, controller reports
	params               *Params

	pose     *ros.Publisher[msgs.PoseStamped]
	twist    *ros.Publisher[msgs.TwistStamped]
	outPose  msgs.PoseStamped
	outTwist msgs.TwistStamped
}

func newAerostack2(n *ros.Node, p *Params) (Adapter, error) {
	a := &aerostack2{
		platform:   reports{node: n, periodS: infoPeriodS, silence: "waiting for Aerostack2 on topic platform/info"},
		controller: reports{node: n, periodS: infoPeriodS, silence: "waiting for Aerostack2 on topic controller/info"},
		params:     p,
		pose:       n.NewPublisher[msgs.PoseStamped]("motion_reference/pose", ros.Sensor),
		twist:      n.NewPublisher[msgs.TwistStamped]("motion_reference/twist", ros.Sensor),
	}
	n.Subscribe("platform/info", ros.Sensor, func(m *msgs.PlatformInfo) {
		a.platform.hear(unless(m.Connected && m.Armed && m.Offboard && m.Status.State == msgs.PlatformStatusFlying,
			"waiting for the platform to be armed, offboard and flying"))
	})
	n.Subscribe("controller/info", ros.Sensor, func(m *msgs.ControllerInfo) {
		mode := &m.InputControlMode
		a.controller.hear(unless(mode.ControlMode == msgs.ControlModePosition && mode.YawMode == msgs.ControlModeYawAngle,
			"waiting for the controller to be set to POSITION with YAW_ANGLE"))
	})
	return a, nil
}

func unless(ready bool, refusal string) string {
	if ready {
		return ""
	}
	return refusal
}

func (a *aerostack2) Refusal() string { return cmp.Or(a.platform.Refusal(), a.controller.Refusal()) }
func (*aerostack2) Standby()          {}

func (a *aerostack2) Steer(m Motion) {
	if !m.Trusted {
		return // the last point stands, and is safe to stop at
	}
	v, responseS := r3.Vec(m.Velocity), a.params.Guard.ResponseS
	ahead := func(speedMps float64) float64 {
		return responseS + math.Abs(speedMps)/(2*a.params.Limits.AccelerationMps2)
	}
	levelS := ahead(math.Hypot(v.X, v.Y))
	point := r3.Add(r3.Vec(m.From.Position), r3.Vec{X: v.X * levelS, Y: v.Y * levelS, Z: v.Z * ahead(v.Z)})
	sin, cos := math.Sincos((m.From.Yaw + m.YawRateRadps*responseS) / 2)
	limit := func(speedMps float64) float64 { return max(math.Abs(speedMps), creepMps) }

	header := msgs.NewHeader(a.platform.node.Now(), m.Frame)
	a.outTwist = msgs.TwistStamped{Header: header, Twist: msgs.Twist{Linear: msgs.Vector3{X: limit(v.X), Y: limit(v.Y), Z: limit(v.Z)}}}
	a.outPose = msgs.PoseStamped{Header: header, Pose: msgs.Pose{Position: msgs.Point(point), Orientation: msgs.Quaternion{Z: sin, W: cos}}}
	a.twist.Publish(&a.outTwist)
	a.pose.Publish(&a.outPose)
}

// Release leaves the last point, at which the aircraft stops.
func (*aerostack2) Release() {}
