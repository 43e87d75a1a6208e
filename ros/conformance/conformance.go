// Package conformance is the one suite that every transport has to pass.
package conformance

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"harrier/ros"
)

// Graph is where the suite starts its nodes. A *lockstep.Graph is one, and
// RealTime makes one of any other transport.
type Graph interface {
	Start(name string, o ros.Options, build func(*ros.Node) error) error
	// Advance lets time pass.
	Advance(time.Duration)
	Close() error
}

// RealTime returns a maker of graphs whose nodes run on a transport.
func RealTime(open ros.Open) func() Graph {
	return func() Graph { return &realTime{open: open} }
}

type realTime struct {
	open  ros.Open
	nodes []*ros.Node
}

func (g *realTime) Start(name string, o ros.Options, build func(*ros.Node) error) error {
	n, err := ros.Start(name, o, g.open, build)
	if err == nil {
		g.nodes = append(g.nodes, n)
	}
	return err
}

func (*realTime) Advance(d time.Duration) { time.Sleep(d) }

func (g *realTime) Close() (err error) {
	for _, n := range g.nodes {
		err = errors.Join(err, n.Close())
	}
	return err
}

var checks = []struct {
	name string
	run  func(*trial)
}{
	{"ReliableMessagesArriveWholeAndInOrder", reliableMessages},
	{"ASensorSubscriptionHearsEveryPublisher", sensorSubscription},
	{"ALateSubscriberGetsWhatWasLatched", latched},
	{"APictureArrivesIntact", largeMessage},
	{"NamespacesAndRemapsChooseTheTopic", names},
	{"CallbacksRunOneAtATime", oneAtATime},
	{"AClosedNodeIsSilentAndItsLastWordArrives", closing},
	{"EachClientGetsItsOwnReplies", concurrentClients},
	{"ACallWaitsForItsServerUntilTheTimeout", lateServer},
	{"ParametersAreListedReadAndDescribed", readParameters},
	{"ParameterChangesAreValidatedAndAnnounced", changeParameters},
	{"DiagnosticsSayWhatANodeWaitsFor", diagnostics},
	{"SimulatedTimeDrivesTimers", simulatedTime},
}

// Run runs the suite, each check on a new graph. The caller keeps the
// transport off the network.
func Run(t *testing.T, newGraph func() Graph) {
	for _, check := range checks {
		t.Run(check.name, func(t *testing.T) {
			r := &trial{t, newGraph(), fmt.Sprint("/trial", trials.Add(1))}
			defer func() { r.must(r.graph.Close()) }()
			check.run(r)
		})
	}
}

var trials atomic.Int64

// trial is one check under way, in a namespace of its own.
type trial struct {
	*testing.T
	graph     Graph
	namespace string
}

func (r *trial) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *trial) start(name string, o ros.Options, build func(*ros.Node)) (node *ros.Node) {
	r.Helper()
	o.Namespace = r.namespace + o.Namespace
	r.must(r.graph.Start(name, o, func(n *ros.Node) error {
		node = n
		build(n)
		return nil
	}))
	return node
}

const (
	step     = 10 * time.Millisecond
	patience = 30 * time.Second
)

// await lets time pass until a condition holds. It is tested as a callback of n.
func (r *trial) await(n *ros.Node, what string, condition func() bool) {
	r.Helper()
	for range patience / step {
		met := false
		if n.Do(func() { met = condition() }); met {
			return
		}
		r.graph.Advance(step)
	}
	r.Fatalf("waited in vain for %s", what)
}

func (r *trial) equal(what string, got, want any) {
	r.Helper()
	if got, want := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); got != want {
		r.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}
