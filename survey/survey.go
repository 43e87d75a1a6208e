// Package survey flies simulated surveys: it puts the nodes and a world
// together under one of the benchmark's policies, and has the flight judged.
package survey

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/algo/plugin"
	"harrier/formats/mission"
	"harrier/nodes"
	"harrier/nodes/aircraft"
	"harrier/ros/param"
	"harrier/survey/logbook"
	"harrier/worlds"
	"harrier/worlds/camera"
	"harrier/worlds/embedded"
	"harrier/worlds/gazebo"
	"harrier/worlds/ground"
	"harrier/worlds/judge"
	"harrier/worlds/rig"
	"harrier/worlds/scenario"
)

// Options say what to fly. Only Scenario has to be set.
type Options struct {
	Scenario *scenario.Scenario
	// Field is a mission file whose field replaces the scenario's.
	Field string
	// Ground is a folder of photographs; empty for the procedural countryside.
	Ground string
	// Sim is one of Simulators; empty for the embedded one. World and GUI are Gazebo's.
	Sim, World string
	GUI        bool
	Seed       uint64
	// ParamFiles and then Params are given to every node.
	ParamFiles []string
	Params     map[string]any
	// Log takes the nodes' log; nil drops it.
	Log slog.Handler
}

// A Simulator is a kind of world.
type Simulator struct {
	// Scenario and Adapt, if set, fit a scenario and then its site to what the simulator can do.
	Scenario func(*Options) *scenario.Scenario
	Adapt    func(*worlds.Site, *Options) error
	// Open starts a world, with the aircraft hovering at a height.
	Open func(ctx context.Context, site *worlds.Site, o *Options, heightM float64) (worlds.World, error)
	// Params are those that the nodes need for its pictures.
	Params map[string]any
}

// Simulators holds the simulators by name.
var Simulators = plugin.NewRegistry[Simulator]("simulator")

// Embedded names the simulator that needs Go alone.
const Embedded = "embedded"

var embeddedSimulator = Simulator{
	Open: func(_ context.Context, site *worlds.Site, o *Options, heightM float64) (worlds.World, error) {
		return embedded.Open(site, heightM, o.Seed), nil
	},
	Params: map[string]any{"window_px": embedded.WindowPx},
}

func init() { Simulators.Register(Embedded, embeddedSimulator) }

// Survey is a site that is ready to be flown, under any policy and any number
// of times. It is safe for concurrent use.
type Survey struct {
	options   Options
	simulator Simulator
	site      worlds.Site
	table     *judge.Table
	// stated is what the operator would tell the nodes, and named the same by
	// name. params override the parameter files, and so leave out what those say.
	stated        statement
	named, params map[string]any
	// fieldFacts name a mission file, and say what was assumed in reading it.
	fieldFacts []logbook.Fact
}

type statement struct {
	aircraft.Params
	Field  mission.Source `param:"field"`
	FloorM float64        `param:"guard.floor_m" default:"0"`
}

// Prepare lays out a survey.
func Prepare(o Options) (s *Survey, err error) {
	o.Sim = strings.ToLower(cmp.Or(o.Sim, Embedded))
	s = &Survey{options: o}
	if s.simulator, err = Simulators.Get(o.Sim); err != nil {
		return nil, err
	}
	s.site.Scenario = o.Scenario
	if s.simulator.Scenario != nil {
		s.site.Scenario = s.simulator.Scenario(&o)
	}
	set, err := param.NewSet("/world", o.ParamFiles, o.Params)
	if err != nil {
		return nil, err
	}
	if err := set.Declare(&s.stated, nil); err != nil {
		return nil, err
	}
	if _, err := set.CheckNames(nodes.Parameters()); err != nil {
		return nil, err
	}
	given := valuesOf(set)
	if s.site.Field, err = s.field(); err != nil {
		return nil, err
	}
	if err := simulable(&s.stated.Params); err != nil {
		return nil, err
	}
	if s.site.Ground, err = groundIn(o.Ground); err != nil {
		return nil, err
	}
	s.site.Limits = s.stated.Limits
	s.site.Camera = camera.Model{Geometry: s.stated.Camera, Camera: s.site.Scenario.Camera}
	s.site.Markers = judge.Scatter(s.site.Field, judge.BenchmarkMarkers, s.stated.Camera.DetailM, rand.New(rand.NewPCG(o.Seed, 8)))
	if s.simulator.Adapt != nil {
		if err := s.simulator.Adapt(&s.site, &o); err != nil {
			return nil, err
		}
	}
	s.stated.Limits, s.stated.Camera, s.table = s.site.Limits, s.site.Camera.Geometry, tableOf(&s.site)
	s.stated.FloorM = cmp.Or(s.stated.FloorM, s.site.Limits.MinAltitudeM)

	s.named, s.params = valuesOf(set), map[string]any{"adapter": "twist_stamped"}
	for name, value := range o.Params {
		s.params[strings.ToLower(name)] = value
	}
	for name, value := range s.named {
		if value != given[name] {
			s.params[name] = value
		}
	}
	return s, nil
}

func valuesOf(set *param.Set) map[string]any {
	values := map[string]any{}
	for _, name := range param.Names(set.Specs()) {
		values[name] = set.Value(name)
	}
	return values
}

// simulable refuses a camera that the nodes could fly, but the simulators cannot be.
func simulable(p *aircraft.Params) error {
	const mostOblong, widestCellPx = 4, 50
	c := p.Camera
	switch coarsestM := widestCellPx * c.ResolutionM(p.Limits.MaxAltitudeM); {
	case c.PeriodS < rig.Tick.Seconds():
		return fmt.Errorf("camera.period_s is %g, and a simulated camera needs at least %g", c.PeriodS, rig.Tick.Seconds())
	case max(c.WidthPx, c.HeightPx) > mostOblong*min(c.WidthPx, c.HeightPx):
		return fmt.Errorf("camera.width_px and camera.height_px are %d and %d, and in a simulated camera neither may be over %d times the other", c.WidthPx, c.HeightPx, mostOblong)
	case c.DetailM > coarsestM:
		return fmt.Errorf("camera.detail_m is %g, and the simulator draws no detail over %.2g m, which is %d pixels from limits.max_altitude_m", c.DetailM, coarsestM, widestCellPx)
	}
	return nil
}

// field reads the field, and takes over what its file says of the camera and the overlaps.
func (s *Survey) field() (*field.Field, error) {
	source := &s.stated.Field
	if s.options.Field == "" && source.File == "" {
		if !source.Given() {
			source.WidthM, source.LengthM = s.site.Scenario.WidthM, s.site.Scenario.LengthM
		}
		return source.Load()
	}
	path, err := filepath.Abs(cmp.Or(s.options.Field, source.File))
	if err != nil {
		return nil, err
	}
	m, err := mission.Open(path, nil)
	if err != nil {
		return nil, err
	}
	s.fieldFacts = []logbook.Fact{{Name: "Field", Value: strings.Join(append([]string{filepath.Base(path)}, m.Notes...), "; ")}}
	m.Settings.Apply(&s.stated.Camera, &s.stated.Limits)
	if *source = (mission.Source{File: path}); m.Field.Origin != nil {
		source.LatitudeDeg, source.LongitudeDeg = m.Field.Origin.LatitudeDeg, m.Field.Origin.LongitudeDeg
	}
	return m.Field, nil
}

// Params are the parameters that the nodes need in order to fly this survey.
func (s *Survey) Params() map[string]any {
	params := maps.Clone(s.params)
	maps.Copy(params, s.named)
	maps.Copy(params, s.simulator.Params)
	return params
}

// Aside returns the same survey with no window and no log, to be flown beside this one.
func (s *Survey) Aside() *Survey {
	aside := *s
	aside.options.GUI, aside.options.Log = false, nil
	return &aside
}

// startHeightM is where the benchmark's aircraft starts, or as near as the limits allow.
func (s *Survey) startHeightM() float64 {
	return max(s.site.Limits.MinAltitudeM, min(60, s.site.Limits.MaxAltitudeM))
}

func (s *Survey) facts(policy string) []logbook.Fact {
	o, world := &s.options, "procedural"
	if o.Sim == Gazebo {
		world = cmp.Or(o.World, gazebo.Worlds()[0])
	}
	return append([]logbook.Fact{
		{Name: "Policy", Value: policy}, {Name: "Simulator", Value: o.Sim},
		{Name: "Ground", Value: cmp.Or(o.Ground, world)}, {Name: "Seed", Value: fmt.Sprint(o.Seed)},
	}, s.fieldFacts...)
}

// Grounds and tables take a while to make, and are shared by all the surveys of a process.
var grounds, tables sync.Map

func groundIn(folder string) (ground.Ground, error) {
	if folder == "" {
		return ground.Countryside(), nil
	}
	load, _ := grounds.LoadOrStore(folder, sync.OnceValues(func() (ground.Ground, error) { return ground.Photographs(folder) }))
	return load.(func() (ground.Ground, error))()
}

func tableOf(site *worlds.Site) *judge.Table {
	type key struct {
		camera.Model
		ground.Ground
		flight.Limits
	}
	table, _ := tables.LoadOrStore(key{site.Camera, site.Ground, site.Limits}, &judge.Table{Camera: site.Camera, Ground: site.Ground, Limits: site.Limits})
	return table.(*judge.Table)
}
