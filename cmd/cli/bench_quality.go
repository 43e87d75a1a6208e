package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"harrier/bench/quality"
)

func init() { benchmarks = append(benchmarks, newBenchQuality) }

func newBenchQuality() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "quality",
		Short: "Rank spoilt photographs, and time the measure beside OpenCV, and replay",
		Args:  cobra.NoArgs,
	}
	ground := cmd.Flags().String("ground", "../shared/data/aerial", "folder of sharp, clear photographs, with a subfolder for each site")
	repeats := cmd.Flags().Int("repeats", 20, "times that each photograph is spoilt, and each frame timed")
	seed := cmd.Flags().Uint64("seed", 100, "random seed")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if *repeats < 1 {
			return errors.New("--repeats must be at least 1")
		}
		var result quality.Result
		if result.Speed, err = quality.Time(cmd.Context(), *ground, *repeats); err != nil {
			return err
		}
		if result.Replay, err = quality.TimeReplay(cmd.Context(), *ground); err != nil {
			return err
		}
		if result.Accuracy, err = quality.Rank(cmd.Context(), *ground, *repeats, *seed); err != nil {
			return err
		}
		return printResult(cmd, result, *asJSON)
	}
	return cmd
}
