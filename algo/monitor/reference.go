package monitor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"harrier/algo/number"
)

// reference is what a steady column looks like: an autoregressive predictor,
// and the errors that it has made.
type reference struct {
	centre float64
	// quantum is the step in which the column is rounded. Spreading each
	// value over it at random breaks the ties that would upset the ranks.
	quantum float64
	skew    skew
	lags    []float64 // the predictor's coefficients, latest value first
	errors  []float64 // sorted
	// A step of one standard deviation of the column moves the first error,
	// and the later ones, by so many standard deviations of the errors.
	firstGain, laterGain float64
}

const maxOrder = 8

func (r *reference) fit(values, dither []float64) {
	sorted := slices.Clone(values)
	*r = reference{centre: number.Median(sorted), firstGain: 1, laterGain: 1}
	for i := 1; i < len(sorted); i++ {
		if gap := sorted[i] - sorted[i-1]; gap > 0 && (r.quantum == 0 || gap < r.quantum) {
			r.quantum = gap
		}
	}
	if r.quantum == 0 {
		r.errors = make([]float64, len(values))
		return
	}
	bent := *r
	bent.skew = fitSkew(sorted, r.quantum)
	if r.fitLags(values, dither, sorted); bent.skew != (skew{}) {
		if bent.fitLags(values, dither, sorted); bent.unevenness(values) < r.unevenness(values) {
			*r = bent
		}
	}
	slices.Sort(r.errors)
}

// fitLags leaves the errors in their order in time.
func (r *reference) fitLags(values, dither, sorted []float64) {
	// Outliers are pulled in before the fit, since a few would hide the
	// autocorrelation. The reach is four standard deviations of a Gaussian.
	n := len(values)
	reach := max(1.56*(r.skew.straighten(sorted[n*9/10]-r.centre)-r.skew.straighten(sorted[n/10]-r.centre)), r.quantum)
	centred, work := make([]float64, n), make([]float64, n)
	for i := range work {
		centred[i] = r.centred(values, dither, i)
		work[i] = max(-1, min(centred[i]/reach, 1))
	}
	floats.AddConst(-stat.Mean(work, nil), work)
	var unexplained float64
	r.lags, unexplained = burg(work)
	r.firstGain = 1 / math.Sqrt(unexplained)
	r.laterGain = r.firstGain * (1 - floats.Sum(r.lags))
	order := len(r.lags)
	r.errors = slices.Clone(centred[order:])
	for k, coefficient := range r.lags {
		floats.AddScaled(r.errors, -coefficient, centred[order-1-k:n-1-k])
	}
}

// unevenness is how far the errors after high values differ in spread from those
// after low ones.
func (r *reference) unevenness(values []float64) float64 {
	var halves [2][]float64
	for i, e := range r.errors {
		half := &halves[0]
		if values[len(r.lags)+i-1] > r.centre {
			half = &halves[1]
		}
		*half = append(*half, e)
	}
	spread := func(errors []float64) float64 {
		floats.AddConst(-stat.Mean(errors, nil), errors)
		return floats.Norm(errors, 1) / float64(len(errors))
	}
	return math.Abs(math.Log(spread(halves[0]) / spread(halves[1])))
}

func (r *reference) centred(values, dither []float64, i int) float64 {
	return r.skew.straighten(values[i] - r.centre + r.quantum*dither[i])
}

// score is the normal score of the last value's error. It reports false for a
// column that has been constant and still is.
func (r *reference) score(values, dither []float64) (z float64, varied bool) {
	last := len(values) - 1
	e := r.centred(values, dither, last)
	for k, coefficient := range r.lags {
		e -= coefficient * r.centred(values, dither, last-1-k)
	}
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
