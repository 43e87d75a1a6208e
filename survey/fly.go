package survey

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"harrier/nodes"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/survey/logbook"
	"harrier/worlds/rig"
)

// epoch is when every simulated flight begins, so that a seed repeats it exactly.
var epoch = time.Date(2026, time.June, 1, 9, 0, 0, 0, time.UTC)

// Watch is how a caller follows a flight, or interferes with it. Any of it may be nil.
type Watch struct {
	// Begin is called before the nodes start.
	Begin func(*lockstep.Graph, *rig.Rig) error
	// Step is called after each tick, outside any callback. It may end the flight with ErrEnough.
	Step func(*lockstep.Graph, *rig.Rig) error
}

// ErrEnough ends a flight early, which is then judged as it stands.
var ErrEnough = errors.New("the flight was ended early")

// A crew is the nodes that fly under one policy.
type crew struct {
	policy string
	// nodes are started in order. Those in standIns take the place of Harrier's own.
	nodes    []string
	standIns func(*rig.Rig) map[string]func(*ros.Node) error
	params   map[string]any
	// blind says that no node looks at pictures.
	blind bool
}

// fly runs one flight in lockstep. One that ctx cuts short is returned as it
// stands, beside the error.
func (s *Survey) fly(ctx context.Context, sim Simulator, c crew, watch Watch) (flight *logbook.Flight, err error) {
	world, err := sim.Open(ctx, &s.site, &s.options, s.startHeightM())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, world.Close()) }()
	r := &rig.Rig{Site: &s.site, World: world, Now: epoch, Seed: s.options.Seed, Blind: c.blind}
	graph := lockstep.New(epoch)
	defer func() { err = errors.Join(err, graph.Close()) }()
	if watch.Begin != nil {
		if err := watch.Begin(graph, r); err != nil {
			return nil, err
		}
	}
	var book *logbook.Logbook
	if err := graph.Start("world", ros.Options{}, func(n *ros.Node) error {
		r.Connect(n)
		book = logbook.Open(n, &s.stated.Params, n.Now)
		return nil
	}); err != nil {
		return nil, err
	}
	if err := s.start(graph, r, sim, c); err != nil {
		return nil, err
	}
	for !r.Over() && err == nil {
		graph.Advance(rig.Tick)
		err = errors.Join(ctx.Err(), r.Step())
		graph.Advance(0)
		if err == nil && watch.Step != nil {
			err = watch.Step(graph, r)
		}
	}
	if err != nil && !errors.Is(err, ErrEnough) && ctx.Err() == nil {
		return nil, err
	}
	return s.conclude(book, r, c.policy), ctx.Err()
}

func (s *Survey) start(graph *lockstep.Graph, r *rig.Rig, sim Simulator, c crew) error {
	options := ros.Options{ParamFiles: s.options.ParamFiles, Params: map[string]any{}, Known: nodes.Parameters(), Log: s.options.Log}
	for _, params := range []map[string]any{s.params, sim.Params, c.params} {
		maps.Copy(options.Params, params)
	}
	var standIns map[string]func(*ros.Node) error
	if c.standIns != nil {
		standIns = c.standIns(r)
	}
	for _, name := range c.nodes {
		node, err := nodes.Find(name)
		if err != nil {
			return err
		}
		if standIn, ok := standIns[name]; ok {
			node.New = standIn
		}
		if err := graph.Start(name, options, node.New); err != nil {
			return err
		}
	}
	return nil
}

func (s *Survey) conclude(book *logbook.Logbook, r *rig.Rig, policy string) *logbook.Flight {
	score, referee := r.Judge()
	flight := book.Close()
	flight.Name, flight.Facts, flight.Field = s.site.Scenario.Name, s.facts(policy), s.site.Field
	flight.Result = &logbook.Result{
		FlightTimeS: r.Flown().Seconds(), Identified: score.Identified, AreaM2: s.site.Field.AreaM2(), LimitViolations: referee.Total(),
		Photographed: score.Photographed, Overlapped: score.Overlapped, Passed: score.Passed() && referee.Total() == 0,
		Violations: referee.Violations, Ending: cmp.Or(r.Status().Reason, "interrupted"), Interrupted: !r.Over(),
	}
	return flight
}
