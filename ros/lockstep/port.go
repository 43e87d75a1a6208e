package lockstep

import (
	"slices"
	"time"

	"harrier/msgs"
	"harrier/ros"
)

// topic holds the endpoints of one name.
type topic struct {
	writers []*writer
	readers []*reader
	servers []*server
}

type writer struct {
	port *port
	ros.Topic
	kept [][]byte // of a latched topic, oldest first
}

type reader struct {
	port *port
	ros.Topic
	deliver func([]byte)
}

// hears is DDS's rule: the writer must offer all that the reader asks for.
func (r *reader) hears(w *writer) bool {
	return r.Type == w.Type && (w.QoS.Reliable || !r.QoS.Reliable) && (w.QoS.Latched || !r.QoS.Latched)
}

type server struct {
	port *port
	ros.Service
	handle func([]byte) []byte
}

// port is one node's ros.Transport and ros.Scheduler.
type port struct {
	graph *Graph
	node  string
}

func (p *port) topic(name string) *topic {
	if p.graph.topics[name] == nil {
		p.graph.topics[name] = new(topic)
	}
	return p.graph.topics[name]
}

func (w *writer) message(data []byte) Message {
	return Message{Topic: w.Name, Type: w.Type, QoS: w.QoS, From: w.port.node, Data: data}
}

func (p *port) Advertise(spec ros.Topic) (func([]byte) error, error) {
	g, t, w := p.graph, p.topic(spec.Name), &writer{port: p, Topic: spec}
	t.writers = append(t.writers, w)
	return func(data []byte) error {
		m := w.message(data)
		for _, see := range g.taps {
			g.passing = m
			g.passing.Time = g.Now()
			see(&g.passing)
		}
		if w.QoS.Latched {
			w.keep(data)
		}
		if len(t.readers) > 0 {
			m.Data = g.mail.keep(data)
		}
		for _, r := range t.readers {
			if r.hears(w) {
				g.send(&m, r.port.node, r.deliver)
			}
		}
		return nil
	}, nil
}

func (w *writer) keep(data []byte) {
	var spare []byte
	if len(w.kept) >= max(w.QoS.Depth, 1) {
		spare = w.kept[0][:0]
		w.kept = slices.Delete(w.kept, 0, 1)
	}
	w.kept = append(w.kept, append(spare, data...))
}

func (p *port) Subscribe(spec ros.Topic, deliver func([]byte)) error {
	t, r := p.topic(spec.Name), &reader{p, spec, deliver}
	t.readers = append(t.readers, r)
	for _, w := range t.writers {
		if r.QoS.Latched && r.hears(w) {
			for _, data := range w.kept[max(0, len(w.kept)-r.QoS.Depth):] {
				m := w.message(p.graph.mail.keep(data))
				p.graph.send(&m, p.node, deliver)
			}
		}
	}
	return nil
}

func (p *port) Serve(spec ros.Service, handle func([]byte) []byte) error {
	t := p.topic(spec.Name)
	t.servers = append(t.servers, &server{p, spec, handle})
	return nil
}

func (p *port) Connect(spec ros.Service, deliver func(int64, []byte)) (ros.Caller, error) {
	return &caller{port: p, Service: spec, deliver: deliver}, nil
}

func (p *port) Close() error {
	for _, t := range p.graph.topics {
		t.writers = slices.DeleteFunc(t.writers, func(w *writer) bool { return w.port == p })
		t.readers = slices.DeleteFunc(t.readers, func(r *reader) bool { return r.port == p })
		t.servers = slices.DeleteFunc(t.servers, func(s *server) bool { return s.port == p })
	}
	return nil
}

func (p *port) Now() time.Time { return p.graph.Now() }

func (p *port) Alarm(ring func()) func(time.Duration) {
	e := &event{run: ring}
	return func(after time.Duration) { p.graph.agenda.schedule(e, after) }
}

func (p *port) Background(work, done func()) {
	finished := make(chan struct{})
	go func() {
		work()
		close(finished)
	}()
	p.Alarm(func() {
		<-finished
		done()
	})(p.graph.WorkTime)
}

type caller struct {
	port *port
	ros.Service
	deliver func(int64, []byte)
	sent    int64
}

func (c *caller) server() *server {
	for _, s := range c.port.topic(c.Name).servers {
		if s.Service == c.Service {
			return s
		}
	}
	return nil
}

func (c *caller) Ready() bool { return c.server() != nil }

func (c *caller) Send(request []byte) (int64, error) {
	c.sent++
	s, sequence := c.server(), c.sent
	c.pass(c.Request, c.port, s.port, request, func(request []byte) {
		if response := s.handle(request); response != nil {
			c.pass(c.Response, s.port, c.port, response, func(response []byte) { c.deliver(sequence, response) })
		}
	})
	return sequence, nil
}

func (c *caller) pass(typ *msgs.Type, from, to *port, data []byte, deliver func([]byte)) {
	g := from.graph
	g.send(&Message{Topic: c.Name, Type: typ, QoS: ros.Reliable, From: from.node, Data: g.mail.keep(data)}, to.node, deliver)
}
