package vehicle

import (
	"slices"
	"strings"

	"harrier/msgs"
	"harrier/ros"
)

func init() {
	Adapters.Register("mavros_offboard", func(n *ros.Node, _ *Params) (Adapter, error) { return newMAVROS(n, "OFFBOARD", true), nil })
	Adapters.Register("mavros_guided", func(n *ros.Node, _ *Params) (Adapter, error) { return newMAVROS(n, "GUIDED", false), nil })
}

// watchMAVROS accepts commands while the autopilot is armed and in one of the
// modes. MAVROS publishes its state at each heartbeat, once a second.
func watchMAVROS(n *ros.Node, modes ...string) *reports {
	r := &reports{node: n, periodS: 1, silence: "waiting for the autopilot on topic mavros/state"}
	wrongMode := "waiting for the pilot to select " + strings.Join(modes, " or ")
	n.Subscribe("mavros/state", ros.Reliable, func(m *msgs.State) {
		switch {
		case !m.Connected:
			r.hear("MAVROS is not connected to the autopilot")
		case !m.Armed:
			r.hear("waiting for the pilot to arm")
		case !slices.Contains(modes, m.Mode):
			r.hear(wrongMode)
		default:
			r.hear("")
		}
	})
	return r
}

// mavros steers PX4 in OFFBOARD or ArduPilot in GUIDED. Both stop by
// themselves when the setpoints do.
type mavros struct {
	*reports
	// primed is for PX4, which enters OFFBOARD only while setpoints flow.
	// ArduPilot would abandon a take-off for them.
	primed   bool
	setpoint *ros.Publisher[msgs.PositionTarget]
	out      msgs.PositionTarget
}

func newMAVROS(n *ros.Node, mode string, primed bool) *mavros {
	const velocityAndYawRate = msgs.PositionTargetIgnorePx | msgs.PositionTargetIgnorePy | msgs.PositionTargetIgnorePz |
		msgs.PositionTargetIgnoreAfx | msgs.PositionTargetIgnoreAfy | msgs.PositionTargetIgnoreAfz | msgs.PositionTargetIgnoreYaw
	return &mavros{
		reports: watchMAVROS(n, mode), primed: primed,
		// Unlike setpoint_velocity, this topic has no parameter that changes its axes.
		setpoint: n.NewPublisher[msgs.PositionTarget]("mavros/setpoint_raw/local", ros.Reliable),
		// The frame names what MAVROS sends on. It takes east-north-up, and converts.
		out: msgs.PositionTarget{CoordinateFrame: msgs.PositionTargetFrameLocalNed, TypeMask: velocityAndYawRate},
	}
}

func (a *mavros) Steer(m Motion) {
	a.out.Header = msgs.NewHeader(a.node.Now(), m.Frame)
	a.out.Velocity, a.out.YawRate = msgs.Vector3(m.Velocity), float32(m.YawRateRadps)
	a.setpoint.Publish(&a.out)
}

func (a *mavros) Standby() {
	if a.primed {
		a.Steer(Motion{})
	}
}

func (a *mavros) Release() {
	if a.Refusal() == "" {
		a.Steer(Motion{})
	}
}
