package vehicle

import (
	"math"

	"harrier/msgs"
	"harrier/ros"
)

func init() {
	Adapters.Register("twist", func(n *ros.Node, p *Params) (Adapter, error) {
		cmdVel := n.NewPublisher[msgs.Twist]("cmd_vel", ros.Reliable)
		t := newTwist(p, "body")
		t.publish = func() { cmdVel.Publish(&t.out.Twist) }
		return t, nil
	})
	Adapters.Register("twist_stamped", func(n *ros.Node, p *Params) (Adapter, error) {
		cmdVel := n.NewPublisher[msgs.TwistStamped]("cmd_vel", ros.Reliable)
		t := newTwist(p, "enu")
		t.publish = func() {
			t.out.Header.Stamp = msgs.NewTime(n.Now())
			cmdVel.Publish(&t.out)
		}
		return t, nil
	})
}

// twist publishes velocities for a controller that stops when they do.
type twist struct {
	axes    string
	out     msgs.TwistStamped
	publish func()
}

func newTwist(p *Params, usualAxes string) *twist {
	if p.CmdVelFrame == "auto" {
		return &twist{axes: usualAxes}
	}
	return &twist{axes: p.CmdVelFrame}
}

func (*twist) Refusal() string { return "" }
func (*twist) Standby()        {}

func (t *twist) Steer(m Motion) {
	v, yawRate, frame := msgs.Vector3(m.Velocity), m.YawRateRadps, m.Frame
	switch t.axes {
	case "ned":
		v, yawRate = msgs.Vector3{X: v.Y, Y: v.X, Z: -v.Z}, -yawRate
	case "body":
		sin, cos := math.Sincos(m.From.Yaw)
		v.X, v.Y, frame = cos*v.X+sin*v.Y, cos*v.Y-sin*v.X, "base_link"
	}
	t.out.Header.FrameID, t.out.Twist = frame, msgs.Twist{Linear: v, Angular: msgs.Vector3{Z: yawRate}}
	t.publish()
}

func (t *twist) Release() {
	t.out.Twist = msgs.Twist{}
	t.publish()
}
