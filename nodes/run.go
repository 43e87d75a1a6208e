package nodes

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"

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

// Main is the whole of a program that only runs nodes.
func Main(open ros.Open) {
	// The control path makes no garbage, so a smaller heap costs it nothing.
	debug.SetGCPercent(50)
	if err := Run(ros.UntilInterrupt(), os.Args[1:], open, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "harrier:", err)
		os.Exit(1)
	}
}
