package rclgo

import (
	rcl "github.com/tiiuae/rclgo/pkg/rclgo"

	"harrier/ros"
)

func profile(q ros.QoS) rcl.QosProfile {
	p := rcl.NewDefaultQosProfile()
	p.Depth = q.Depth
	if !q.Reliable {
		p.Reliability = rcl.ReliabilityBestEffort
	}
	if q.Latched {
		p.Durability = rcl.DurabilityTransientLocal
	}
	return p
}

func (t *transport) Advertise(topic ros.Topic) (write func([]byte) error, err error) {
	support, err := loadMessageType(topic.Type.Name)
	if err != nil {
		return nil, err
	}
	err = t.extend(func() error {
		p, err := t.node.NewPublisher(topic.Name, support, &rcl.PublisherOptions{Qos: profile(topic.QoS)})
		if err != nil {
			return err
		}
		if topic.QoS.Reliable {
			t.reliable = append(t.reliable, p)
		}
		publish := publishing(p)
		write = func(message []byte) error {
			return t.use(func() error { return publish(message) })
		}
		return nil
	})
	return write, err
}

func (t *transport) Subscribe(topic ros.Topic, deliver func([]byte)) error {
	support, err := loadMessageType(topic.Type.Name)
	if err != nil {
		return err
	}
	return t.extend(func() error {
		inbox := newBuffer()
		t.inboxes = append(t.inboxes, inbox)
		s, err := t.node.NewSubscription(topic.Name, support, &rcl.SubscriptionOptions{Qos: profile(topic.QoS)}, nil)
		if err != nil {
			return err
		}
		take := taking(s, inbox)
		s.Callback = func(*rcl.Subscription) {
			if message, err := take(); err != nil {
				t.log.Warn("dropped a message on "+topic.Name, "cause", err)
			} else if message != nil {
				deliver(message)
			}
		}
		t.spinner.add(func(set *rcl.WaitSet) { set.AddSubscriptions(s) })
		return nil
	})
}
