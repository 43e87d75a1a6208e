// Package rclgo is the transport over ROS 2's client library, and so over any
// rmw. It is a module of its own because it compiles only where ROS 2 Humble
// or Jazzy is installed; packaging/CMakeLists.txt gives it the compiler flags.
//
// No code is generated for it. Topics carry serialized messages, and each
// type's support is loaded from its ROS package when it is first used.
package rclgo

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	rcl "github.com/tiiuae/rclgo/pkg/rclgo"

	"harrier/ros"
)

// linger is how long Close waits, in all, for reliable messages to arrive.
const linger = 500 * time.Millisecond

type transport struct {
	node    *rcl.Node
	log     *slog.Logger
	spinner *spinner

	// calls counts the goroutines that wait for replies, until hangUp ends them.
	calls  sync.WaitGroup
	open   context.Context
	hangUp context.CancelFunc

	// mu is held for reading while an endpoint is in use, so that Close frees
	// none from under a publisher or a caller.
	mu       sync.RWMutex
	closed   bool
	reliable []*rcl.Publisher
	inboxes  []*buffer
}

var errClosed = errors.New("the node has left the graph")

// Open enters a node in the graph that ROS's environment variables describe.
func Open(id ros.Identity) (ros.Transport, error) {
	// The ros package has applied the remaps, and it writes the log itself.
	line := []string{"--ros-args", "--disable-rosout-logs", "--disable-external-lib-logs"}
	if id.Enclave != "" {
		line = append(line, "--enclave", id.Enclave)
	}
	args, _, err := rcl.ParseArgs(line)
	if err != nil {
		return nil, brief(err)
	}
	rclContext, err := rcl.NewContextWithOpts(args, nil)
	if err != nil {
		return nil, fmt.Errorf("starting ROS 2: %w", brief(err))
	}
	t := &transport{log: id.Log}
	if t.node, err = rclContext.NewNode(id.Name, id.Namespace); err == nil {
		t.spinner, err = spin(rclContext, id.Log)
	}
	if err != nil {
		return nil, brief(errors.Join(err, rclContext.Close()))
	}
	t.open, t.hangUp = context.WithCancel(context.Background())
	return t, nil
}

// use runs f unless the transport is closed.
func (t *transport) use(f func() error) error { return t.holding(t.mu.RLocker(), f) }

// extend is use for a function that adds an endpoint.
func (t *transport) extend(f func() error) error { return t.holding(&t.mu, f) }

func (t *transport) holding(lock sync.Locker, f func() error) error {
	lock.Lock()
	defer lock.Unlock()
	if t.closed {
		return errClosed
	}
	return brief(f())
}

// brief drops the stack trace that rclgo puts under each error's first line.
func brief(err error) error {
	if err == nil {
		return nil
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(line)
}

func (t *transport) Close() error {
	if t.extend(func() error { t.closed = true; return nil }) != nil {
		return nil
	}
	err := t.spinner.stop()
	t.hangUp()
	t.calls.Wait()
	deadline := time.Now().Add(linger)
	for _, p := range t.reliable {
		awaitAcknowledgement(p, max(0, time.Until(deadline)))
	}
	for _, b := range t.inboxes {
		b.free()
	}
	return brief(errors.Join(err, t.node.Context().Close()))
}
