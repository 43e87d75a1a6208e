//go:build dds

package vehicle_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"harrier/internal/ddstest"
	"harrier/ros"
	"harrier/ros/cyclone"
)

// wire runs each node as a DDS participant of its own, in one namespace.
type wire struct{ namespace string }

func (wire) wait(d time.Duration) { time.Sleep(d) }

func (w wire) start(t *testing.T, name string, o ros.Options, build func(*ros.Node) error) (node *ros.Node, stop, kill func()) {
	o.Namespace = w.namespace
	ctx, interrupt := context.WithCancel(context.Background())
	built, ended := make(chan *ros.Node, 1), make(chan error, 1)
	go func() {
		ended <- ros.Run(ctx, name, o, cyclone.Open, func(n *ros.Node) error { built <- n; return build(n) })
	}()
	stop = sync.OnceFunc(func() {
		interrupt()
		must(t, <-ended)
	})
	select {
	case node = <-built:
	case err := <-ended:
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return node, stop, func() { must(t, node.Abort()) }
}

// The flights take real time, so all run at once, however few the cores.
func TestAdaptersOverDDS(t *testing.T) {
	ddstest.Isolate(t)
	var flights sync.WaitGroup
	count := 0
	for name, test := range adapterTests {
		count++
		g := wire{fmt.Sprint("heli", count)}
		flights.Go(func() { t.Run(name, func(t *testing.T) { test(t, g) }) })
	}
	flights.Wait()
}
