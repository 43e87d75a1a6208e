package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"harrier/bench/topics"
)

func init() { benchmarks = append(benchmarks, newBenchTopics) }

func newBenchTopics() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "topics",
		Short: "Measure the nodes' delay, processor time and memory as processes over DDS",
		Args:  cobra.NoArgs,
	}
	span := cmd.Flags().Duration("time", 45*time.Second, "how long each of the three loads is measured")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *span < time.Second {
			return errors.New("--time must be at least 1s")
		}
		result, err := topics.Run(cmd.Context(), Transport, *span)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(cmd, result)
		}
		return result.Print(cmd.OutOrStdout())
	}
	return cmd
}
