package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"harrier/nodes"
	"harrier/ros"
)

// Transport connects harrier node to a ROS graph. The build tag dds sets it to
// Cyclone DDS, and a program may set another before it calls Main.
var Transport ros.Open = func(ros.Identity) (ros.Transport, error) {
	return nil, ros.ErrNoTransport
}

// nodeProgram, which make and colcon set, names the smaller program beside this one
// that runs the nodes that fly.
var nodeProgram string

// flying is the list of nodes before the simulator or a plugin adds to it.
var flying = nodes.All

func init() { commands = append(commands, nodeCommand) }

func nodeCommand() *cobra.Command {
	long := "Run one node in a ROS 2 graph until it is interrupted.\n\nNodes:\n"
	for _, n := range nodes.All {
		long += fmt.Sprintf("  %-8s  %s\n", n.Name, n.Doc)
	}
	return &cobra.Command{
		Use:                   "node NAME [--ros-args …]",
		Short:                 "Run one node in a ROS 2 graph",
		Long:                  strings.TrimSpace(long),
		Example:               "  harrier node planner --ros-args -r __ns:=/heli1 --params-file params/harrier.yaml -p limits.max_speed_mps:=12",
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE:                  runNode,
	}
}

func runNode(cmd *cobra.Command, line []string) error {
	if slices.Contains(line, "-h") || slices.Contains(line, "--help") {
		return cmd.Help()
	}
	if nodeProgram != "" && len(line) > 0 && slices.ContainsFunc(flying, func(n nodes.Node) bool { return n.Name == line[0] }) {
		if self, err := os.Executable(); err == nil {
			program := filepath.Join(filepath.Dir(self), nodeProgram)
			// Exec returns only if the program is not there. The node then runs in this one.
			_ = syscall.Exec(program, append([]string{program}, line...), os.Environ())
		}
	}
	return nodes.Run(cmd.Context(), line, Transport, cmd.ErrOrStderr())
}
