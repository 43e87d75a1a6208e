package vehicle_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/msgs"
	"harrier/ros"
	"harrier/worlds/stacks"
)

// adapterTests run in lockstep and, with the tag dds, over DDS.
var adapterTests = map[string]func(*testing.T, graph){
	"advice sends nothing":                      adviceSendsNothing,
	"PX4 mission speed":                         func(t *testing.T, g graph) { missionSpeed(t, g, "px4", "AUTO.MISSION") },
	"ArduPilot mission speed":                   func(t *testing.T, g graph) { missionSpeed(t, g, "ardupilot", "AUTO") },
	"a speed lost at a waypoint is sent again":  lostSpeedIsSentAgain,
	"a pilot who leaves the mission is let be":  missionLetsGo,
	"PX4 OFFBOARD":                              func(t *testing.T, g graph) { fullControl(t, g, "px4", "mavros_offboard", "OFFBOARD") },
	"ArduPilot GUIDED":                          func(t *testing.T, g graph) { fullControl(t, g, "ardupilot", "mavros_guided", "GUIDED") },
	"fixed lines keep their side overlap":       fixedLinesKeepTheirOverlap,
	"Nav2's limit is never lifted or raised":    nav2Limit,
	"Aerostack2 stops when Harrier is killed":   aerostack2Stops,
	"Twist is along the body's axes":            func(t *testing.T, g graph) { twist(t, g, "twist", false) },
	"TwistStamped is along the odometry's axes": func(t *testing.T, g graph) { twist(t, g, "twist_stamped", true) },
}

func TestAdaptersInLockstep(t *testing.T) {
	for name, test := range adapterTests {
		t.Run(name, func(t *testing.T) { test(t, newSimulated()) })
	}
}

func flyMAVROS(t *testing.T, g graph, autopilot, mode string, own params) (*rig, *stacks.MAVROS) {
	fcu := new(stacks.MAVROS)
	r := fly(t, g, fcu.Build, params{"autopilot": autopilot, "mode": mode}, own, ros.Remap{From: "odom", To: "mavros/local_position/odom"})
	t.Cleanup(func() {
		r.do(func() {
			if fcu.Err != nil {
				t.Error(fcu.Err)
			}
		})
	})
	return r, fcu
}

func adviceSendsNothing(t *testing.T, g graph) {
	r, fcu := flyMAVROS(t, g, "px4", "AUTO.MISSION", nil)
	r.says("advice only")
	r.stop()
	r.keeps(time.Second, "silence", func() bool { return len(fcu.Speeds) == 0 && fcu.Setpoints == 0 })
}

func missionSpeed(t *testing.T, g graph, autopilot, mode string) {
	r, fcu := flyMAVROS(t, g, autopilot, mode, params{"adapter": "mavros_mission", "limits.nominal_speed_mps": 6, "unattended_speed_mps": 9})
	r.do(func() { fcu.Drop = 2 })
	r.until("the goal's speed, after two lost commands", func() bool { return near(fcu.Velocity.X, 7) })
	r.do(func() { r.goalMps = 14 })
	r.until("the fastest speed that is safe to keep", func() bool { return near(fcu.Velocity.X, 9) })
	r.do(func() { r.goalMps = 0 })
	r.until("the slowest speed", func() bool { return near(fcu.Velocity.X, 2) })
	r.do(func() { fcu.Drop = 1 })
	r.stop()
	r.until("the nominal speed, after a lost command", func() bool { return near(fcu.Velocity.X, 6) })
	if !r.check(func() bool { return slices.Min(fcu.Speeds) == 2 && slices.Max(fcu.Speeds) == 9 && fcu.Setpoints == 0 }) {
		t.Errorf("speeds %v and %d setpoints", fcu.Speeds, fcu.Setpoints)
	}
}

func lostSpeedIsSentAgain(t *testing.T, g graph) {
	r, fcu := flyMAVROS(t, g, "px4", "AUTO.MISSION", params{"adapter": "mavros_mission"})
	r.until("the goal's speed", func() bool { return near(fcu.Velocity.X, 7) })
	r.do(fcu.Waypoint)
	r.until("the mission's speed", func() bool { return near(fcu.Velocity.X, stacks.MissionMps) })
	r.until("the goal's speed again", func() bool { return near(fcu.Velocity.X, 7) })
}

func missionLetsGo(t *testing.T, g graph) {
	r, fcu := flyMAVROS(t, g, "ardupilot", "AUTO", params{"adapter": "mavros_mission"})
	r.until("the goal's speed", func() bool { return near(fcu.Velocity.X, 7) && r.onSurvey })
	r.do(func() { fcu.Mode, fcu.Speeds = "LOITER", nil })
	r.says("select AUTO.MISSION or AUTO")
	r.do(func() { r.goalMps = 3 })
	r.keeps(time.Second, "silence", func() bool { return len(fcu.Speeds) == 0 })
	r.until("the learners are told", func() bool { return !r.onSurvey })
	r.do(func() { fcu.Mode = "AUTO" })
	r.until("the goal's speed, back in the mission", func() bool { return near(fcu.Velocity.X, 3) && len(fcu.Speeds) > 0 })
}

func fullControl(t *testing.T, g graph, autopilot, adapter, mode string) {
	r, fcu := flyMAVROS(t, g, autopilot, "LOITER", params{"adapter": adapter, "guard.floor_m": 25})
	r.do(func() { r.velocity, r.yawRate = msgs.Vector3{X: 3, Y: -4, Z: -1}, 0.2 })
	r.says("select " + mode)
	if !r.check(func() bool { return fcu.Setpoints > 0 == (autopilot == "px4") }) {
		t.Fatal("setpoints must flow before the switch on PX4, and only there")
	}
	r.do(func() { fcu.Mode = mode })
	following := func() bool { return r3.Norm(r3.Sub(fcu.Velocity, r3.Vec(r.velocity))) < 0.1 && fcu.Yaw > 0 }
	r.until("the setpoint is flown", following)

	r.do(func() { fcu.Mode = "LOITER" })
	r.says("control was taken away")
	r.do(func() { fcu.Mode, fcu.Setpoints = mode, 0 })
	r.keeps(2*time.Second, "silence, even back in the mode", func() bool { return fcu.Setpoints == 0 })
	r.call("resume")
	r.until("setpoints flow", func() bool { return fcu.Setpoints > 0 })
	r.do(func() { fcu.Mode = mode })
	r.until("the setpoint is flown again", following)
	r.kill()
	r.until("a hover", func() bool { return r3.Norm(fcu.Velocity) < 0.1 && len(fcu.Speeds) == 0 })
}

func fixedLinesKeepTheirOverlap(t *testing.T, g graph) {
	// Pictures from h are 2·tan(36.5°)·h wide, and lines 58 m apart need 58/0.7 m.
	lowestM := 58 / 0.7 / (2 * math.Tan(36.5*math.Pi/180))
	r, fcu := flyMAVROS(t, g, "ardupilot", "GUIDED", params{"adapter": "mavros_guided", "guard.floor_m": 25, "guard.line_spacing_m": 58})
	r.do(func() { r.velocity.Z = -2 })
	r.until("the lowest height", func() bool { return near(fcu.Position.Z, lowestM) })
	r.keeps(3*time.Second, "the side overlap", func() bool { return fcu.Position.Z > lowestM-0.15 })
}

func nav2Limit(t *testing.T, g graph) {
	nav2 := &stacks.Nav2{MaxSpeedMps: 6}
	r := fly(t, g, nav2.Build, nil, params{"adapter": "nav2", "nav2.max_speed_mps": 6, "odometry.origin_m": 40,
		"limits.nominal_speed_mps": 4, "unattended_speed_mps": 10})
	r.do(func() { r.goalMps = 0 })
	r.until("the slowest speed", func() bool { return near(nav2.Velocity.X, 2) && near(nav2.SpeedMps, 2) })
	r.do(func() { r.goalMps = 10 })
	r.until("Nav2's own maximum", func() bool { return near(nav2.Velocity.X, 6) })
	r.keeps(2*time.Second, "no more than that", func() bool { return nav2.SpeedMps <= 6 })
	r.stop()
	r.until("the nominal speed", func() bool { return near(nav2.Velocity.X, 4) })
}

func aerostack2Stops(t *testing.T, g graph) {
	as2 := &stacks.Aerostack2{Mode: msgs.ControlModeSpeed}
	r := fly(t, g, as2.Build, nil, params{"adapter": "aerostack2", "odometry.source": "pose_twist"},
		ros.Remap{From: "pose", To: "self_localization/pose"}, ros.Remap{From: "twist", To: "self_localization/twist"})
	r.do(func() { r.velocity, r.yawRate = msgs.Vector3{X: -3, Y: 2, Z: 1}, 0.2 })
	r.says("POSITION")
	r.keeps(time.Second, "silence in a mode that keeps a velocity", func() bool { return as2.References == 0 })
	r.do(func() { as2.Mode = msgs.ControlModePosition })
	r.until("the setpoint is flown", func() bool { return r3.Norm(r3.Sub(as2.Velocity, r3.Vec(r.velocity))) < 0.1 && as2.Yaw > 0 })
	r.kill()
	var killedAt r3.Vec
	r.do(func() { killedAt = as2.Position })
	r.until("a hover within 6 m", func() bool { return r3.Norm(as2.Velocity) < 0.1 && r3.Norm(r3.Sub(as2.Position, killedAt)) < 6 })
}

func twist(t *testing.T, g graph, adapter string, stamped bool) {
	base := &stacks.Controller{Stamped: stamped, Body: stacks.Body{Yaw: 2}}
	r := fly(t, g, base.Build, nil, params{"adapter": adapter})
	r.do(func() { r.velocity = msgs.Vector3{X: 3, Y: -4, Z: 1} })
	r.until("the setpoint is flown", func() bool { return r3.Norm(r3.Sub(base.Velocity, r3.Vec(r.velocity))) < 0.1 })
	r.call("pause")
	r.until("a hover", func() bool { return r3.Norm(base.Velocity) < 0.1 })
}
