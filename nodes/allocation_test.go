package nodes_test

import (
	"math"
	"testing"
	"time"

	"harrier/msgs"
	"harrier/nodes"
	"harrier/ros"
	"harrier/ros/lockstep"
)

// cruise publishes 50 Hz odometry and setpoints, and 5 Hz verdicts in a haze that comes and goes.
func cruise(n *ros.Node) error {
	odom := n.NewPublisher[msgs.Odometry]("odom", ros.Sensor)
	setpoints := n.NewPublisher[msgs.TwistStamped]("setpoint", ros.Reliable)
	verdicts := n.NewPublisher[msgs.CameraQuality]("camera_quality", ros.Reliable)
	state, setpoint := new(msgs.Odometry), new(msgs.TwistStamped)
	state.Pose.Pose.Position.Z, state.Twist.Twist.Linear.X, setpoint.Twist.Linear.X = 60, 10, 10
	n.Every(20*time.Millisecond, func() {
		state.Header = msgs.NewHeader(n.Now(), "odom")
		state.Pose.Pose.Position.X += 0.2
		odom.Publish(state)
		setpoints.Publish(setpoint)
	})
	verdict := &msgs.CameraQuality{Quality: 0.98, Usable: true, Transmission: 0.5, Noise: 0.04, Contrast: 0.1,
		VisibilityDoubt: 0.1, Airlight: 0.6, ExposureS: 0.001, SoftnessPx: 0.7, Clutter: 0.5, ShakeRadps: 0.03}
	n.Every(200*time.Millisecond, func() {
		wave := float32(math.Sin(state.Pose.Pose.Position.X / 20))
		verdict.Header, verdict.VisibilityM, verdict.VisibilityTrend = state.Header, 250+100*wave, wave/20
		verdicts.Publish(verdict)
	})
	return nil
}

func TestTheControlStepAllocatesNothing(t *testing.T) {
	g := lockstep.New(time.Unix(1_700_000_000, 0))
	defer g.Close()
	heard := map[string]int{}
	g.Tap(func(m *lockstep.Message) { heard[m.Topic]++ })
	options := ros.Options{Known: nodes.Parameters(), Params: map[string]any{"adapter": "twist_stamped", "camera.period_s": 0.2, "guard.floor_m": 20}}
	err := g.Start("aircraft", ros.Options{}, cruise)
	for _, name := range []string{"value", "planner", "vehicle"} {
		if node, _ := nodes.Find(name); err == nil {
			err = g.Start(name, options, node.New)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	// Learning is not on the control path: the next lesson is left under way.
	g.Advance(30 * time.Second)
	g.WorkTime = time.Hour
	g.Advance(10 * time.Second)
	for testing.AllocsPerRun(1, func() { time.Sleep(50 * time.Millisecond) }) > 0 {
		t.Log("the lesson is still being studied")
	}

	clear(heard)
	// The runtime itself allocates now and then.
	fly := func() { g.Advance(10 * time.Second) }
	count := min(testing.AllocsPerRun(1, fly), testing.AllocsPerRun(1, fly))
	if count != 0 || heard["/value"] != 200 || heard["/goal"] != 200 || heard["/cmd_vel"] < 2000 {
		t.Errorf("%v allocations in ten seconds, with messages %v", count, heard)
	}
}
