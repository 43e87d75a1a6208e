// Package cli wires Harrier's parts to its command line. It is a package of
// its own so that a program with further plugins or transports can call Main.
package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// Each command's file adds its constructor to one of these from init.
var commands, benchmarks []func() *cobra.Command

// Main runs the command that the process's arguments name, and exits.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A later signal ends a command that is slow to wind up. One that follows at
	// once does not: ros2 launch repeats what the whole process group was sent.
	context.AfterFunc(ctx, func() { time.AfterFunc(2*time.Second, stop) })
	if err := newRoot().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "harrier:", err)
		os.Exit(1)
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "harrier",
		Short:         "Choose a survey aircraft's speed and altitude from its pictures",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	bench := &cobra.Command{
		Use:   "bench",
		Short: "Run a benchmark",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, build := range benchmarks {
		bench.AddCommand(build())
	}
	root.AddCommand(bench)
	for _, build := range commands {
		root.AddCommand(build())
	}
	return root
}

func printJSON(cmd *cobra.Command, result any) error { return writeJSON(cmd.OutOrStdout(), result) }

func writeJSON(w io.Writer, result any) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(result)
}
