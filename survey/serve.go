package survey

import (
	"context"
	"errors"
	"time"

	"harrier/msgs"
	"harrier/ros"
	"harrier/survey/logbook"
	"harrier/worlds/rig"
)

// Serve makes a node the survey's world, for nodes that run in other processes.
// It publishes /clock, at up to rate times real time. When the node closes,
// done gets the flight as it then stands; the node quits when the survey is over.
func (s *Survey) Serve(n *ros.Node, rate float64, done func(*logbook.Flight) error) error {
	// An interrupt must not take the simulator away before it has been closed.
	world, err := s.simulator.Open(context.WithoutCancel(n.Context()), &s.site, &s.options, s.startHeightM())
	if err != nil {
		return err
	}
	r := &rig.Rig{Site: &s.site, World: world, Now: epoch, Seed: s.options.Seed, Patient: true}
	r.Connect(n)
	book := logbook.Open(n, &s.stated.Params, func() time.Time { return r.Now })
	clock := n.NewPublisher[msgs.Clock]("/clock", ros.Reliable)
	var failure error
	n.Every(time.Duration(float64(rig.Tick)/rate), func() {
		if failure != nil || r.Over() {
			n.Quit()
			return
		}
		clock.Publish(&msgs.Clock{Clock: msgs.NewTime(r.Now.Add(rig.Tick))})
		failure = r.Step()
	})
	n.Diagnose(func() (ros.Level, string) {
		if r.Flown() == 0 {
			return ros.Warn, "waiting for the nodes on topics goal and cmd_vel"
		}
		return ros.OK, "flying"
	})
	n.OnClose(func() error {
		if failure == nil {
			failure = done(s.conclude(book, r, Adaptive))
		}
		return errors.Join(failure, world.Close())
	})
	return nil
}
