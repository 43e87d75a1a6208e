package cli

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/ros/param"
	"harrier/survey"
	"harrier/survey/logbook"
	"harrier/survey/report"
	"harrier/worlds/gazebo"
	"harrier/worlds/rig"
	"harrier/worlds/scenario"
)

func init() { commands = append(commands, surveyCommand) }

// siteFlags are the flags that say what to fly.
type siteFlags struct {
	survey.Options
	scenario string
	set      []string
}

func (f *siteFlags) add(flags *pflag.FlagSet, defaultScenario string) {
	flags.StringVar(&f.scenario, "scenario", defaultScenario, "YAML file, or one of "+strings.Join(append(scenario.Benchmark(), scenario.Further()...), ", "))
	flags.StringVar(&f.Field, "field", "", "mission file whose field replaces the scenario's")
	flags.StringVar(&f.Ground, "ground", "", "folder of aerial photographs to fly over")
	flags.StringVar(&f.Sim, "sim", survey.Embedded, "simulator: "+strings.Join(survey.Simulators.Names(), " or "))
	flags.StringVar(&f.World, "world", "", "Gazebo world: "+strings.Join(gazebo.Worlds(), ", "))
	flags.Uint64Var(&f.Seed, "seed", 1, "seed of the ground, the markers and the noise")
	flags.StringArrayVar(&f.ParamFiles, "params", nil, "ROS parameter file for the nodes")
	flags.StringArrayVarP(&f.set, "param", "p", nil, "parameter of the nodes, as name:=value")
}

// options leaves Scenario nil when none is named.
func (f *siteFlags) options() (o survey.Options, err error) {
	o = f.Options
	if o.Params, err = assignments(f.set, param.ParseValue); err != nil {
		return o, err
	}
	if f.scenario != "" {
		o.Scenario, err = scenario.Load(f.scenario)
	}
	return o, err
}

// assignments reads the values of a flag that takes name:=value.
func assignments[T any](given []string, parse func(string) T) (map[string]T, error) {
	values := map[string]T{}
	for _, assignment := range given {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, fmt.Errorf("%q: write it as name:=value", assignment)
		}
		values[strings.TrimSuffix(name, ":")] = parse(value)
	}
	return values, nil
}

func (f *siteFlags) prepare(log slog.Handler) (*survey.Survey, error) {
	o, err := f.options()
	if err != nil {
		return nil, err
	}
	o.Log = log
	return survey.Prepare(o)
}

type surveyFlags struct {
	siteFlags
	policy, out, record      string
	json, verbose, noCompare bool
}

func surveyCommand() *cobra.Command {
	var f surveyFlags
	cmd := &cobra.Command{
		Use:   "survey",
		Short: "Fly a simulated survey and write its report",
		Args:  f.takeRecordPath,
		RunE:  func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	f.add(flags, "showers")
	flags.StringVar(&f.policy, "policy", survey.Adaptive, strings.Join(survey.Policies, ", "))
	flags.StringVar(&f.out, "out", "out", "folder for report.html")
	flags.StringVar(&f.record, "record", "", "record the flight as a rosbag2 in this new folder or .mcap file")
	flags.Lookup("record").NoOptDefVal = besideReport
	flags.BoolVar(&f.GUI, "gui", false, "open Gazebo's window")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	flags.BoolVar(&f.noCompare, "no-compare", false, "do not also fly the best fixed setting for the report")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print the nodes' log")
	return cmd
}

func (f *surveyFlags) run(cmd *cobra.Command) error {
	if f.Sim == survey.Embedded && (f.World != "" || f.GUI) {
		return errors.New("--world and --gui need --sim gazebo")
	}
	level := slog.LevelError
	if f.verbose {
		level = slog.LevelInfo
	}
	s, err := f.prepare(ros.NewConsole(cmd.ErrOrStderr(), level))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.out, 0o755); err != nil {
		return err
	}
	var flown, fixed *logbook.Flight
	flights, ctx := errgroup.WithContext(cmd.Context())
	flights.Go(func() (err error) {
		bar, watch := progress(cmd.ErrOrStderr())
		defer bar.Exit()
		flown, err = f.fly(ctx, s, watch, cmd.ErrOrStderr())
		return err
	})
	if !f.noCompare && !strings.EqualFold(f.policy, survey.Fixed) {
		flights.Go(func() (err error) {
			fixed, err = s.Fly(ctx, survey.Fixed, survey.Watch{Unseen: true})
			return err
		})
	}
	if err := flights.Wait(); err != nil {
		return err
	}
	return conclude(cmd.OutOrStdout(), flown, fixed, f.out, f.json)
}

// progress follows the share of the field that is covered.
func progress(w io.Writer) (*progressbar.ProgressBar, survey.Watch) {
	bar := progressbar.NewOptions(100, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription("surveying"),
		progressbar.OptionSetPredictTime(false), progressbar.OptionOnCompletion(func() { fmt.Fprintln(w) }))
	shown := 0
	return bar, survey.Watch{Step: func(_ *lockstep.Graph, r *rig.Rig) error {
		percent := min(int(100*r.Status().Covered+0.5), 99)
		if percent == shown {
			return nil
		}
		shown = percent
		return bar.Set(percent)
	}}
}

// conclude writes a flight's report, and prints its result.
func conclude(w io.Writer, flown, fixed *logbook.Flight, folder string, asJSON bool) error {
	path := filepath.Join(folder, "report.html")
	if err := report.Save(path, flown, fixed); err != nil {
		return err
	}
	if asJSON {
		return writeJSON(w, flown.Result)
	}
	_, err := fmt.Fprintf(w, "%s\nReport: %s\n", report.Sentence(flown, fixed), path)
	return err
}
