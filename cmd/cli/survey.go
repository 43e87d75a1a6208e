package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"harrier/nodes"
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
	flags.StringVar(&f.scenario, "scenario", defaultScenario, scenarioChoices())
	flags.StringVar(&f.Field, "field", "", "mission file whose field replaces the scenario's")
	flags.StringVar(&f.Ground, "ground", "", "folder of aerial photographs to fly over")
	flags.StringVar(&f.Sim, "sim", survey.Embedded, "simulator: "+strings.Join(survey.Simulators.Names(), " or "))
	flags.StringVar(&f.World, "world", "", "Gazebo world: "+strings.Join(gazebo.Worlds(), ", "))
	flags.Uint64Var(&f.Seed, "seed", 1, "seed of the ground, the markers and the noise")
	flags.StringArrayVar(&f.ParamFiles, "params", nil, "ROS parameter file for the nodes")
	flags.StringArrayVarP(&f.set, "param", "p", nil, "parameter of the nodes, as name:=value")
}

func scenarioChoices() string {
	return "YAML file, or one of " + strings.Join(append(scenario.Benchmark(), scenario.Further()...), ", ")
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

// checkSections refuses parameters that would reach no node of a survey or a replay.
func checkSections(files []string) error {
	names := []string{"world"}
	for _, n := range nodes.All {
		names = append(names, n.Name)
	}
	return param.CheckSections(files, names, nodes.Parameters())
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
	if o.Scenario == nil {
		return nil, errors.New("--scenario is empty: give a " + scenarioChoices())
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
	if strings.EqualFold(f.Sim, survey.Embedded) && (f.World != "" || f.GUI) {
		return errors.New("--world and --gui need --sim gazebo")
	}
	if err := survey.CheckPolicy(f.policy); err != nil {
		return err
	}
	if err := checkSections(f.ParamFiles); err != nil {
		return err
	}
	level, log := slog.LevelError, cmd.ErrOrStderr()
	if f.verbose {
		level = slog.LevelInfo
	}
	s, err := f.prepare(ros.NewConsole(log, level))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.out, 0o755); err != nil {
		return err
	}
	ctx, abandon := context.WithCancel(cmd.Context())
	defer abandon()
	var fixed *logbook.Flight
	var comparison errgroup.Group
	bar, compare := newProgress(log), !f.noCompare && !strings.EqualFold(f.policy, survey.Fixed)
	flown, err := f.fly(ctx, s, survey.Watch{Step: func(_ *lockstep.Graph, r *rig.Rig) error {
		// The comparison waits for the first step, so that a mistake is reported at once.
		if compare {
			compare = false
			comparison.Go(func() (err error) {
				fixed, err = s.Aside().Fly(ctx, survey.Fixed, survey.Watch{})
				return err
			})
		}
		bar.show(r.Status().Covered)
		return nil
	}}, log)
	if bar.end(err == nil); err != nil {
		abandon()
	}
	if failure := comparison.Wait(); failure != nil && ctx.Err() == nil {
		fmt.Fprintln(log, "The best fixed setting could not be flown, so the report does not compare with it:", failure)
	}
	if flown == nil {
		return cmp.Or(interruption(cmd.Context()), err)
	}
	if cmd.Context().Err() != nil {
		err = nil
	}
	return errors.Join(err, conclude(cmd.OutOrStdout(), flown, fixed, f.out, f.json))
}

func interruption(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return errors.New("interrupted before there was a flight to report")
}

// conclude writes a flight's report, and prints its result even if that fails.
func conclude(w io.Writer, flown, fixed *logbook.Flight, folder string, asJSON bool) error {
	path := filepath.Join(folder, "report.html")
	unsaved := report.Save(path, flown, fixed)
	if asJSON {
		return errors.Join(unsaved, writeJSON(w, flown.Result))
	}
	text := report.Sentence(flown, fixed)
	if unsaved == nil {
		text += "\nReport: " + path
	}
	_, err := fmt.Fprintln(w, text)
	return errors.Join(unsaved, err)
}
