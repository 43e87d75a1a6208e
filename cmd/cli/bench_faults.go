package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"harrier/bench/faults"
)

func init() { benchmarks = append(benchmarks, newBenchFaults, newBenchEndurance) }

func newBenchFaults() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "faults",
		Short: "Fly through failures of sensors, clock, network and nodes; fail if the safety promise is broken",
		Args:  cobra.NoArgs,
	}
	only := cmd.Flags().String("only", "", "fly the faults whose names contain this")
	seed := cmd.Flags().Uint64("seed", 200, "first random seed")
	seeds := cmd.Flags().Int("seeds", 3, "flights with each fault")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *seeds < 1 {
			return errors.New("--seeds must be at least 1")
		}
		table, err := faults.Run(cmd.Context(), *only, *seed, *seeds)
		if err != nil {
			return err
		}
		return errors.Join(printResult(cmd, table, *asJSON), table.Err())
	}
	return cmd
}

func newBenchEndurance() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "endurance",
		Short: "Follow memory and delay through a long simulated flight; fail if either grows",
		Args:  cobra.NoArgs,
	}
	length := cmd.Flags().Duration("for", 24*time.Hour, "simulated length of the flight")
	tenfold := cmd.Flags().Bool("tenfold", false, "send odometry and pictures at ten times the usual rate")
	seed := cmd.Flags().Uint64("seed", 100, "random seed")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *length < 2*time.Minute || *length > 240*time.Hour {
			return errors.New("--for must be from 2m to 240h")
		}
		result, err := faults.Endure(cmd.Context(), *length, *tenfold, *seed)
		if err != nil {
			return err
		}
		return errors.Join(printResult(cmd, result, *asJSON), result.Err())
	}
	return cmd
}
