package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"harrier/nodes"
	"harrier/ros"
)

// Transport connects harrier node to a ROS graph. The build tag dds sets it to
// Cyclone DDS, and a program may set another before it calls Main.
var Transport ros.Open = func(ros.Identity) (ros.Transport, error) {
	return nil, errors.New("this build has no ROS transport: use make build for Cyclone DDS, or colcon build in a ROS 2 workspace")
}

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
	if len(line) == 0 {
		line = []string{""}
	}
	node, err := nodes.Find(line[0])
	if err != nil {
		return err
	}
	args, err := ros.ParseArgs(node.Name, line[1:])
	if err != nil {
		return err
	}
	if len(args.Rest) > 0 {
		return fmt.Errorf("unexpected argument %q: remaps and parameters go after --ros-args", args.Rest[0])
	}
	args.Options.Known = nodes.Parameters()
	args.Options.Log = ros.NewConsole(cmd.ErrOrStderr(), args.LogLevel)
	return ros.Run(cmd.Context(), args.Name, args.Options, Transport, node.New)
}
