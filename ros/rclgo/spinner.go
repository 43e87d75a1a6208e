package rclgo

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	rcl "github.com/tiiuae/rclgo/pkg/rclgo"
)

// spinner runs a wait set on one goroutine. A running wait set takes no new
// endpoints, so the spinner interrupts it to add them.
type spinner struct {
	set  *rcl.WaitSet
	done chan struct{}

	mu        sync.Mutex
	additions []func(*rcl.WaitSet)
	interrupt context.CancelFunc
	stopped   bool
}

func spin(c *rcl.Context, log *slog.Logger) (*spinner, error) {
	set, err := c.NewWaitSet()
	if err != nil {
		return nil, err
	}
	s := &spinner{set: set, done: make(chan struct{}), interrupt: func() {}}
	go func() {
		defer close(s.done)
		for turn := s.nextTurn(); turn != nil; turn = s.nextTurn() {
			if err := set.Run(turn); err != nil && !errors.Is(err, context.Canceled) {
				log.Error("ROS 2 has stopped delivering messages", "cause", brief(err))
				return
			}
		}
	}()
	return s, nil
}

// nextTurn adds the new endpoints, and returns a context that lasts until
// there are more. It returns nil once the spinner is stopped.
func (s *spinner) nextTurn() (turn context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return nil
	}
	for _, add := range s.additions {
		add(s.set)
	}
	s.additions = nil
	turn, s.interrupt = context.WithCancel(context.Background())
	return turn
}

// add does not wait for the addition, so a callback may use it.
func (s *spinner) add(addition func(*rcl.WaitSet)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.additions = append(s.additions, addition)
	s.interrupt()
}

// stop returns when the last callback has.
func (s *spinner) stop() error {
	s.mu.Lock()
	s.stopped = true
	s.interrupt()
	s.mu.Unlock()
	<-s.done
	return s.set.Close()
}
