package cli

import (
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/spf13/cobra"

	"harrier/algo/td"
	"harrier/formats/modelfile"
	"harrier/formats/rewardlog"
)

func init() { commands = append(commands, newTrain) }

func newTrain() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train LOG.csv --model FILE",
		Short: "Fit the value model to a log",
		Long: `Fits the value model to the columns speed, altitude and reward, in any units.
Rows are in the order of time. Rows with a missing value are left out.`,
		Args: cobra.ExactArgs(1),
	}
	s, flags := td.Defaults(), cmd.Flags()
	path := flags.String("model", "", "file to write")
	flags.Float64Var(&s.Gamma, "gamma", s.Gamma, "discount on each later reward")
	flags.IntVar(&s.Experts, "experts", s.Experts, "most experts: one is added for each context found")
	flags.StringVar(&s.Expert, "expert", s.Expert, "expert plugin")
	flags.IntVar(&s.Hidden, "hidden-units", s.Hidden, "hidden units in each expert")
	seed := flags.Uint64("seed", 1, "seed of the first weights")
	cobra.CheckErr(cmd.MarkFlagRequired("model"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := s.Validate(); err != nil {
			return err
		}
		in, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer in.Close()
		steps, err := rewardlog.Read(in)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		model, err := td.Train(steps, s, rand.New(rand.NewPCG(*seed, 0)))
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		if err := modelfile.Save(*path, modelfile.File{Model: model}); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: rows read: %d, contexts found: %d\n", *path, len(steps), model.Contexts())
		return nil
	}
	return cmd
}
