package guide_test

import (
	"maps"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/msgs"
	"harrier/nodes/guide"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/worlds/helicopter"
)

const tick = 100 * time.Millisecond

// rig flies a helicopter on the guide's setpoints, and stands in for the other
// nodes. Each verdict comes half a second after its picture.
type rig struct {
	t     *testing.T
	graph *lockstep.Graph
	node  *ros.Node
	craft *helicopter.Helicopter
	wind  r3.Vec

	goal    msgs.Goal
	usable  func(at r3.Vec) bool
	battery func() float32
	silent  map[string]bool // topics

	ticks    int
	setpoint msgs.Twist
	status   msgs.SurveyStatus
	grid     msgs.OccupancyGrid
	photos   map[msgs.Time]msgs.Photo // nil keeps none
	verdicts int
}

func newRig(t *testing.T, params map[string]any) *rig {
	r := &rig{
		t: t, graph: lockstep.New(time.Unix(1_700_000_000, 0)), craft: helicopter.Hovering(r3.Vec{Z: 60}, 0),
		goal: msgs.Goal{SpeedMps: 15, AltitudeM: 60}, usable: func(r3.Vec) bool { return true },
		silent: map[string]bool{}, photos: map[msgs.Time]msgs.Photo{},
	}
	all := map[string]any{"field.width_m": 500.0, "field.length_m": 400.0, "odometry.twist": "world"}
	maps.Copy(all, params)
	r.must(r.graph.Start("world", ros.Options{}, r.build))
	r.must(r.graph.Start("guide", ros.Options{Params: all}, guide.New))
	t.Cleanup(func() { r.must(r.graph.Close()) })
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) build(n *ros.Node) error {
	r.node = n
	odometry := n.NewPublisher[msgs.Odometry]("odom", ros.Reliable)
	goals := n.NewPublisher[msgs.Goal]("goal", ros.Reliable)
	verdicts := n.NewPublisher[msgs.CameraQuality]("camera_quality", ros.Reliable)
	batteries := n.NewPublisher[msgs.BatteryState]("battery", ros.Reliable)
	n.Subscribe("setpoint", ros.Sensor, func(m *msgs.TwistStamped) { r.setpoint = m.Twist })
	n.Subscribe("survey_status", ros.Latched, func(m *msgs.SurveyStatus) { r.status = *m })
	n.Subscribe("coverage", ros.Latched, func(m *msgs.OccupancyGrid) {
		r.grid.Info, r.grid.Data = m.Info, append(r.grid.Data[:0], m.Data...)
	})
	n.Subscribe("photo", ros.Reliable, func(m *msgs.Photo) {
		if r.photos != nil {
			r.photos[m.Header.Stamp] = *m
		}
	})
	var (
		odom    msgs.Odometry
		verdict msgs.CameraQuality
		command helicopter.Command
	)
	n.Every(tick, func() {
		command = helicopter.Command{Velocity: r3.Vec(r.setpoint.Linear), YawRateRadps: r.setpoint.Angular.Z}
		r.craft.Step(tick, &command, r.wind)
		q := r.craft.Attitude
		odom.Header = msgs.NewHeader(n.Now(), "odom")
		odom.Pose.Pose = msgs.Pose{Position: msgs.Point(r.craft.Position), Orientation: msgs.Quaternion{W: q.Real, X: q.Imag, Y: q.Jmag, Z: q.Kmag}}
		odom.Twist.Twist.Linear = msgs.Vector3(r.craft.Velocity)
		if !r.silent["odom"] {
			odometry.Publish(&odom)
		}
		switch r.ticks++; r.ticks % 10 {
		case 1:
			verdict = msgs.CameraQuality{Header: msgs.NewHeader(n.Now(), "=camera"), Quality: 0.4, Usable: r.usable(r.craft.Position)}
			if !r.silent["goal"] {
				goals.Publish(&r.goal)
			}
			if r.battery != nil {
				batteries.Publish(&msgs.BatteryState{Percentage: r.battery(), Present: true})
			}
		case 6:
			if !r.silent["camera_quality"] {
				r.verdicts++
				verdicts.Publish(&verdict)
			}
		}
	})
	return nil
}

func (r *rig) flownS() float64 { return float64(r.ticks) * tick.Seconds() }

func (r *rig) speedMps() float64 {
	return r3.Norm(r3.Vec{X: r.craft.Velocity.X, Y: r.craft.Velocity.Y})
}

// flyTo flies until the survey has reached a phase, and returns the time since the start.
func (r *rig) flyTo(phase uint8) float64 {
	r.t.Helper()
	for limit := r.flownS() + 3600; r.status.Phase < phase; r.graph.Advance(tick) {
		if r.flownS() > limit {
			r.t.Fatalf("still %+v after an hour", r.status)
		}
	}
	return r.flownS()
}

func (r *rig) call(service string) (answer msgs.TriggerResponse) {
	r.t.Helper()
	client := r.node.NewClient[msgs.TriggerRequest, msgs.TriggerResponse]("guide/" + service)
	client.Call(&msgs.TriggerRequest{}, time.Second, func(resp *msgs.TriggerResponse, err error) {
		r.must(err)
		answer = *resp
	})
	r.graph.Advance(tick)
	return answer
}
