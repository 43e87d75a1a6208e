// Package speed times every feature through the command line, the topics and
// the Go API, at its usual size and at ten times it. docs/speed.md has the method.
package speed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"harrier/bench/anytime"
	"harrier/bench/quality"
	"harrier/bench/thesis"
	"harrier/bench/timing"
	"harrier/ros"
)

// Options say what to time.
type Options struct {
	Parts   []string
	Repeats int
	// Program is harrier, whose commands are timed.
	Program string
	// Ground is a folder of aerial photographs.
	Ground string
	// Transport reaches the nodes, which are watched for Span under each load.
	Transport ros.Open
	Span      time.Duration
}

// Line is one job at its usual size and, unless it is nil, at ten times it.
type Line struct {
	Usual   timing.Row  `json:"usual"`
	Tenfold *timing.Row `json:"tenfold,omitempty"`
}

// A feature is timed at both sizes.
type feature struct {
	name    string
	measure timing.Measure
	// pictured features need Ground.
	pictured bool
}

func (o Options) features() []feature {
	ground := quality.Ground(o.Ground)
	return []feature{
		{"value", thesis.Time, false},
		{"rules", anytime.TimeRules, false},
		{"breeding", anytime.TimeBreeding, false},
		{"monitor", anytime.TimeMonitor, false},
		{"quality", ground.TimeFrames, true},
		{"calibrate", ground.TimeCalibration, true},
		{"replay", ground.TimeBag, true},
		{"plan", timePlan, false},
		{"survey", timeSurvey, false},
	}
}

// Parts names the parts of the benchmark: the features, and then the topics.
func Parts() (names []string) {
	for _, f := range (Options{}).features() {
		names = append(names, f.name)
	}
	return append(names, "topics")
}

// Run times one job at a time, and tells progress of each part as it starts.
func Run(ctx context.Context, o Options, progress func(part string)) (table Table, err error) {
	if o.Repeats < 1 || o.Span < time.Second {
		return nil, errors.New("at least 1 repeat is needed, and at least 1 s for each load")
	}
	for _, name := range o.Parts {
		if !slices.Contains(Parts(), name) {
			return nil, fmt.Errorf("unknown part %q: choose from %s", name, strings.Join(Parts(), ", "))
		}
	}
	for _, name := range o.Parts {
		progress(name)
		lines, err := o.time(ctx, name)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		table = append(table, lines...)
	}
	return table, nil
}

func (o Options) time(ctx context.Context, part string) ([]Line, error) {
	if part == "topics" {
		return o.timeTopics(ctx)
	}
	f := o.features()[slices.Index(Parts(), part)]
	if _, err := os.Stat(o.Ground); err != nil && f.pictured {
		return untimed(part, timing.API, fmt.Errorf("needs photographs from --ground: %w", err)), nil
	}
	usual, err := o.at(ctx, 1, f.measure)
	if err != nil {
		return nil, err
	}
	tenfold, err := o.at(ctx, 10, f.measure)
	return pair(usual, tenfold), err
}

func (o Options) at(ctx context.Context, scale int, measure timing.Measure) ([]timing.Row, error) {
	dir, err := os.MkdirTemp("", "harrier-speed-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	return measure(ctx, timing.Setup{Scale: scale, Repeats: o.Repeats, Program: o.Program, Dir: dir})
}

func pair(usual, tenfold []timing.Row) (lines []Line) {
	for i := range tenfold {
		lines = append(lines, Line{usual[i], &tenfold[i]})
	}
	return lines
}

func untimed(job, via string, why error) []Line {
	return []Line{{Usual: timing.Row{Job: job, Via: via, Absent: why.Error()}}}
}
