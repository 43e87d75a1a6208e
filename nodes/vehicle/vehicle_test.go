package vehicle_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/msgs"
	"harrier/nodes/vehicle"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/worlds/stacks"
)

func cruise(t *testing.T, g graph, own params) (*rig, *stacks.Controller) {
	base := &stacks.Controller{Stamped: true}
	own["adapter"] = "twist_stamped"
	r := fly(t, g, base.Build, nil, own)
	r.velocity = msgs.Vector3{X: 14, Z: 0.5}
	r.until("the setpoint is flown", func() bool { return near(base.Velocity.X, 14) })
	return r, base
}

func TestAStaleInputHoldsTheAircraftAndIsNamed(t *testing.T) {
	for text, c := range map[string]struct {
		spoil   func(*rig)
		fastest float64
	}{
		"pictures are stale":  {func(r *rig) { r.noPictures = true }, 8},
		"goals are stale":     {func(r *rig) { r.noGoals = true }, 8},
		"setpoints are stale": {func(r *rig) { r.noSetting = true }, 0},
		"not a finite number": {func(r *rig) { r.velocity.Y, r.yawRate = math.NaN(), math.NaN() }, 0},
	} {
		t.Run(text, func(t *testing.T) {
			r, base := cruise(t, newSimulated(), params{})
			c.spoil(r)
			r.graph.wait(8 * time.Second)
			r.keeps(10*time.Second, "a hold", func() bool {
				return near(base.Velocity.X, c.fastest) && near(base.Velocity.Z, 0) && base.Yaw == 0 && strings.Contains(r.diagnosis, text)
			})
		})
	}
}

func TestThereIsNoDescentWithoutAFloor(t *testing.T) {
	r, base := cruise(t, newSimulated(), params{})
	r.velocity.Z = -2
	r.keeps(10*time.Second, "the height", func() bool { return base.Position.Z >= stacks.StartHeightM })
	r.says("guard.floor_m is not set")
}

func TestTheFenceStopsAGuideThatWouldCrossIt(t *testing.T) {
	r, base := cruise(t, newSimulated(), params{"field.width_m": 200, "field.length_m": 200})
	r.keeps(time.Minute, "the fence, 80 m outside the field", func() bool { return base.Position.X < 280 })
	if base.Position.X < 275 {
		t.Errorf("stopped at %.1f m", base.Position.X)
	}
}

func TestTakeOffIsLeftToThePilot(t *testing.T) {
	r, fcu := flyMAVROS(t, newSimulated(), "ardupilot", "GUIDED", params{"adapter": "mavros_guided", "guard.floor_m": 70})
	r.keeps(5*time.Second, "silence", func() bool { return fcu.Setpoints == 0 && !r.onSurvey })
	r.says("climb")
}

func TestTheWayToTheFieldIsNotPartOfTheSurvey(t *testing.T) {
	r, fcu := flyMAVROS(t, newSimulated(), "px4", "AUTO.MISSION", params{"field.width_m": 100, "field.length_m": 100})
	fcu.Position = r3.Vec{X: -50, Y: 50, Z: 60}
	r.keeps(time.Minute, "on the survey only over the field", func() bool {
		x := fcu.Position.X
		return r.onSurvey == (x > 0 && x < 100) || math.Abs(math.Abs(x-50)-50) < 4
	})
}

func TestASilentCapIsReported(t *testing.T) {
	r, fcu := flyMAVROS(t, newSimulated(), "px4", "AUTO.MISSION", params{"adapter": "mavros_mission", "unattended_speed_mps": 15})
	r.goalMps = 15
	r.says("accepts 15.0 m/s but flies at 12")
	if len(fcu.Speeds) > 15 {
		t.Errorf("%d commands", len(fcu.Speeds))
	}
}

func TestByDefaultAMissionIsNeverSpedPastNominal(t *testing.T) {
	r, fcu := flyMAVROS(t, newSimulated(), "px4", "AUTO.MISSION", params{"adapter": "mavros_mission"})
	r.goalMps = 15
	r.graph.wait(time.Minute)
	if !slices.Equal(fcu.Speeds, []float32{8}) {
		t.Errorf("speeds %v", fcu.Speeds)
	}
}

func TestNoCommandIsSentWhileOneIsPending(t *testing.T) {
	// MAVROS waits 5 s for an acknowledgement, and throws at a second command meanwhile.
	g := newSimulated()
	var requests []time.Time
	g.Fault = func(m *lockstep.Message) (time.Duration, bool) {
		switch {
		case m.Topic != "/mavros/cmd/command":
		case m.To == "/vehicle":
			return 5 * time.Second, false
		default:
			requests = append(requests, m.Time)
		}
		return 0, false
	}
	r, _ := flyMAVROS(t, g, "px4", "AUTO.MISSION", params{"adapter": "mavros_mission"})
	for i := range 20 {
		r.goalMps = float32(3 + i%4)
		g.wait(time.Second)
	}
	r.call("pause")
	g.wait(20 * time.Second)
	for i := 1; i < len(requests); i++ {
		if gap := requests[i].Sub(requests[i-1]); gap < 5*time.Second {
			t.Errorf("commands %v apart", gap)
		}
	}
	if len(requests) < 4 {
		t.Errorf("%d commands", len(requests))
	}
}

func TestNEDCommandsPointNorthEastAndDown(t *testing.T) {
	g := newSimulated()
	var sent msgs.TwistStamped
	g.Fault = func(m *lockstep.Message) (time.Duration, bool) {
		if m.Topic == "/cmd_vel" {
			must(t, sent.DecodeCDR(m.Data))
		}
		return 0, m.Topic == "/cmd_vel"
	}
	r := fly(t, g, (&stacks.Controller{Stamped: true}).Build, nil, params{"adapter": "twist_stamped", "cmd_vel.frame": "ned"})
	r.velocity, r.yawRate = msgs.Vector3{X: 1, Y: 2, Z: 3}, 9
	g.wait(5 * time.Second)
	if want := (msgs.Twist{Linear: msgs.Vector3{X: 2, Y: 1, Z: -3}, Angular: msgs.Vector3{Z: -1.5}}); sent.Twist != want {
		t.Errorf("got %+v", sent.Twist)
	}
}

func TestBadParametersAreNamed(t *testing.T) {
	for text, p := range map[string]params{
		"choose one of advice, aerostack2": {"adapter": "mavros"},
		"needs nav2.max_speed_mps":         {"adapter": "nav2"},
		"guard.floor_m":                    {"guard.floor_m": 200},
	} {
		if err := newSimulated().Start("vehicle", ros.Options{Params: p}, vehicle.New); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%v: got %v", p, err)
		}
	}
}

func TestAWaveringGoalCostsFewCommandsAndASmallRiseIsStillSent(t *testing.T) {
	r, fcu := flyMAVROS(t, newSimulated(), "px4", "AUTO.MISSION", params{"adapter": "mavros_mission"})
	for i := range 100 {
		r.goalMps = 5.9 + 0.25*float32(i%2)
		r.graph.wait(200 * time.Millisecond)
	}
	if r.graph.wait(5 * time.Second); len(fcu.Speeds) > 12 || fcu.Speeds[len(fcu.Speeds)-1] != 6 {
		t.Errorf("speeds %v", fcu.Speeds)
	}
}
