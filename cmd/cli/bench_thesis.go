package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"harrier/bench/thesis"
)

func init() { benchmarks = append(benchmarks, newBenchThesis) }

func newBenchThesis() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "thesis",
		Short: "Repeat the thesis's tables and graphs, and measure the value model beside its peers",
		Args:  cobra.NoArgs,
	}
	var o thesis.Options
	flags := cmd.Flags()
	flags.Uint64Var(&o.FirstSeed, "seed", 2000, "first random seed")
	flags.IntVar(&o.Seeds, "seeds", 20, "runs behind each figure")
	flags.IntVar(&o.LongSteps, "steps", 20000, "rows of the long log, and steps of learning in flight")
	dir := flags.String("out", "out/thesis", "folder for the graphs")
	asJSON := flags.Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if o.Command, err = os.Executable(); err != nil {
			return err
		}
		result, err := thesis.Run(cmd.Context(), o, func(part string) { fmt.Fprintln(cmd.ErrOrStderr(), "running:", part) })
		if err != nil {
			return err
		}
		if err := printResult(cmd, result, *asJSON); err != nil {
			return err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "drawing the graphs in", *dir)
		return result.Draw(*dir)
	}
	return cmd
}
