// Package ros gives a node typed topics, services, parameters, a clock and
// timers, over any Transport that moves bytes.
//
// A node's callbacks run one at a time, so its code needs no locks. A message
// passed to a callback is valid only during it. The functions of this package
// are for a node's constructor and callbacks; other goroutines go through
// Node.Do.
package ros

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path"
	"slices"
	"sync"

	"harrier/ros/param"
)

// Options are a node's settings from outside. The zero value is a silent node
// in the root namespace with default parameters.
type Options struct {
	Namespace string
	// Remaps replace the names of topics and services. The first that matches applies.
	Remaps []Remap
	// ParamFiles are ROS parameter files. A later one overrides an earlier.
	ParamFiles []string
	// Params override the files. Names are dotted, or maps are nested.
	Params map[string]any
	// Known lists the parameters of all the nodes that may be given the same
	// Params and files. The node passes over those, and refuses other names
	// that it does not declare.
	Known []param.Spec
	// Log receives the node's log.
	Log slog.Handler
	// Enclave names the node's keys under DDS Security.
	Enclave string
}

// Node is one ROS 2 node.
type Node struct {
	name, namespace string
	remaps          []Remap
	transport       Transport
	scheduler       Scheduler
	log             *slog.Logger

	// mu is held while the node's own code runs.
	mu      sync.Mutex
	phase   phase
	failure error // of making an endpoint during construction
	closers []func() error

	ctx     context.Context
	cancel  context.CancelFunc
	working sync.WaitGroup

	sim        *simClock // nil without use_sim_time
	parameters parameters
	health     health
	calls      sync.WaitGroup // service calls that have not ended
}

type phase int

const (
	building phase = iota
	running
	closing // only service calls still end
	closed
)

// NewNode makes a node on a transport and has build give it its parameters,
// topics and timers. The node owns the transport, even if NewNode fails.
func NewNode(name string, o Options, t Transport, s Scheduler, build func(*Node) error) (*Node, error) {
	n := newNode(name, o, s)
	n.transport = t
	if err := n.start(o, build); err != nil {
		return nil, err
	}
	return n, nil
}

func newNode(name string, o Options, s Scheduler) *Node {
	n := &Node{name: name, namespace: path.Join("/", o.Namespace), remaps: o.Remaps, scheduler: s}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	if o.Log == nil {
		o.Log = slog.DiscardHandler
	}
	n.log = slog.New(o.Log).With(nodeKey, n.FullName())
	return n
}

func (n *Node) start(o Options, build func(*Node) error) error {
	if err := n.construct(o, build); err != nil {
		return errors.Join(fmt.Errorf("node %s: %w", n.name, err), n.Close())
	}
	return nil
}

func (n *Node) construct(o Options, build func(*Node) error) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, step := range []func() error{
		func() error { return checkNodeName(n.name, n.namespace) },
		func() error { return n.parameters.open(n, o) },
		n.startClock,
		func() error { return build(n) },
		func() error { return n.parameters.serve(o.Known) },
		n.startDiagnostics,
	} {
		if err := errors.Join(step(), n.failure); err != nil {
			return err
		}
	}
	n.phase = running
	return nil
}

// fail reports an endpoint that could not be made. During construction that
// keeps the node from starting.
func (n *Node) fail(name string, err error) {
	if n.phase == building {
		n.failure = errors.Join(n.failure, fmt.Errorf("%s: %w", name, err))
	} else {
		n.log.Error("cannot use "+name, "cause", err)
	}
}

// Name is the node's name without its namespace.
func (n *Node) Name() string { return n.name }

// Namespace is / or such as /heli1.
func (n *Node) Namespace() string { return n.namespace }

// FullName is such as /heli1/planner.
func (n *Node) FullName() string { return path.Join(n.namespace, n.name) }

// Log is the node's logger. Any goroutine may use it.
func (n *Node) Log() *slog.Logger { return n.log }

// Context ends when the node starts to close. Long background work watches it.
func (n *Node) Context() context.Context { return n.ctx }

// Do runs f as a callback and waits for it, unless the node is closing. It is
// for other goroutines: called from a callback, it never returns.
func (n *Node) Do(f func()) { n.doUntil(closing, f) }

func (n *Node) doUntil(end phase, f func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.phase < end {
		f()
	}
}

// Background runs work off the control path and then done as a callback. Until
// then work must share nothing that callbacks change, and may use no part of
// the node but Log and Context. Close waits for work, and drops done.
func (n *Node) Background(work, done func()) {
	if n.phase >= closing {
		return
	}
	n.working.Add(1)
	n.scheduler.Background(func() {
		defer n.working.Done()
		work()
	}, func() { n.Do(done) })
}

// OnClose has f run when the node closes, after background work has ended and
// while it can still publish and call services. The last added runs first.
// Timers and subscriptions have stopped by then, but calls still end and may
// make further calls: Run waits up to 4 s for them.
func (n *Node) OnClose(f func() error) { n.closers = append(n.closers, f) }

// Close stops the node's callbacks, runs its OnClose functions and leaves the graph.
func (n *Node) Close() error { return errors.Join(n.WindUp(), n.Abort()) }

// WindUp is the first half of Close, and Abort the second. Between them the
// node's service calls still end.
func (n *Node) WindUp() (err error) {
	var closers []func() error
	n.Do(func() { n.phase, closers = closing, n.closers })
	n.cancel()
	n.working.Wait()
	for _, f := range slices.Backward(closers) {
		n.doUntil(closed, func() { err = errors.Join(err, f()) })
	}
	return err
}

// Abort ends the node as a kill would, without its OnClose functions.
func (n *Node) Abort() error {
	open := false
	n.doUntil(closed, func() { n.phase, open = closed, true })
	if !open {
		return nil
	}
	n.cancel()
	n.working.Wait()
	return n.transport.Close()
}
