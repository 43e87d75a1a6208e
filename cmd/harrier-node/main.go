//go:build dds

// Harrier-node is the command harrier node for the nodes that fly, on Cyclone
// DDS. Without the simulators, plots and bag readers, its process takes half the
// memory.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"harrier/nodes"
	"harrier/ros/cyclone"
)

func main() {
	// The control path makes no garbage, so a smaller heap costs it nothing.
	debug.SetGCPercent(50)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	if err := nodes.Run(ctx, os.Args[1:], cyclone.Open, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "harrier:", err)
		os.Exit(1)
	}
}
