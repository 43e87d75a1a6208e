package monitor

import (
	"math"
	"math/rand/v2"
)

// Ranks returns the default test. It predicts each value from those before,
// and turns the error's rank among past errors into a standard normal score,
// which removes scale, autocorrelation and the shape of the noise. The evidence
// is a Shiryaev-Roberts statistic on those scores: the likelihood ratio summed
// over every time at which a change may have begun, and averaged over kinds of
// change. Its mean grows by 1 a sample on a steady series, so false alarms are
// at least exp(threshold) samples apart on average.
func Ranks() Test {
	return &ranks{random: rand.New(rand.NewPCG(1, 2)), nextFit: warmUp}
}

// warmUp is how many values a test learns from before it judges any.
const warmUp = 30

// kinds lists the changes looked for: a step, in standard deviations of the
// series, or a factor on the variance. The weights add up to 1.
var kinds = [...]struct{ step, variance, weight float64 }{
	{0.5, 1, 0.02}, {-0.5, 1, 0.02},
	{1, 1, 0.34}, {-1, 1, 0.34},
	{2, 1, 0.06}, {-2, 1, 0.06},
	{4, 1, 0.01}, {-4, 1, 0.01},
	{0, 4, 0.13}, {0, 0.25, 0.01},
}

type ranks struct {
	values, dither []float64
	random         *rand.Rand
	seen, nextFit  int
	rises          int // −1 once the column has fallen
	reference      reference
	hypotheses     [len(kinds)]hypothesis
}

// hypothesis holds the likelihood ratios of one kind of change.
type hypothesis struct {
	sum, best float64 // over the times at which it may have begun
	age       int     // of the best
}

// clockRises is how many rises with no fall mark an index or a time.
const clockRises = 8

func (r *ranks) Weigh(x float64) (evidence float64, age int) {
	if n := len(r.values); n > 0 && r.rises >= 0 && x != r.values[n-1] {
		if r.rises++; x < r.values[n-1] {
			r.rises = -1
		}
	}
	r.values, r.dither = remember(r.values, x), remember(r.dither, r.random.Float64()-0.5)
	r.seen++
	evidence = math.Inf(-1)
	if r.seen > warmUp && r.rises < clockRises {
		evidence, age = r.update()
	}
	if r.seen == r.nextFit {
		r.reference.fit(r.values, r.dither)
		r.nextFit += max(len(r.values)/8, 1)
	}
	return evidence, age
}

func (r *ranks) update() (evidence float64, age int) {
	z, varied := r.reference.score(r.values, r.dither)
	if !varied {
		clear(r.hypotheses[:])
		return math.Inf(-1), 0
	}
	var total, likeliest float64
	for i, kind := range kinds {
		var first, later float64
		if kind.step == 0 {
			first = math.Exp(z*z/2*(1-1/kind.variance)) / math.Sqrt(kind.variance)
			later = first
		} else {
			// A step shows whole in its first error. After that the
			// predictor follows it, and only a part is left.
			first, later = shiftRatio(z, kind.step*r.reference.firstGain), shiftRatio(z, kind.step*r.reference.laterGain)
		}
		h := &r.hypotheses[i]
		h.sum = min(h.sum*later+first, largest)
		if h.best, h.age = min(h.best*later, largest), h.age+1; first >= h.best {
			h.best, h.age = first, 0
		}
		total += kind.weight * h.sum
		if kind.weight*h.best > likeliest {
			likeliest, age = kind.weight*h.best, h.age
		}
	}
	return math.Log(total), age
}

// shiftRatio is the likelihood ratio of z under a mean of shift and of 0. No
// rank scores much above 3, so neither does a shift.
func shiftRatio(z, shift float64) float64 {
	shift = max(-3, min(shift, 3))
	return math.Exp(shift * (z - shift/2))
}
