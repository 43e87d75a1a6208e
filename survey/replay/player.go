package replay

import (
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
	publisher, message := ros.NewPublisher[M, P](p.node, topic, ros.Reliable), new(M)
	return func(m bag.Message) error {
		err := P(message).DecodeCDR(m.Data)
		if err == nil {
			publisher.Publish(message)
		}
		return err
	}
}

// thinned passes on one message of a faster stream in each period, as a survey
// camera's trigger would.
func thinned(to feeder, period time.Duration) feeder {
	var last time.Time
	return func(m bag.Message) error {
		if m.Time.Sub(last).Abs() < period*8/10 {
			return nil
		}
		last = m.Time
		return to(m)
	}
}

// longestPause is the most time that is played between two messages. The nodes
// have found every input stale by then, and a clock that was set may skip years.
const longestPause = 200 * time.Second

// play publishes each message when the graph's clock reaches its time.
// Those of one moment arrive together, as they do from the simulator.
func (p *player) play(ctx context.Context, b *bag.Bag) error {
	reached, damaged := b.Start, map[string]bool{}
	for m, err := range b.Messages(ctx, slices.Sorted(maps.Keys(p.feeders))...) {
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
