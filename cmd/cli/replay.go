package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"harrier/ros/param"
	"harrier/survey/replay"
	"harrier/survey/report"
)

func init() { commands = append(commands, replayCommand) }

type replayFlags struct {
	replay.Options
	set, topics []string
	out         string
	json        bool
}

func replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay BAG",
		Short: "Show what Harrier would have advised on a recorded flight",
		Long: `Replay reads a rosbag2 recording: its folder, or one .mcap or .db3 file. It finds the
odometry and the pictures, says where the pictures were unusable and what Harrier would
have advised, and writes report.html.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.ParamFiles, "params", nil, "ROS parameter file for the nodes")
	flags.StringArrayVarP(&f.set, "param", "p", nil, "parameter of the nodes, as name:=value")
	flags.StringArrayVarP(&f.topics, "remap", "r", nil, "recorded topic to use, as input:=topic; the inputs are "+strings.Join(replay.Inputs(), ", "))
	flags.StringVar(&f.CaseFile, "cases", "", "case base to add to; it is made if it does not exist")
	flags.StringVar(&f.out, "out", "out", "folder for report.html")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON, with every goal")
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command, path string) (err error) {
	if f.Params, err = assignments(f.set, param.ParseValue); err != nil {
		return err
	}
	if f.Topics, err = assignments(f.topics, strings.TrimSpace); err != nil {
		return err
	}
	if err := checkSections(f.ParamFiles); err != nil {
		return err
	}
	result, err := replay.Run(cmd.Context(), path, f.Options)
	if err != nil {
		return err
	}
	if err := printResult(cmd, result, f.json); err != nil || result.Flight == nil {
		return err
	}
	if err := os.MkdirAll(f.out, 0o755); err != nil {
		return err
	}
	page := filepath.Join(f.out, "report.html")
	if err := report.Save(page, result.Flight, nil); err != nil {
		return err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Report:", page)
	return nil
}
