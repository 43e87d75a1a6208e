// Harrier, with its nodes on ROS 2's own libraries. This is the program that
// colcon builds.
package main

import (
	"harrier/cmd/cli"
	"harrier/ros/rclgo"
)

func main() {
	cli.Transport = rclgo.Open
	cli.Main()
}
