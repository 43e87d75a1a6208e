package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"harrier/nodes"
	"harrier/nodes/quality"
	"harrier/ros/param"
	"harrier/survey/album"
)

func init() { commands = append(commands, newCalibrate) }

func newCalibrate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "calibrate --altitude METRES IMAGE…",
		Short: `Find what "good enough" means from pictures that you accept`,
		Long: `Give a few pictures that are just good enough for your purpose, or a folder of them,
taken by the survey's camera from one height, in like weather.
Prints a ROS parameter file under which those pictures
are kept, and clearly worse ones are not.`,
		Args: cobra.MinimumNArgs(1),
	}
	heightM := cmd.Flags().Float64("altitude", 0, "height above the ground from which the pictures were taken, in m")
	fovDeg := cmd.Flags().Float64("fov", 0, "field of view across the pictures, in degrees (default camera.fov_deg)")
	files := cmd.Flags().StringArray("params", nil, "ROS parameter file that the aircraft flies with")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if inRange := *heightM >= 1 && *heightM <= 500; !inRange {
			return errors.New("give --altitude, from 1 to 500: the height in metres from which the pictures were taken")
		}
		overrides := map[string]any{}
		if cmd.Flags().Changed("fov") {
			overrides["camera.fov_deg"] = *fovDeg
		}
		var p quality.Params
		set, err := param.NewSet("/quality", *files, overrides)
		if err == nil {
			err = set.Declare(&p, nil)
		}
		if err == nil {
			_, err = set.CheckNames(nodes.Parameters())
		}
		if err != nil {
			return err
		}
		pictures, err := album.Measure(cmd.Context(), paths, p.Measure, true)
		if err != nil {
			return err
		}
		calibration, err := album.Calibrate(pictures, p.Camera, p.Scene, *heightM)
		if err != nil {
			return err
		}
		return calibration.Print(cmd.OutOrStdout())
	}
	return cmd
}
