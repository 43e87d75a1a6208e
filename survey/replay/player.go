package replay

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"harrier/formats/bag"
	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
)

// player is the node that publishes a recording.
type player struct {
	node  *ros.Node
	graph *lockstep.Graph
	// feeders is by recorded topic.
	feeders map[string]feeder
	note    func(format string, args ...any)
}

// A feeder takes a recorded message.
type feeder func(m bag.Message) error

// feed publishes recorded messages on one of the nodes' topics.
func feed[M any, P msgs.Pointer[M]](p *player, topic string) feeder {
	publisher, message := p.node.NewPublisher[M, P](topic, ros.Reliable), new(M)
	return func(m bag.Message) error {
		err := P(message).DecodeCDR(m.Data)
		if err == nil {
			publisher.Publish(message)
		}
		return err
	}
}

// connect makes the feeders, and returns the messages for them.
func (p *player) connect(ctx context.Context, s *settings, period time.Duration) stream {
	for _, name := range Inputs() {
		if topic := s.topics[name]; topic != "" {
			p.feeders[topic] = inputs[name].feed(p, name)
		}
	}
	messages := s.bag.Messages(ctx, slices.Sorted(maps.Keys(p.feeders))...)
	if !s.exact() {
		messages = thinned(messages, cmp.Or(s.topics[rawPictures], s.topics[packedPicture]), period)
	}
	if topic := s.topics[packedPicture]; topic != "" {
		p.feeders[decodedTopic] = feed[msgs.Image](p, rawPictures)
		messages = decodedAhead(messages, topic)
	}
	return messages
}

// longestPause is the most time that is played between two messages. The nodes
// have found every input stale by then, and a clock that was set may skip years.
const longestPause = 200 * time.Second

// play publishes each message when the graph's clock reaches its time.
// Those of one moment arrive together, as they do from the simulator.
func (p *player) play(ctx context.Context, messages stream) error {
	reached, damaged := p.graph.Now(), map[string]bool{}
	for m, err := range messages {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if step := m.Time.Sub(reached); step > 0 {
			p.graph.Advance(min(step, longestPause))
			reached = m.Time
		}
		if err := p.feeders[m.Topic](m); err != nil && !damaged[m.Topic] {
			damaged[m.Topic] = true
			p.note("damaged messages on %s were passed over: %v", m.Topic, err)
		}
	}
	p.graph.Advance(0)
	return nil
}
