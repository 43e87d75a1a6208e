package anytime

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"harrier/bench/timing"
)

// each runs n jobs on all cores, and returns their results in order.
func each[T any](ctx context.Context, n int, job func(i int) (T, error)) ([]T, error) {
	results := make([]T, n)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				results[i], err = job(i)
			}
			return err
		})
	}
	return results, group.Wait()
}

func medianOf[T any](runs []T, measure func(T) float64) float64 {
	values := make([]float64, len(runs))
	for i, run := range runs {
		values[i] = measure(run)
	}
	return timing.Median(values)
}
