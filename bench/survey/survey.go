// Package survey is the survey benchmark: the same flights under each policy,
// and under Harrier with one of its parts taken away.
package survey

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"harrier/survey"
	"harrier/survey/logbook"
	"harrier/worlds/scenario"
)

// SecondFlight is Harrier with the case base that it has from one flight
// before, in the same weather over other ground.
const SecondFlight = "second-flight"

// ablations are the parameters that take one part away from Harrier.
var ablations = map[string]map[string]any{
	"no-value":    {"use_value": false},
	"one-expert":  {"experts": 1},
	"no-learning": {"learning.effort": 0},
	"no-cases":    {"learning.cases": false},
}

// Arms lists all that can be flown: the policies, the ablations and the second flight.
func Arms() []string {
	return slices.Concat(survey.Policies, slices.Sorted(maps.Keys(ablations)), []string{SecondFlight})
}

// Cameras are departures of the simulator from what the nodes assume.
var Cameras = map[string]scenario.Camera{
	"worse":  {OpticsSigmaPx: 0.9, Airlight: 0.7, FullWellE: 3000, ReadNoiseE: 5, DelayS: 0.5},
	"better": {OpticsSigmaPx: 0.6, Airlight: 0.5, FullWellE: 8000, ReadNoiseE: 2, DelayS: 0.5},
	"unsteady": func() scenario.Camera {
		c := scenario.StandardCamera
		c.PointingDeg = 1
		return c
	}(),
}

// Options say what to fly.
type Options struct {
	// Options give the first seed. With no Scenario, all eight of the benchmark are flown.
	survey.Options
	Seeds int
	Arms  []string
	// Camera is one of Cameras, or empty for the scenario's.
	Camera string
}

// Run is one flight of the benchmark.
type Run struct {
	Scenario string `json:"scenario"`
	Arm      string `json:"policy"`
	Seed     uint64 `json:"seed"`
	logbook.Result
}

// Fly flies every arm on every scenario and seed, on all cores. done is called after each flight.
func Fly(ctx context.Context, o Options, done func(flown, of int)) ([]Run, error) {
	scenarios, err := o.scenarios()
	if err != nil {
		return nil, err
	}
	var runs []Run
	for _, s := range scenarios {
		for seed := range uint64(o.Seeds) {
			for _, arm := range o.Arms {
				if !slices.Contains(Arms(), arm) {
					return nil, fmt.Errorf("unknown policy %q: choose from %s", arm, strings.Join(Arms(), ", "))
				}
				runs = append(runs, Run{Scenario: s.Name, Arm: arm, Seed: o.Seed + seed})
			}
		}
	}
	flights, ctx := errgroup.WithContext(ctx)
	flights.SetLimit(runtime.GOMAXPROCS(0))
	for i := range runs {
		run, options := &runs[i], o.Options
		options.Scenario, options.Seed = scenarios[i*len(scenarios)/len(runs)], run.Seed
		flights.Go(func() error {
			result, err := flyArm(ctx, options, run.Arm)
			if err == nil {
				run.Result = *result
			}
			return err
		})
		done(i+1, len(runs))
	}
	return runs, flights.Wait()
}

func (o *Options) scenarios() ([]*scenario.Scenario, error) {
	all := []*scenario.Scenario{o.Scenario}
	if o.Scenario == nil {
		all = nil
		for _, name := range scenario.Benchmark() {
			s, err := scenario.Load(name)
			if err != nil {
				return nil, err
			}
			all = append(all, s)
		}
	}
	if o.Camera == "" {
		return all, nil
	}
	camera, ok := Cameras[o.Camera]
	if !ok {
		return nil, fmt.Errorf("unknown camera %q: choose one of %s", o.Camera, strings.Join(slices.Sorted(maps.Keys(Cameras)), ", "))
	}
	for i, s := range all {
		changed := *s
		changed.Camera, all[i] = camera, &changed
	}
	return all, nil
}

func flyArm(ctx context.Context, o survey.Options, arm string) (*logbook.Result, error) {
	if arm == SecondFlight {
		folder, err := os.MkdirTemp("", "harrier-cases-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(folder)
		o = with(o, map[string]any{"learning.case_file": filepath.Join(folder, "cases.json")})
		first := o
		first.Seed = ^o.Seed
		if _, err := flyArm(ctx, first, survey.Adaptive); err != nil {
			return nil, err
		}
	}
	if !slices.Contains(survey.Policies, arm) {
		o, arm = with(o, ablations[arm]), survey.Adaptive
	}
	s, err := survey.Prepare(o)
	if err != nil {
		return nil, err
	}
	flight, err := s.Fly(ctx, arm, survey.Watch{})
	if err != nil {
		return nil, err
	}
	return flight.Result, nil
}

func with(o survey.Options, params map[string]any) survey.Options {
	merged := map[string]any{}
	maps.Copy(merged, o.Params)
	maps.Copy(merged, params)
	o.Params = merged
	return o
}
