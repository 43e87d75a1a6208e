package stacks

import (
	"errors"
	"fmt"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/msgs"
	"harrier/ros"
)

const (
	// MissionMps is the mission's own speed.
	MissionMps = 5
	// CapMps is the speed at which PX4 caps, and says nothing.
	CapMps = 12

	doChangeSpeed            = 178
	accepted, denied, failed = 0, 2, 4 // MAV_RESULT
)

// Pilot is what the stand-in's pilot sets, with ros2 param set or directly.
type Pilot struct {
	Autopilot string `param:"autopilot" default:"px4" choices:"px4,ardupilot" readonly:"true" doc:"Whose quirks to show."`
	Mode      string `param:"mode" default:"POSCTL" doc:"Flight mode. AUTO.MISSION and AUTO fly east for ever; OFFBOARD and GUIDED follow setpoints; others hover."`
	Armed     bool   `param:"armed" default:"true" doc:"Whether the motors are armed."`
}

// MAVROS stands in for MAVROS 2.12 in front of PX4 or ArduPilot.
type MAVROS struct {
	Body
	Pilot
	// Drop is the number of coming commands that the link is to lose.
	Drop int
	// Speeds lists each speed asked for, and Setpoints counts the setpoints.
	Speeds    []float32
	Setpoints int
	// Err is set by anything that Harrier must never do.
	Err error

	node      *ros.Node
	flownMode string
	cruiseMps float64 // the mission's speed, as last set
	legMps    float64 // the one being flown to
	setpoint  velocity
}

// Build builds its node.
func (c *MAVROS) Build(n *ros.Node) error {
	c.node = n
	if err := n.Declare(&c.Pilot, nil); err != nil {
		return err
	}
	n.Serve("mavros/cmd/command", c.command)
	n.Subscribe("mavros/setpoint_raw/local", ros.Sensor, c.target)
	state := n.NewPublisher[msgs.State]("mavros/state", ros.Latched)
	n.Every(time.Second, func() {
		state.Publish(&msgs.State{Header: msgs.NewHeader(n.Now(), ""), Connected: true, Armed: c.Armed, Mode: c.Mode})
	})
	c.fly(n, c.control, n.NewPublisher[msgs.Odometry]("mavros/local_position/odom", ros.Sensor).Publish)
	return nil
}

// Waypoint passes a waypoint at which the mission's own speed comes back.
func (c *MAVROS) Waypoint() { c.cruiseMps = MissionMps }

func (c *MAVROS) px4() bool { return c.Autopilot == "px4" }

func (c *MAVROS) command(req *msgs.CommandLongRequest, resp *msgs.CommandLongResponse) {
	if req.Command != doChangeSpeed || req.Param1 != 1 || req.Broadcast {
		c.Err = fmt.Errorf("a command other than a ground speed: %+v", *req)
	}
	c.Speeds = append(c.Speeds, req.Param2)
	c.node.Log().Info("DO_CHANGE_SPEED", "speed_mps", req.Param2, "mode", c.Mode)
	switch speedMps := float64(req.Param2); {
	case c.Drop > 0:
		c.Drop--
		resp.Result = failed
	case c.px4() && speedMps > 0:
		c.cruiseMps = min(speedMps, CapMps)
	case c.px4():
		c.cruiseMps = MissionMps
	case speedMps > 0:
		c.cruiseMps = speedMps
	default:
		resp.Result = denied
	}
	resp.Success = resp.Result == accepted
}

func (c *MAVROS) target(m *msgs.PositionTarget) {
	const velocityAxes = msgs.PositionTargetIgnoreVx | msgs.PositionTargetIgnoreVy | msgs.PositionTargetIgnoreVz
	const positionAxes = msgs.PositionTargetIgnorePx | msgs.PositionTargetIgnorePy | msgs.PositionTargetIgnorePz
	if m.CoordinateFrame != msgs.PositionTargetFrameLocalNed || m.TypeMask&(velocityAxes|positionAxes) != positionAxes {
		c.Err = errors.New("a setpoint that is not a velocity on all three local axes")
	}
	c.Setpoints++
	c.setpoint = velocity{r3.Vec(m.Velocity), float64(m.YawRate), c.node.Now()}
}

func (c *MAVROS) control() (r3.Vec, float64) {
	now := c.node.Now()
	if c.Mode == "OFFBOARD" && now.Sub(c.setpoint.heardAt) > time.Second {
		c.Mode = "POSCTL" // the switch is refused, or the failsafe acts
	}
	if c.Mode != c.flownMode {
		c.flownMode, c.cruiseMps, c.legMps = c.Mode, MissionMps, MissionMps
	}
	switch c.Mode {
	case "AUTO.MISSION":
		return r3.Vec{X: c.cruiseMps}, 0
	case "AUTO":
		if r3.Norm(r3.Sub(c.Velocity, r3.Vec{X: c.legMps})) < 0.01 {
			c.legMps = c.cruiseMps // only after the present acceleration
		}
		return r3.Vec{X: c.legMps}, 0
	case "OFFBOARD", "GUIDED":
		return c.setpoint.within(now, 3*time.Second)
	}
	return r3.Vec{}, 0
}
