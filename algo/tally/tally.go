// Package tally keeps a running mean and variance, by Welford's method.
package tally

import "math"

// Tally sums up the values added to it. Its zero value is empty.
type Tally struct {
	N, Mean float64
	squares float64
}

// Add takes a value.
func (t *Tally) Add(x float64) {
	t.N++
	step := x - t.Mean
	t.Mean += step / t.N
	t.squares += step * (x - t.Mean)
}

// Variance is the sample variance, or 0 for fewer than two values.
func (t *Tally) Variance() float64 { return t.squares / max(t.N-1, 1) }

// Deviation is the sample standard deviation.
func (t *Tally) Deviation() float64 { return math.Sqrt(t.Variance()) }

// StandardError is that of the mean.
func (t *Tally) StandardError() float64 { return t.Deviation() / math.Sqrt(t.N) }

// Fade lets what has been seen count for at most n values.
func (t *Tally) Fade(n float64) {
	if t.N > n {
		t.N, t.squares = n, t.Variance()*(n-1)
	}
}
