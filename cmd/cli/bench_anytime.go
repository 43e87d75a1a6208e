package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"harrier/bench/anytime"
)

func init() { benchmarks = append(benchmarks, newBenchAnytime) }

func newBenchAnytime() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "anytime",
		Short: "Measure the monitor, and learning with cases, without them and with the monitor off",
		Args:  cobra.NoArgs,
	}
	var options anytime.Options
	cmd.Flags().StringSliceVar(&options.Parts, "parts", anytime.Parts, "parts to run")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1000, "first seed")
	cmd.Flags().IntVar(&options.Seeds, "seeds", 20, "seeds for each arm")
	out := cmd.Flags().String("out", "out/anytime", "folder for the learning curves")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		result, err := anytime.Run(cmd.Context(), options, func(part string) { fmt.Fprintln(cmd.ErrOrStderr(), "running:", part) })
		if err != nil {
			return err
		}
		return errors.Join(printResult(cmd, result, *asJSON), result.Plot(*out))
	}
	return cmd
}
