package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	bench "harrier/bench/survey"
	"harrier/survey"
	"harrier/survey/logbook"
)

func init() { benchmarks = append(benchmarks, benchSurveyCommand) }

func benchSurveyCommand() *cobra.Command {
	var (
		site   siteFlags
		o      bench.Options
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "survey",
		Short: "Fly a scenario, or all eight, under each policy",
		Long: "Fly a scenario, or all eight, under each policy.\n\n" +
			"For one scenario and seed, the JSON is an object keyed by policy. For one seed of all\n" +
			"scenarios it is such an object for each, and for several seeds a list of all the flights.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if o.Seeds < 1 {
				return errors.New("--seeds must be at least 1")
			}
			if err := checkSections(site.ParamFiles); err != nil {
				return err
			}
			if o.Options, err = site.options(); err != nil {
				return err
			}
			runs, err := bench.Fly(cmd.Context(), o, func(flown, of int) { fmt.Fprintf(cmd.ErrOrStderr(), "flight %d of %d\n", flown, of) })
			if err != nil {
				return err
			}
			if !asJSON {
				return bench.WriteTable(cmd.OutOrStdout(), runs)
			}
			if o.Seeds > 1 {
				return printJSON(cmd, runs)
			}
			byScenario := map[string]map[string]logbook.Result{}
			for _, run := range runs {
				if byScenario[run.Scenario] == nil {
					byScenario[run.Scenario] = map[string]logbook.Result{}
				}
				byScenario[run.Scenario][run.Arm] = run.Result
			}
			if o.Scenario != nil {
				return printJSON(cmd, byScenario[o.Scenario.Name])
			}
			return printJSON(cmd, byScenario)
		},
	}
	flags := cmd.Flags()
	site.add(flags, "")
	flags.IntVar(&o.Seeds, "seeds", 1, "number of seeds, counted from --seed")
	flags.StringSliceVar(&o.Arms, "policies", survey.Policies, "any of "+strings.Join(bench.Arms(), ", "))
	flags.StringVar(&o.Camera, "camera", "", "simulate a camera that is not as the nodes assume: worse, better or unsteady")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
