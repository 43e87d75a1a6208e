// Package planner is the node that turns each verdict on a picture into a speed
// and an altitude goal, and passes it through the guard.
package planner

import (
	"time"

	"harrier/algo/flight"
	"harrier/algo/fuzzy"
	"harrier/algo/guard"
	"harrier/algo/pilot"
	"harrier/algo/plugin"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

// Params are the parameters that every method shares.
type Params struct {
	aircraft.SightParams
	Guard    guard.Params `param:"guard"`
	Method   string       `param:"method" default:"rules" readonly:"true" doc:"How goals are chosen: rules, or for comparison fixed, reactive, thesis, membership or qlearn."`
	UseValue bool         `param:"use_value" default:"true" doc:"Whether the planner listens to the value node, and holds when that falls silent."`
}

// A Method chooses the setting to ask for after each picture.
type Method interface {
	Decide(o *pilot.Observation) flight.Setting
}

// A Ruled method has fuzzy rules behind its decisions, which go out with the goal.
type Ruled interface {
	Engine() *fuzzy.Engine
}

// A Maker makes a method. It may declare parameters of its own; those that it
// is given stay current.
type Maker func(n *ros.Node, p *Params) (Method, error)

// Methods holds the methods by name.
var Methods = plugin.NewRegistry[Maker]("planner method")

// AllParams holds a value of each struct that the node may declare. A method
// adds its own from init.
var AllParams = []any{Params{}}

type node struct {
	ros    *ros.Node
	params Params
	craft  *aircraft.Aircraft
	guard  *guard.Guard
	method Method

	seen    pilot.Observation
	value   pilot.Value
	valueAt time.Time
	// want is the method's last decision.
	want              flight.Setting
	decidedAt, sentAt time.Time
	why               guard.Reason

	goals             *ros.Publisher[msgs.Goal]
	speeds, altitudes *ros.Publisher[msgs.Float32]
	goal              msgs.Goal
	number            msgs.Float32
}

// New builds the node, with the method that its parameters name.
func New(n *ros.Node) error {
	return With(func(n *ros.Node, p *Params) (Method, error) {
		maker, err := Methods.Get(p.Method)
		if err != nil {
			return nil, err
		}
		return maker(n, p)
	})(n)
}

// With returns a constructor of the node with a given method.
func With(maker Maker) func(*ros.Node) error {
	return func(n *ros.Node) (err error) {
		p := &node{ros: n}
		if err := n.Declare(&p.params, func() error { return p.guard.Configure(p.guardConfig()) }); err != nil {
			return err
		}
		if p.guard, err = guard.New(p.guardConfig()); err != nil {
			return err
		}
		if p.method, err = maker(n, &p.params); err != nil {
			return err
		}
		p.connect()
		return nil
	}
}

func (p *node) guardConfig() guard.Config { return p.params.GuardConfig(p.params.Guard) }

func (p *node) connect() {
	const watchPeriod = 200 * time.Millisecond
	n := p.ros
	p.goals = n.NewPublisher[msgs.Goal]("goal", ros.Reliable)
	p.speeds = n.NewPublisher[msgs.Float32]("goal/speed", ros.Reliable)
	p.altitudes = n.NewPublisher[msgs.Float32]("goal/altitude", ros.Reliable)
	p.craft = aircraft.Follow(n, &p.params.Params)
	p.craft.ShowPictures(p.guard, p.onQuality)
	n.Subscribe("value", ros.Sensor, func(m *msgs.Value) {
		if value := aircraft.ValueOf(m); value.Known {
			p.value, p.valueAt = value, n.Now()
		}
	})
	n.Serve("~/reset", func(_ *msgs.TriggerRequest, reply *msgs.TriggerResponse) {
		p.guard.Reset()
		reply.Success = true
	})
	n.Every(watchPeriod, p.watch)
	n.Diagnose(p.diagnose)
}

func (p *node) onQuality(m *msgs.CameraQuality) {
	s, ok := p.craft.At(m.Header.Stamp)
	if ok {
		p.seen, ok = aircraft.Observation(s, m)
	}
	if ok {
		if !p.stale(p.valueAt) && p.params.UseValue {
			p.seen.Value = p.value
		}
		p.want, p.decidedAt = p.method.Decide(&p.seen), p.ros.Now()
	}
	p.send()
}

// watch keeps goals flowing when pictures do not, so that they say to hold.
func (p *node) watch() {
	if p.sentAt.IsZero() {
		return
	}
	quietS := p.ros.Now().Sub(p.sentAt).Abs().Seconds()
	if quietS > 1.5*p.params.Camera.PeriodS || p.missing() != guard.None && (!p.why.Holding() || quietS > p.params.Camera.PeriodS) {
		p.send()
	}
}

func (p *node) stale(at time.Time) bool { return guard.Stale(p.ros.Now(), at, p.params.Camera.PeriodS) }

// missing names the most serious input that is stale.
func (p *node) missing() guard.Reason {
	switch _, trusted := p.craft.State(); {
	case !trusted:
		return guard.StaleOdometry
	case p.stale(p.decidedAt):
		return guard.StalePictures
	case p.params.UseValue && p.stale(p.valueAt):
		return guard.StaleValue
	}
	return guard.None
}

func (p *node) send() {
	const faintest = 0.01
	if p.decidedAt.IsZero() {
		return
	}
	now := p.ros.Now()
	state, _ := p.craft.State()
	goal, why := p.guard.Goal(now, p.want, state, p.missing())
	p.sentAt, p.why = now, why
	m := &p.goal
	*m = msgs.Goal{
		Header: msgs.NewHeader(now, p.craft.Frame()), SpeedMps: float32(goal.SpeedMps), AltitudeM: float32(goal.AltitudeM),
		Rules: m.Rules[:0], Strengths: m.Strengths[:0], Guard: why.String(), Hold: why.Holding(), Stop: p.guard.Stopped(),
	}
	if ruled, ok := p.method.(Ruled); ok && !why.Holding() {
		engine := ruled.Engine()
		for i, strength := range engine.Strengths() {
			if strength >= faintest {
				m.Rules, m.Strengths = append(m.Rules, engine.Texts()[i]), append(m.Strengths, float32(strength))
			}
		}
	}
	p.goals.Publish(m)
	p.number.Data = m.SpeedMps
	p.speeds.Publish(&p.number)
	p.number.Data = m.AltitudeM
	p.altitudes.Publish(&p.number)
}

func (p *node) diagnose() (ros.Level, string) {
	switch {
	case p.params.UseValue && p.valueAt.IsZero():
		return ros.Warn, "waiting for estimates on topic value"
	case p.why.Holding() || p.why == guard.DescentUndone:
		return ros.Warn, p.why.String()
	}
	return ros.OK, "planning"
}
