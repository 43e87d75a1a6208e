package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"harrier/bench/faults"
)

func init() { benchmarks = append(benchmarks, newBenchFaults) }

func newBenchFaults() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "faults",
		Short: "Fly through failures of sensors, clock, network and nodes; fail if the safety promise is broken",
		Args:  cobra.NoArgs,
	}
	only := cmd.Flags().String("only", "", "fly the faults whose names contain this")
	seed := cmd.Flags().Uint64("seed", 100, "first random seed")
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
		if *asJSON {
			return errors.Join(printJSON(cmd, table), table.Err())
		}
		return errors.Join(table.Print(cmd.OutOrStdout()), table.Err())
	}
	return cmd
}
