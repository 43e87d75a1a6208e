package nodes

import (
	"context"
	"fmt"
	"io"

	"harrier/ros"
)

// Run runs the node that a command line of the form NAME [--ros-args …] asks
// for, until ctx ends.
func Run(ctx context.Context, line []string, open ros.Open, log io.Writer) error {
	if len(line) == 0 {
		line = []string{""}
	}
	node, err := Find(line[0])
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
	args.Options.Known = Parameters()
	args.Options.Log = ros.NewConsole(log, args.LogLevel)
	return ros.Run(ctx, args.Name, args.Options, open, node.New)
}
