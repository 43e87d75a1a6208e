package value

import (
	"math"
	"testing"
	"time"

	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
)

// rig flies an aircraft past a value node.
type rig struct {
	t     testing.TB
	graph *lockstep.Graph
	own   *ros.Node
	node  *node

	odom          *ros.Publisher[msgs.Odometry]
	quality       *ros.Publisher[msgs.CameraQuality]
	detector      *ros.Publisher[msgs.Float32]
	probabilities *ros.Publisher[msgs.Float32MultiArray]
	status        *ros.Publisher[msgs.SurveyStatus]

	x, y, course                 float64
	speedMps, heightM, turnRadps float64

	values    int
	last      msgs.Value
	diagnosis string
}

func newRig(t testing.TB, params map[string]any) *rig {
	r := &rig{t: t, graph: lockstep.New(time.Unix(1e9, 0)), speedMps: 15, heightM: 60}
	r.must(r.graph.Start("rig", ros.Options{}, func(n *ros.Node) error {
		r.own = n
		r.odom = n.NewPublisher[msgs.Odometry]("odom", ros.Sensor)
		r.quality = n.NewPublisher[msgs.CameraQuality]("camera_quality", ros.Sensor)
		r.detector = n.NewPublisher[msgs.Float32]("detector/quality", ros.Sensor)
		r.probabilities = n.NewPublisher[msgs.Float32MultiArray]("detector/probabilities", ros.Sensor)
		r.status = n.NewPublisher[msgs.SurveyStatus]("survey_status", ros.Sensor)
		n.Subscribe("value", ros.Reliable, func(m *msgs.Value) { r.values, r.last = r.values+1, *m })
		n.Subscribe("/diagnostics", ros.Sensor, func(m *msgs.DiagnosticArray) {
			if s := m.Status[0]; s.Name == "/value" || s.Name == "value" {
				r.diagnosis = s.Message
			}
		})
		return nil
	}))
	r.must(r.graph.Start("value", ros.Options{Params: params}, func(n *ros.Node) error {
		r.node = &node{ros: n}
		return r.node.start()
	}))
	t.Cleanup(func() { r.must(r.graph.Close()) })
	r.fly(3, func() {})
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// fly calls each after every second of flight.
func (r *rig) fly(seconds int, each func()) {
	const stepS = 0.25
	for range seconds {
		for range 4 {
			r.graph.Advance(time.Second / 4)
			r.course += r.turnRadps * stepS
			r.x += r.speedMps * stepS * math.Cos(r.course)
			r.y += r.speedMps * stepS * math.Sin(r.course)
			m := msgs.Odometry{Header: r.header()}
			m.Pose.Pose.Position = msgs.Point{X: r.x, Y: r.y, Z: r.heightM}
			m.Pose.Pose.Orientation = msgs.Quaternion{Z: math.Sin(r.course / 2), W: math.Cos(r.course / 2)}
			m.Twist.Twist.Linear.X = r.speedMps
			r.odom.Publish(&m)
		}
		each()
		r.graph.Advance(0)
	}
}

func (r *rig) header() msgs.Header { return msgs.NewHeader(r.graph.Now(), "map") }

// picture returns a function that publishes a verdict.
func (r *rig) picture(quality float32) func() {
	return func() {
		r.quality.Publish(&msgs.CameraQuality{Header: r.header(), Quality: quality, Usable: quality > 0.5, Noise: 0.02, Contrast: 0.2})
	}
}

// showers alternates good and useless pictures every 100 s.
func (r *rig) showers(times int) {
	for range times {
		r.fly(100, r.picture(1))
		r.fly(100, r.picture(0.1))
	}
}

func (r *rig) learned() int { return len(r.node.learner.Model().Steps) }

func (r *rig) set(values map[string]any) (err error) {
	r.own.SetParametersOf("value", values, func(e error) { err = e })
	r.graph.Advance(0)
	return err
}

func (r *rig) near(name string, got float32, want, tolerance float64) {
	r.t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		r.t.Errorf("%s is %v, want %v", name, got, want)
	}
}
