package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"harrier/nodes"
	"harrier/ros"
	"harrier/survey"
	"harrier/survey/logbook"
	"harrier/worlds/scenario"
)

func init() {
	commands = append(commands, worldParamsCommand)
	nodes.All = append(nodes.All, nodes.Node{
		Name: "world", Doc: "Simulates the aircraft and its camera, judges the survey and writes the report.", New: newWorld, Params: []any{worldParams{}},
	})
}

type worldParams struct {
	Sim        string  `param:"sim" default:"embedded" readonly:"true" doc:"Simulator: embedded or gazebo."`
	Scenario   string  `param:"scenario" default:"showers" readonly:"true" doc:"Scenario's name or file."`
	World      string  `param:"world" default:"" readonly:"true" doc:"Gazebo world."`
	Field      string  `param:"field_file" default:"" readonly:"true" doc:"Mission file whose field replaces the scenario's."`
	Ground     string  `param:"ground" default:"" readonly:"true" doc:"Folder of aerial photographs to fly over."`
	NodeParams string  `param:"node_params" default:"" readonly:"true" doc:"The nodes' parameter file, for its limits and camera."`
	GUI        bool    `param:"gui" default:"false" readonly:"true" doc:"Open Gazebo's window."`
	Seed       int     `param:"seed" default:"1" range:"0,2147483647" readonly:"true" doc:"Seed of the ground, the markers and the noise."`
	Rate       float64 `param:"rate" default:"3" range:"0.1,100" readonly:"true" doc:"Simulated seconds to a real one, at most."`
	Out        string  `param:"out" default:"out" readonly:"true" doc:"Folder for report.html."`
}

func newWorld(n *ros.Node) error {
	var p worldParams
	if err := n.Declare(&p, nil); err != nil {
		return err
	}
	o := survey.Options{Sim: p.Sim, World: p.World, Field: p.Field, Ground: p.Ground, GUI: p.GUI, Seed: uint64(p.Seed)}
	if p.NodeParams != "" {
		o.ParamFiles = []string{p.NodeParams}
	}
	var err error
	if o.Scenario, err = scenario.Load(p.Scenario); err != nil {
		return err
	}
	s, err := survey.Prepare(o)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(p.Out, 0o755); err != nil {
		return err
	}
	return s.Serve(n, p.Rate, func(flown *logbook.Flight) error {
		if err := conclude(os.Stdout, flown, nil, p.Out, false); err != nil || flown.Result.Passed || flown.Result.Interrupted {
			return err
		}
		return errors.New("the survey did not pass")
	})
}

func worldParamsCommand() *cobra.Command {
	var f siteFlags
	cmd := &cobra.Command{
		Use:   "world-params",
		Short: "Print the parameter file with which the nodes fly in a simulated world",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := f.prepare(nil)
			if err != nil {
				return err
			}
			params := s.Params()
			params["use_sim_time"] = true
			return yaml.NewEncoder(cmd.OutOrStdout()).Encode(map[string]any{"/**": map[string]any{"ros__parameters": params}})
		},
	}
	f.add(cmd.Flags(), "showers")
	return cmd
}
