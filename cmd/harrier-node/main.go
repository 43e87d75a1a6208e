//go:build dds

// Harrier-node is the command harrier node for the nodes that fly, on Cyclone
// DDS. Without the simulators, plots and bag readers, its process takes half the
// memory.
package main

import (
	"harrier/nodes"
	"harrier/ros/cyclone"
)

func main() { nodes.Main(cyclone.Open) }
