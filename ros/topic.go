package ros

import (
	"fmt"
	"time"

	"harrier/msgs"
)

// Publisher publishes messages of one type on one topic.
type Publisher[M any] struct {
	encode func(m *M, b []byte) []byte
	write  func([]byte) error
	buffer []byte
	faults complaint
}

// NewPublisher advertises a topic. If that fails, the node does not start.
func (n *Node) NewPublisher[M any, P msgs.Pointer[M]](topic string, qos QoS) *Publisher[M] {
	p := &Publisher[M]{encode: func(m *M, b []byte) []byte { return P(m).AppendCDR(b) }}
	n.endpoint(topic, func(name string) (err error) {
		p.faults = complaint{node: n, text: "cannot publish on " + name}
		p.write, err = n.transport.Advertise(Topic{name, P(nil).MessageType(), qos})
		return err
	})
	return p
}

// Publish sends m, which the caller may then reuse. It allocates nothing if m
// is already on the heap, such as a field of the node.
func (p *Publisher[M]) Publish(m *M) {
	if p.write != nil {
		p.buffer = p.encode(m, p.buffer[:0])
		p.faults.report(p.write(p.buffer))
	}
}

// Subscribe has callback take each message on a topic. If that fails, the node
// does not start. A message that cannot be decoded is logged and dropped.
func (n *Node) Subscribe[M any, P msgs.Pointer[M]](topic string, qos QoS, callback func(*M)) {
	m := P(new(M))
	n.endpoint(topic, func(name string) error {
		faults := complaint{node: n, text: "dropped a message on " + name}
		input := n.health.addInput(name)
		return n.transport.Subscribe(Topic{name, m.MessageType(), qos}, func(data []byte) {
			n.Do(func() {
				if faults.report(decode(m, data, MaxMessageBytes)) {
					return
				}
				n.health.heard(input)
				if n.sim != nil && !qos.Reliable && name != n.sim.topic {
					n.sim.coast()
				}
				callback(m)
			})
		})
	})
}

func decode(m msgs.Message, data []byte, limit int) error {
	if len(data) > limit {
		return fmt.Errorf("it has %d bytes, and the limit is %d", len(data), limit)
	}
	return m.DecodeCDR(data)
}

// complaint logs a fault that may repeat with every message, now and then.
type complaint struct {
	node *Node
	text string
	last time.Time
}

const complaintPeriod = 10 * time.Second

// report returns whether err is a fault.
func (c *complaint) report(err error) bool {
	if err == nil {
		return false
	}
	if now := c.node.scheduler.Now(); c.last.IsZero() || now.Sub(c.last) >= complaintPeriod {
		c.last = now
		c.node.log.Warn(c.text, "cause", err)
	}
	return true
}
