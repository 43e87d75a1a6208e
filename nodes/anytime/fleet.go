package anytime

import (
	"fmt"
	"slices"
	"time"

	"harrier/algo/cases"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

// fleet exchanges cases with other aircraft. Each publishes all its own,
// latched, so one message makes good whatever a cut link has lost. Until it is
// started it does nothing.
type fleet struct {
	ros    *ros.Node
	params *aircraft.SightParams
	out    *ros.Publisher[msgs.Cases]

	origins   []string // in the order first heard
	inbox     [maxAircraft][]cases.Case
	refusedAt time.Time
}

// The limits on what is taken from the network.
const (
	maxAircraft     = 32
	maxMessageBytes = 1 << 20
)

func (f *fleet) start(n *ros.Node, p *aircraft.SightParams) {
	f.ros, f.params, f.out = n, p, n.NewPublisher[msgs.Cases]("/cases", ros.Latched)
	n.Subscribe("/cases", ros.Latched.Keep(maxAircraft+1), func(m *msgs.Cases) {
		if err := f.hear(m); err != nil {
			f.refuse(fmt.Errorf("from %.40q: %w", m.Origin, err))
		}
	})
}

// hear keeps each aircraft's latest message for the next slice, which checks the
// rules. Cases for another camera are left out, so that they take up no room.
func (f *fleet) hear(m *msgs.Cases) error {
	config := f.params.PilotConfig()
	key, bytes := config.Key(), len(m.Origin)
	var batch []cases.Case
	for _, c := range m.Cases {
		if c.Key == key {
			bytes += len(c.Rules)
			batch = append(batch, cases.Case{Key: key, Context: slices.Clone(c.Context), Rules: c.Rules, Score: c.Score, Time: c.Learned.Time().UTC(), Origin: m.Origin})
		}
	}
	i := slices.Index(f.origins, m.Origin)
	switch {
	case batch == nil || m.Origin == f.ros.Namespace():
		return nil
	case bytes > maxMessageBytes:
		return fmt.Errorf("its rules are longer than %d MiB", maxMessageBytes>>20)
	case i < 0 && len(f.origins) == maxAircraft:
		return fmt.Errorf("%d other aircraft have been heard, which is the limit", maxAircraft)
	case i < 0:
		i, f.origins = len(f.origins), append(f.origins, m.Origin)
	}
	f.inbox[i] = batch
	return nil
}

func (f *fleet) take() (batches [][]cases.Case) {
	for i, batch := range f.inbox {
		if batch != nil {
			batches, f.inbox[i] = append(batches, batch), nil
		}
	}
	return batches
}

// refuse logs at most once a minute.
func (f *fleet) refuse(err error) {
	if now := f.ros.Now(); now.Sub(f.refusedAt).Abs() >= time.Minute {
		f.refusedAt = now
		f.ros.Log().Warn(fmt.Sprintf("cases on /cases were refused: %.300s", err))
	}
}

// tell publishes the newest of this aircraft's cases that fit in a message.
func (f *fleet) tell(own []cases.Case) {
	if f.out == nil || len(own) == 0 {
		return
	}
	m := msgs.Cases{Origin: f.ros.Namespace()}
	bytes := len(m.Origin)
	for _, c := range slices.Backward(own) {
		if bytes += len(c.Rules); bytes <= maxMessageBytes {
			m.Cases = append(m.Cases, msgs.Case{Key: c.Key, Context: c.Context, Rules: c.Rules, Score: c.Score, Learned: msgs.NewTime(c.Time)})
		}
	}
	f.out.Publish(&m)
}
