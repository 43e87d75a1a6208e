package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"harrier/formats/modelfile"
	"harrier/formats/rewardlog"
)

func init() { commands = append(commands, newPredict) }

func newPredict() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict LOG.csv --model FILE",
		Short: "Forecast the value and the context for each row of a log",
		Long: `Prints CSV, a row for each row of the log: value, context_0, context_1 and so on.
Row t forecasts the discounted sum of the rewards from t on, in the reward's
units, from the states up to t and the rewards before t.`,
		Args: cobra.ExactArgs(1),
	}
	path := cmd.Flags().String("model", "", "file written by harrier train or by the value node")
	cobra.CheckErr(cmd.MarkFlagRequired("model"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := modelfile.Load(*path)
		if err != nil {
			return err
		}
		in, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer in.Close()
		if err := rewardlog.Predict(file.Model, in, cmd.OutOrStdout()); err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		return nil
	}
	return cmd
}
