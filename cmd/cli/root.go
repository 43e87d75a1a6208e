// Package cli wires Harrier's parts to its command line. It is a package of
// its own so that a program with further plugins or transports can call Main.
package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"harrier/ros"
)

// Each command's file adds its constructor to one of these from init.
var commands, benchmarks []func() *cobra.Command

// Main runs the command that the process's arguments name, and exits.
func Main() {
	if err := newRoot().ExecuteContext(ros.UntilInterrupt()); err != nil {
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
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nThe flags of %s are:\n%s", err, cmd.CommandPath(), strings.TrimRight(cmd.Flags().FlagUsages(), "\n"))
	})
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

// printResult prints a result in its own words, or as JSON.
func printResult(cmd *cobra.Command, result interface{ Print(io.Writer) error }, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, result)
	}
	return result.Print(cmd.OutOrStdout())
}

func printJSON(cmd *cobra.Command, result any) error { return writeJSON(cmd.OutOrStdout(), result) }

func writeJSON(w io.Writer, result any) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(result)
}
