package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"harrier/survey"
	"harrier/worlds/gazebo"
)

func init() { commands = append(commands, worldCommand) }

func worldCommand() *cobra.Command {
	var f siteFlags
	var out string
	cmd := &cobra.Command{
		Use:   "world [" + strings.Join(gazebo.Worlds(), "|") + "]",
		Short: "Write a Gazebo world, to run with gz sim",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.Sim = survey.Gazebo; len(args) > 0 {
				f.World = args[0]
			}
			s, err := f.prepare(nil)
			if err != nil {
				return err
			}
			file, err := s.WriteWorld(out)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), file)
			}
			return err
		},
	}
	f.add(cmd.Flags(), "showers")
	cmd.Flags().Lookup("sim").Hidden = true
	cmd.Flags().StringVar(&out, "out", "out/world", "folder for world.sdf, its meshes and its textures")
	return cmd
}
