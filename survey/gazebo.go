package survey

import (
	"context"
	"fmt"

	"harrier/worlds"
	"harrier/worlds/gazebo"
	"harrier/worlds/gazebo/scene"
	"harrier/worlds/scenario"
)

// Gazebo names the simulator that runs Gazebo Harmonic.
const Gazebo = "gazebo"

func init() {
	Simulators.Register(Gazebo, Simulator{
		Scenario: func(o *Options) *scenario.Scenario {
			if o.Scenario.BuiltIn && o.Field == "" {
				return gazebo.Shorten(o.Scenario)
			}
			return o.Scenario
		},
		Adapt: func(site *worlds.Site, o *Options) error { return gazebo.Adapt(site, o.World) },
		Open: func(ctx context.Context, site *worlds.Site, o *Options, heightM float64) (worlds.World, error) {
			return gazebo.Open(ctx, site, gazeboOptions(o), heightM)
		},
	})
}

func gazeboOptions(o *Options) gazebo.Options {
	return gazebo.Options{World: o.World, Photographs: o.Ground != "", GUI: o.GUI, Seed: o.Seed}
}

// WriteWorld writes the survey's world for a Gazebo that runs by itself, and returns its SDF file.
func (s *Survey) WriteWorld(folder string) (string, error) {
	if s.options.Sim != Gazebo {
		return "", fmt.Errorf("only the simulator %s has a world to write", Gazebo)
	}
	laid, err := gazebo.Lay(&s.site, gazeboOptions(&s.options))
	if err != nil {
		return "", err
	}
	return laid.Write(folder, scene.Free)
}
