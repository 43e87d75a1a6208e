// Harrier-node is the smaller program to which colcon's harrier hands the nodes
// that fly.
package main

import (
	"harrier/nodes"
	"harrier/ros/rclgo"
)

func main() { nodes.Main(rclgo.Open) }
