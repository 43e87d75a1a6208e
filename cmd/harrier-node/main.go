//go:build dds

// Harrier-node is the command harrier node for the nodes that fly, on Cyclone
// DDS. Without the simulators, plots and bag readers, its process takes half the
// memory.
package main

import (
	"fmt"
	"os"
	"runtime/debug"

	"harrier/nodes"
	"harrier/ros"
	"harrier/ros/cyclone"
)

func main() {
	// The control path makes no garbage, so a smaller heap costs it nothing.
	debug.SetGCPercent(50)
	if err := nodes.Run(ros.UntilInterrupt(), os.Args[1:], cyclone.Open, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "harrier:", err)
		os.Exit(1)
	}
}
