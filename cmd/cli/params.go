package cli

//go:generate sh -c "go run ../harrier params > ../../params/harrier.yaml"
//go:generate sh -c "go run ../harrier params --markdown > ../../docs/parameters.md"

import (
	"fmt"

	"github.com/spf13/cobra"

	"harrier/nodes"
	"harrier/nodes/reference"
)

func init() { commands = append(commands, paramsCommand) }

func paramsCommand() *cobra.Command {
	var markdown bool
	cmd := &cobra.Command{
		Use:   "params",
		Short: "Print every parameter with its default, as a ROS parameter file",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			write := reference.YAML
			if markdown {
				write = reference.Markdown
			}
			_, err := fmt.Fprint(cmd.OutOrStdout(), write(nodes.All))
			return err
		},
	}
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print the reference page instead")
	return cmd
}
