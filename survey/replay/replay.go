// Package replay shows a recorded flight to the nodes that advise, and reports
// what they make of it. It also records simulated flights.
//
// The recorded aircraft did not follow the advice, so each goal is what Harrier
// would have asked for next from where the aircraft really was.
package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"harrier/formats/bag"
	"harrier/nodes"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/survey/logbook"
)

// advisers are the nodes that run. Those that steer have nothing to steer.
var advisers = []string{"quality", "value", "planner", "anytime"}

// Options adjust a replay. The zero value finds everything from the bag.
type Options struct {
	// Topics maps any of Inputs to the recorded topic that it is to come from.
	Topics map[string]string
	// ParamFiles and then Params override what the bag says.
	ParamFiles []string
	Params     map[string]any
	// CaseFile, if set, is a case base to start from and to add to.
	CaseFile string
}

// Run replays a bag. One that lacks an input is not an error: the result lists
// its topics and what is missing.
func Run(ctx context.Context, path string, o Options) (r *Result, err error) {
	b, err := bag.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "harrier-replay-")
	defer func() { err = errors.Join(err, b.Close(), os.RemoveAll(scratch)) }()
	if err != nil {
		return nil, err
	}
	r = newResult(filepath.Base(path), b)
	maps.Copy(r.Inputs, o.Topics)
	f := &finder{bag: b, topics: r.Inputs, note: r.note}
	if err := f.find(ctx); err != nil {
		return nil, err
	}
	if r.Missing = append(r.Missing, f.missing...); len(r.Missing) == 0 {
		s := &settings{finder: f, files: o.ParamFiles, given: map[string]any{}}
		if maps.Copy(s.given, o.Params); o.CaseFile != "" {
			s.given[caseFileParameter] = o.CaseFile
		}
		if err := s.gather(ctx, scratch); err != nil {
			return nil, err
		}
		if err := r.advise(ctx, s); err != nil {
			return nil, err
		}
	}
	r.Damage = append(r.Damage, b.Notes...)
	return r, nil
}

// advise plays the bag to the nodes.
func (r *Result) advise(ctx context.Context, s *settings) (err error) {
	shared, err := s.shared()
	if err != nil {
		return err
	}
	graph := lockstep.New(s.bag.Start)
	defer func() { err = errors.Join(err, graph.Close()) }()
	for _, n := range nodes.All {
		// A flight without one of the nodes is repeated without it.
		if slices.Contains(advisers, n.Name) && (!s.exact() || s.recorded[n.Name] != nil || n.Name == "anytime" && s.stated(caseFileParameter)) {
			if err := graph.Start(n.Name, s.options(n.Name), n.New); err != nil {
				return fmt.Errorf("node %s: %w", n.Name, err)
			}
		}
	}
	p := &player{graph: graph, feeders: map[string]feeder{}, note: r.note}
	var book *logbook.Logbook
	var heard *listener
	var messages stream
	err = graph.Start("replay", ros.Options{}, func(n *ros.Node) error {
		p.node, book, heard = n, logbook.Open(n, &shared.Params, n.Now), listen(n, r)
		heard.compareWith(s.finder, p)
		messages = p.connect(ctx, s, time.Duration(shared.Camera.PeriodS*float64(time.Second)))
		return nil
	})
	if err != nil {
		return err
	}
	if err := p.play(ctx, messages); err != nil {
		return err
	}
	heard.close()
	r.take(book.Close(), shared)
	return nil
}
