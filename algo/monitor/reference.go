package monitor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// reference is what a steady column looks like: an autoregressive predictor,
// and the errors that it has made.
type reference struct {
	centre float64
	// quantum is the step in which the column is rounded. Spreading each
	// value over it at random breaks the ties that would upset the ranks.
	quantum float64
	lags    []float64 // the predictor's coefficients, latest value first
	errors  []float64 // sorted
	// A step of one standard deviation of the column moves the first error,
	// and the later ones, by so many standard deviations of the errors.
	firstGain, laterGain float64
}

const maxOrder = 8

func (r *reference) fit(values, dither []float64) {
	work := slices.Clone(values)
	r.centre, r.quantum = median(work), 0
	for i := 1; i < len(work); i++ {
		if gap := work[i] - work[i-1]; gap > 0 && (r.quantum == 0 || gap < r.quantum) {
			r.quantum = gap
		}
	}
	r.lags, r.errors, r.firstGain, r.laterGain = nil, r.errors[:0], 1, 1
	if r.quantum == 0 {
		r.errors = append(r.errors, make([]float64, len(values))...)
		return
	}
	// Outliers are pulled in before the fit, since a few would hide the
	// autocorrelation. The reach is four standard deviations of a Gaussian.
	reach := max(1.56*(work[len(work)*9/10]-work[len(work)/10]), r.quantum)
	for i := range work {
		work[i] = max(-1, min(r.centred(values, dither, i)/reach, 1))
	}
	floats.AddConst(-stat.Mean(work, nil), work)
	var unexplained float64
	r.lags, unexplained = burg(work)
	r.firstGain = 1 / math.Sqrt(unexplained)
	r.laterGain = r.firstGain * (1 - floats.Sum(r.lags))
	for i := len(r.lags); i < len(values); i++ {
		r.errors = append(r.errors, r.errorAt(values, dither, i))
	}
	slices.Sort(r.errors)
}

func (r *reference) centred(values, dither []float64, i int) float64 {
	return values[i] - r.centre + r.quantum*dither[i]
}

func (r *reference) errorAt(values, dither []float64, i int) float64 {
	e := r.centred(values, dither, i)
	for k, coefficient := range r.lags {
		e -= coefficient * r.centred(values, dither, i-1-k)
	}
	return e
}

// score is the normal score of the last value's error. It reports false for a
// column that has been constant and still is.
func (r *reference) score(values, dither []float64) (z float64, varied bool) {
	e := r.errorAt(values, dither, len(values)-1)
	rank, _ := slices.BinarySearch(r.errors, e)
	// A rank stands for the middle of its share of the distribution. The
	// outermost shares have no far side, and most of a change lies deep in them.
	place := float64(rank) + 0.5
	if rank == 0 {
		place -= 0.3
	} else if rank == len(r.errors) {
		place += 0.3
	}
	return distuv.UnitNormal.Quantile(place / float64(len(r.errors)+1)), r.quantum > 0 || e != 0
}

// burg fits an autoregressive predictor to a series of mean 0 by Burg's method,
// and returns the share of the variance that it leaves. It has one lag, or more
// where the Bayesian information criterion pays for them. It overwrites x.
func burg(x []float64) (lags []float64, unexplained float64) {
	n := float64(len(x))
	forward, backward := x, slices.Clone(x)
	var trial []float64
	left, lowest := 1.0, math.Inf(1)
	for order := 1; order <= max(1, min(maxOrder, len(x)/25)); order++ {
		forward, backward = forward[1:], backward[:len(backward)-1]
		k := 2 * floats.Dot(forward, backward) / (floats.Dot(forward, forward) + floats.Dot(backward, backward) + 1e-300)
		for i, f := range forward {
			forward[i], backward[i] = f-k*backward[i], backward[i]-k*f
		}
		next := append(slices.Clone(trial), k)
		for i := range trial {
			next[i] -= k * trial[len(trial)-1-i]
		}
		trial, left = next, max(left*(1-k*k), 1e-12)
		if cost := n*math.Log(left) + float64(order)*math.Log(n); cost < lowest {
			lags, unexplained, lowest = trial, left, cost
		}
	}
	return lags, unexplained
}
