package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"harrier/bench/speed"
)

func init() { benchmarks = append(benchmarks, newBenchSpeed) }

func newBenchSpeed() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "speed",
		Short: "Time every feature at its usual size and ten times it, beside its peers",
		Args:  cobra.NoArgs,
	}
	o, flags := speed.Options{Transport: Transport}, cmd.Flags()
	flags.StringSliceVar(&o.Parts, "parts", speed.Parts(), "parts to run")
	flags.IntVar(&o.Repeats, "repeats", 5, "times that each job is done")
	flags.StringVar(&o.Ground, "ground", "../shared/data/aerial", "folder of aerial photographs")
	flags.DurationVar(&o.Span, "time", 15*time.Second, "how long each of the three loads on the topics is measured")
	asJSON := flags.Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if o.Program, err = os.Executable(); err != nil {
			return err
		}
		table, err := speed.Run(cmd.Context(), o, func(part string) { fmt.Fprintln(cmd.ErrOrStderr(), "running:", part) })
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(cmd, table)
		}
		return table.Print(cmd.OutOrStdout())
	}
	return cmd
}
