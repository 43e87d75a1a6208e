package thesis

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Options say which runs are made.
type Options struct {
	// Each figure rests on Seeds runs, from FirstSeed up.
	FirstSeed uint64
	Seeds     int
	// LongSteps is the length of the long log, and of learning in flight.
	LongSteps int
	// Command is the harrier program, whose train command is timed.
	Command string
}

// eachSeed runs an experiment for each seed, on every core.
func eachSeed[T any](ctx context.Context, o Options, run func(*rand.Rand) (T, error)) ([]T, error) {
	results := make([]T, o.Seeds)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range results {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				results[i], err = run(rand.New(rand.NewPCG(o.FirstSeed+uint64(i), 1998)))
			}
			return err
		})
	}
	return results, group.Wait()
}

// Figure sums up one measure over runs.
type Figure struct {
	Mean float64 `json:"mean"`
	// CI95 is half the width of the mean's 95% confidence interval.
	CI95   float64 `json:"ci95"`
	Median float64 `json:"median,omitempty"`
}

func figureOf[T any](runs []T, measure func(T) float64) Figure {
	values := make([]float64, len(runs))
	for i, run := range runs {
		values[i] = measure(run)
	}
	slices.Sort(values)
	n := len(values)
	mean, spread := stat.MeanStdDev(values, nil)
	t := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975)
	return Figure{Mean: mean, CI95: t * spread / math.Sqrt(float64(n)), Median: (values[(n-1)/2] + values[n/2]) / 2}
}

func (f Figure) String() string { return fmt.Sprintf("%.3f ± %.3f", f.Mean, f.CI95) }

// against says how f compares with another figure, given both intervals.
func (f Figure) against(other Figure) string {
	switch gap := f.Mean - other.Mean; {
	case math.Abs(gap) <= math.Hypot(f.CI95, other.CI95):
		return "agrees"
	case gap < 0:
		return "lower"
	}
	return "higher"
}
