package cli

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"harrier/algo/quality"
	"harrier/formats/table"
	"harrier/survey/album"
)

func init() { commands = append(commands, newQuality) }

func newQuality() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "quality IMAGE…",
		Short: "Measure the smear, haze and noise of JPEG and PNG pictures",
		Long: `Prints CSV, a row for each picture. A folder stands for the pictures below it.
A file that cannot be read is named at the end, and does not stop the others.`,
		Args: cobra.MinimumNArgs(1),
	}
	measure := cmd.Flags().String("measure", quality.DefaultMeasure, "quality measure plugin")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		pictures, err := album.Measure(cmd.Context(), paths, *measure, false)
		if err != nil {
			return err
		}
		out := table.NewWriter(cmd.OutOrStdout(), "file", "quality", "blur_px", "transmission", "noise")
		short := func(v float64) float64 { return math.Round(v*1e4) / 1e4 }
		var failures []error
		for _, p := range pictures {
			if failures = append(failures, p.Err); p.Err == nil {
				out.Row(p.File, short(p.Quality), short(p.BlurPx.Value), short(p.Transmission), short(p.Noise))
			}
		}
		return errors.Join(append(failures, out.Flush())...)
	}
	return cmd
}
