package vehicle_test

import (
	"maps"
	"math"
	"strings"
	"testing"
	"time"

	"harrier/msgs"
	"harrier/nodes/vehicle"
	"harrier/ros"
	"harrier/ros/lockstep"
)

// graph is where a test's nodes run: in lockstep, or over DDS in real time.
type graph interface {
	start(t *testing.T, name string, o ros.Options, build func(*ros.Node) error) (node *ros.Node, stop, kill func())
	wait(time.Duration)
}

type simulated struct{ *lockstep.Graph }

func newSimulated() simulated { return simulated{lockstep.New(time.Unix(1_700_000_000, 0))} }

func (g simulated) wait(d time.Duration) { g.Advance(d) }

func (g simulated) start(t *testing.T, name string, o ros.Options, build func(*ros.Node) error) (node *ros.Node, stop, kill func()) {
	must(t, g.Start(name, o, func(n *ros.Node) error { node = n; return build(n) }))
	return node, func() { must(t, g.Stop(name)) }, func() { must(t, g.Kill(name)) }
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// upstream plays the quality node, the planner, the guide and the operator.
type upstream struct {
	goalMps                        float32
	velocity                       msgs.Vector3
	yawRate                        float64
	noPictures, noGoals, noSetting bool

	diagnosis string
	onSurvey  bool
	services  map[string]*ros.Client[msgs.TriggerRequest, msgs.TriggerResponse]
}

func (u *upstream) build(n *ros.Node) error {
	verdicts := n.NewPublisher[msgs.CameraQuality]("camera_quality", ros.Reliable)
	goals := n.NewPublisher[msgs.Goal]("goal", ros.Reliable)
	setpoints := n.NewPublisher[msgs.TwistStamped]("setpoint", ros.Reliable)
	n.Every(100*time.Millisecond, func() {
		header := msgs.NewHeader(n.Now(), "")
		if !u.noPictures {
			verdicts.Publish(&msgs.CameraQuality{Header: header, Quality: 1, Usable: true, Transmission: 1, Contrast: 0.3})
		}
		if !u.noGoals {
			goals.Publish(&msgs.Goal{Header: header, SpeedMps: u.goalMps, AltitudeM: 30})
		}
		if !u.noSetting {
			setpoints.Publish(&msgs.TwistStamped{Header: header, Twist: msgs.Twist{Linear: u.velocity, Angular: msgs.Vector3{Z: u.yawRate}}})
		}
	})
	n.Subscribe("on_survey", ros.Reliable, func(m *msgs.Bool) { u.onSurvey = m.Data })
	n.Subscribe("/diagnostics", ros.Reliable, func(m *msgs.DiagnosticArray) {
		if m.Status[0].Name == n.Resolve("vehicle") {
			u.diagnosis = m.Status[0].Message
		}
	})
	u.services = map[string]*ros.Client[msgs.TriggerRequest, msgs.TriggerResponse]{}
	for _, name := range []string{"pause", "resume"} {
		u.services[name] = n.NewClient[msgs.TriggerRequest, msgs.TriggerResponse]("vehicle/" + name)
	}
	return nil
}

// rig is the vehicle node between upstream and a stand-in.
type rig struct {
	upstream
	t            *testing.T
	graph        graph
	above, below *ros.Node
	stop, kill   func()
}

type params = map[string]any

// fly starts the three nodes. The stand-in's topics are named as the launch files remap them.
func fly(t *testing.T, g graph, stack func(*ros.Node) error, stackParams, own params, remaps ...ros.Remap) *rig {
	r := &rig{t: t, graph: g, upstream: upstream{goalMps: 7}}
	all := params{"limits.acceleration_mps2": 4}
	maps.Copy(all, own)
	r.below, _, _ = g.start(t, "stack", ros.Options{Params: stackParams}, stack)
	r.above, _, _ = g.start(t, "upstream", ros.Options{}, r.build)
	_, r.stop, r.kill = g.start(t, "vehicle", ros.Options{Params: all, Remaps: remaps}, vehicle.New)
	return r
}

// do runs f while neither upstream nor the stand-in is running.
func (r *rig) do(f func()) { r.above.Do(func() { r.below.Do(f) }) }

func (r *rig) check(condition func() bool) (met bool) {
	r.do(func() { met = condition() })
	return met
}

const glance = 50 * time.Millisecond

func (r *rig) until(what string, condition func() bool) {
	r.t.Helper()
	for waited := time.Duration(0); !r.check(condition); waited += glance {
		if waited > 45*time.Second {
			r.do(func() { r.t.Errorf("never: %s (diagnosis: %s)", what, r.diagnosis) })
			r.t.FailNow()
		}
		r.graph.wait(glance)
	}
}

func (r *rig) keeps(d time.Duration, what string, condition func() bool) {
	r.t.Helper()
	for range d / glance {
		if r.graph.wait(glance); !r.check(condition) {
			r.t.Fatalf("not kept: %s", what)
		}
	}
}

func (r *rig) says(text string) {
	r.t.Helper()
	r.until("diagnostics say "+text, func() bool { return strings.Contains(r.diagnosis, text) })
}

func (r *rig) call(service string) {
	r.t.Helper()
	done := false
	r.do(func() {
		r.services[service].Call(new(msgs.TriggerRequest), 20*time.Second, func(m *msgs.TriggerResponse, err error) { done = err == nil && m.Success })
	})
	r.until(service+" is answered", func() bool { return done })
}

func near(got, want float64) bool { return math.Abs(got-want) < 0.15 }
