package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"harrier/algo/monitor"
	"harrier/formats/table"
)

func init() { commands = append(commands, newMonitor) }

func newMonitor() *cobra.Command {
	var detector string
	var columns []string
	cmd := &cobra.Command{
		Use:   "monitor SERIES.csv",
		Short: "Find where a series changes in level or spread",
		Long: `Reads the columns of numbers once, in order, and prints a row for each alarm:
the row that raised it, the row where the change began (both counted from 0),
and the column. It needs no tuning. Give - to read standard input.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			newDetector, err := monitor.Detectors.Get(detector)
			if err != nil {
				return err
			}
			in := cmd.InOrStdin()
			if args[0] != "-" {
				file, err := os.Open(args[0])
				if err != nil {
					return err
				}
				defer file.Close()
				in = file
			}
			series, err := table.NewReader(in, columns...)
			if err == nil {
				var skipped []int
				if len(columns) == 0 {
					skipped = clocksAmong(series.Columns(), cmd.ErrOrStderr())
				}
				err = printAlarms(cmd, series, skipped, newDetector(make([]float64, len(series.Columns()))))
			}
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&detector, "detector", monitor.Default, "change detector: "+strings.Join(monitor.Detectors.Names(), ", "))
	cmd.Flags().StringSliceVar(&columns, "columns", nil, "columns to watch (default: all that hold numbers, but for a time or an index)")
	return cmd
}

// clocksAmong lists the times and indices, unless there is nothing else to
// watch. One that ticks slowly or starts again would raise alarms of its own.
func clocksAmong(names []string, log io.Writer) (clocks []int) {
	for i, name := range names {
		if table.IsClock(name) {
			clocks = append(clocks, i)
		}
	}
	if len(clocks) == len(names) {
		return nil
	}
	for _, i := range clocks {
		fmt.Fprintf(log, "%q is taken for a time or an index: to watch it, give --columns\n", names[i])
	}
	return clocks
}

// printAlarms prints each alarm as it comes, so that a live series can be piped in.
func printAlarms(cmd *cobra.Command, series *table.Reader, skipped []int, detector monitor.Detector) error {
	out := table.NewWriter(cmd.OutOrStdout(), "alarm_row", "change_row", "column")
	for row := 0; cmd.Context().Err() == nil; row++ {
		sample, err := series.Next()
		if errors.Is(err, io.EOF) {
			return out.Flush()
		} else if err != nil {
			return err
		}
		for _, i := range skipped {
			sample[i] = math.NaN()
		}
		if change, alarm := detector.Observe(sample); alarm {
			out.Row(row, row-change.Age, series.Columns()[change.Column])
			if err := out.Flush(); err != nil {
				return err
			}
		}
	}
	return cmd.Context().Err()
}
