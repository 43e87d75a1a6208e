// Package lockstep runs a graph of nodes in one process on simulated time.
//
// Everything but background work happens on the goroutine that calls Advance,
// in an order that depends only on what the nodes do, so a run repeats exactly
// on any number of cores. Messages take no time: those that a callback
// publishes arrive, in order, before the next timer runs.
package lockstep

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"harrier/msgs"
	"harrier/ros"
)

// Message is a message on its way. It is valid only during the call that passes it.
type Message struct {
	// Topic is absolute. For a request or a reply it is the service's name.
	Topic string
	Type  *msgs.Type
	QoS   ros.QoS
	// From and To are nodes' full names. A tap's To is "".
	From, To string
	Time     time.Time
	// Data is CDR. A fault may replace it, but must not write into it.
	Data []byte
}

// Graph is a set of nodes that share a clock. It is for one goroutine.
type Graph struct {
	// WorkTime is the simulated time from Node.Background to its done. The work
	// runs on another goroutine meanwhile. New sets it to one second.
	WorkTime time.Duration
	// Fault, if not nil, is asked once for each receiver of each message,
	// request and reply. It may alter, delay or drop what that receiver gets.
	Fault func(m *Message) (delay time.Duration, drop bool)

	start   time.Time
	agenda  agenda
	members []*member
	topics  map[string]*topic
	taps    []func(*Message)
	mail    mailbox
	passing Message // kept here so that passing it allocates nothing
}

type member struct {
	name, fullName string
	options        ros.Options
	build          func(*ros.Node) error
	node           *ros.Node // nil while stopped
}

// New returns an empty graph whose clock reads start.
func New(start time.Time) *Graph {
	return &Graph{WorkTime: time.Second, start: start, topics: map[string]*topic{}}
}

// Now is the simulated time.
func (g *Graph) Now() time.Time { return g.start.Add(g.agenda.now) }

// Tap has see called with every message that is published from now on, once,
// before any fault. It must not publish.
func (g *Graph) Tap(see func(*Message)) { g.taps = append(g.taps, see) }

// Start adds a node. What it publishes at once arrives in the next Advance.
func (g *Graph) Start(name string, o ros.Options, build func(*ros.Node) error) error {
	m := &member{name: name, fullName: path.Join("/", o.Namespace, name), options: o, build: build}
	if old, err := g.find(m.fullName); err == nil && old.node != nil {
		return fmt.Errorf("node %s is already running", m.fullName)
	}
	if err := g.launch(m); err != nil {
		return err
	}
	g.members = append(slices.DeleteFunc(g.members, func(old *member) bool { return old.fullName == m.fullName }), m)
	return nil
}

func (g *Graph) launch(m *member) (err error) {
	p := &port{graph: g, node: m.fullName}
	m.node, err = ros.NewNode(m.name, m.options, p, p, m.build)
	return err
}

func (g *Graph) find(name string) (*member, error) {
	for _, m := range g.members {
		if m.fullName == path.Join("/", name) {
			return m, nil
		}
	}
	return nil, fmt.Errorf("there is no node %s", name)
}

// Stop closes a node cleanly. A name is such as planner or heli1/planner.
// Like Kill, Restart and Close, it is not for use within a callback.
func (g *Graph) Stop(name string) error {
	return g.end(name, func(n *ros.Node) error {
		err := n.WindUp()
		g.mail.deliver()
		return errors.Join(err, n.Abort())
	})
}

// Kill ends a node without running its OnClose functions.
func (g *Graph) Kill(name string) error { return g.end(name, (*ros.Node).Abort) }

func (g *Graph) end(name string, how func(*ros.Node) error) error {
	m, err := g.find(name)
	if err != nil || m.node == nil {
		return err
	}
	err, m.node = how(m.node), nil
	g.mail.deliver()
	return err
}

// Restart builds a node afresh as it was first started, killing it if it runs.
func (g *Graph) Restart(name string) error {
	if err := g.Kill(name); err != nil {
		return err
	}
	m, _ := g.find(name)
	return g.launch(m)
}

// Advance delivers what is waiting, and runs everything that falls due up to
// and including d from now. Events of one moment run in the order in which
// they were scheduled.
func (g *Graph) Advance(d time.Duration) {
	end := g.agenda.now + max(d, 0)
	g.mail.deliver()
	for g.agenda.runNext(end) {
		g.mail.deliver()
	}
	g.agenda.now = end
}

// Close stops every node, the last started first.
func (g *Graph) Close() error {
	var err error
	for _, m := range slices.Backward(g.members) {
		err = errors.Join(err, g.Stop(m.fullName))
	}
	return err
}
