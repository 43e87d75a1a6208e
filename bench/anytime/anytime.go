// Package anytime repeats the experiment of Ramsey and Grefenstette, "Case-Based
// Anytime Learning" (1994), and measures the monitor and the learner that fly.
// docs/anytime.md has the definitions and the figures.
package anytime

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Parts names the parts of the benchmark.
var Parts = []string{"monitor", "game", "survey"}

// Options say what to run.
type Options struct {
	Parts []string
	// Seed is the first of Seeds seeds. The monitor meets 20 series for each,
	// and a survey is flown for every fifth.
	Seed  uint64
	Seeds int
}

// Result has the parts that were run.
type Result struct {
	Monitor []Detection `json:"monitor,omitempty"`
	Game    *Game       `json:"game,omitempty"`
	Survey  []SurveyArm `json:"survey,omitempty"`
}

// Run runs the benchmark, and tells progress of each part as it starts.
func Run(ctx context.Context, o Options, progress func(part string)) (r Result, err error) {
	if o.Seeds < 1 {
		return r, fmt.Errorf("%d seeds: at least 1 is needed", o.Seeds)
	}
	if i := slices.IndexFunc(o.Parts, func(part string) bool { return !slices.Contains(Parts, part) }); i >= 0 {
		return r, fmt.Errorf("unknown part %q: choose from %s", o.Parts[i], strings.Join(Parts, ", "))
	}
	for _, part := range o.Parts {
		switch progress(part); part {
		case "monitor":
			var tables [][]Detection
			tables, err = each(ctx, len(autocorrelations), func(i int) ([]Detection, error) {
				return compareDetectors(autocorrelations[i], o.Seed, 20*o.Seeds)
			})
			r.Monitor = slices.Concat(tables...)
		case "game":
			r.Game, err = playGame(ctx, o.Seed, o.Seeds, periods)
		case "survey":
			r.Survey, err = flySurveys(ctx, o.Seed, (o.Seeds+4)/5)
		}
		if err != nil {
			break
		}
	}
	return r, err
}
