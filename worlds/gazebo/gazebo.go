// Package gazebo flies the helicopter in Gazebo Harmonic, which it runs as a
// child process in lockstep. Gazebo supplies the physics and draws the ground;
// package camera adds the weather to each frame, as in the embedded simulator.
package gazebo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/worlds"
	"harrier/worlds/gazebo/link"
	"harrier/worlds/gazebo/scene"
	"harrier/worlds/ground"
	"harrier/worlds/helicopter"
)

// Options choose a world and how it runs.
type Options struct {
	// World is one of Worlds; empty is the default.
	World string
	// Photographs textures the parcels with pieces of the site's ground.
	Photographs bool
	// GUI opens Gazebo's window.
	GUI bool
	// Seed lays out the landscape and draws the camera's noise.
	Seed uint64
}

// World is a running Gazebo. It implements worlds.World.
type World struct {
	site   *worlds.Site
	scene  *scene.Scene
	server *server
	failed bool

	state    helicopter.State
	controls helicopter.Controls
	wind     r3.Vec
	// ahead is how far whole steps of the physics have overshot the time asked for.
	ahead time.Duration
	darkroom
}

// Open starts Gazebo on a site that Adapt has fitted to the same world, and takes off to a height.
func Open(ctx context.Context, site *worlds.Site, o Options, heightM float64) (*World, error) {
	laid, err := Lay(site, o)
	if err != nil {
		return nil, err
	}
	running, err := start(ctx, laid, o.GUI)
	if err != nil {
		return nil, err
	}
	w := &World{site: site, scene: laid, server: running, darkroom: newDarkroom(site, o.Seed)}
	if err := w.takeOff(heightM); err != nil {
		return nil, errors.Join(err, running.close())
	}
	return w, nil
}

// Lay lays out a world on a site that Adapt has fitted to it.
func Lay(site *worlds.Site, o Options) (*scene.Scene, error) {
	landscape, err := scene.Named(o.World)
	if err != nil {
		return nil, err
	}
	laid := scene.New(landscape, site.Field, site.Camera.Geometry, site.Markers, ground.TexelM*site.Camera.Slowdown, o.Seed)
	if o.Photographs {
		laid.Photographs = site.Ground
	}
	return laid, nil
}

// Step implements worlds.World.
func (w *World) Step(dt time.Duration, command *helicopter.Command, wind r3.Vec) (helicopter.State, float64, error) {
	w.wind = wind
	err := w.run(link.Request{Duration: dt, Command: command, Wind: wind, Armed: true})
	return w.state, w.heightM(), err
}

func (w *World) run(request link.Request) error {
	due := request.Duration - w.ahead
	request.Duration = max(1, (due+scene.Step-1)/scene.Step) * scene.Step
	w.ahead = request.Duration - due
	reply, err := w.ask(request)
	if err != nil {
		return err
	}
	w.state, w.controls, w.rgb = reply.State, reply.Controls, nil
	return nil
}

func (w *World) ask(request link.Request) (link.Reply, error) {
	reply, err := w.server.ask(request)
	w.failed = w.failed || err != nil
	return reply, err
}

func (w *World) heightM() float64 {
	at := w.state.Position
	return at.Z - w.scene.ElevationM(at.X, at.Y)
}

// Close implements worlds.World: it returns to the pad and lands, unless
// the flight has been cut short, and ends Gazebo.
func (w *World) Close() error {
	var err error
	if !w.failed && w.server.stopped() == nil {
		if err = w.land(); err != nil {
			err = fmt.Errorf("landing: %w", err)
		}
	}
	return errors.Join(err, w.server.close())
}
