package ros

import (
	"context"
	"errors"
	"log/slog"
	"time"
)

// Start runs a node in real time on the transport that open gives, until it is
// closed. Its log also goes to /rosout.
func Start(name string, o Options, open Open, build func(*Node) error) (*Node, error) {
	out := new(rosout)
	if o.Log == nil {
		o.Log = slog.DiscardHandler
	}
	o.Log = slog.NewMultiHandler(o.Log, &lineHandler{level: slog.LevelInfo, emit: out.emit})
	n := newNode(name, o, realTime{})
	if err := checkNodeName(n.name, n.namespace); err != nil {
		return nil, err
	}
	var err error
	if n.transport, err = open(Identity{n.name, n.namespace, o.Enclave, n.log}); err != nil {
		return nil, err
	}
	out.open(n)
	if err := n.start(o, build); err != nil {
		return nil, err
	}
	return n, nil
}

// farewell is how long Run waits for the service calls of a closing node, such
// as one that restores an aircraft's speed. Launch waits 5 s for an exit.
const farewell = 4 * time.Second

// Run runs a node as Start does, until ctx ends or the node calls Quit.
func Run(ctx context.Context, name string, o Options, open Open, build func(*Node) error) error {
	n, err := Start(name, o, open, build)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
	case <-n.ctx.Done():
	}
	err = n.WindUp()
	answered, stop := context.WithTimeout(context.Background(), farewell)
	go func() {
		n.calls.Wait()
		stop()
	}()
	<-answered.Done()
	return errors.Join(err, n.Abort())
}

// Quit ends the node's Context, and so makes Run close the node and return.
func (n *Node) Quit() { n.cancel() }

// realTime schedules by the computer's clock. Intervals are measured on its
// monotonic part, so setting the date disturbs no timer.
type realTime struct{}

func (realTime) Now() time.Time { return time.Now() }

func (realTime) Alarm(ring func()) func(time.Duration) {
	t := time.AfterFunc(time.Hour, ring)
	t.Stop()
	return func(d time.Duration) { t.Reset(d) }
}

func (realTime) Background(work, done func()) {
	go func() {
		work()
		done()
	}()
}
