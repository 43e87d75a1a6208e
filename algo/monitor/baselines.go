package monitor

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"harrier/algo/tally"
)

// varianceOf is never 0, so that a constant column can be divided by it.
func varianceOf(t *tally.Tally) float64 { return max(t.Variance(), 1/largest) }

// Window returns the monitor of Ramsey and Grefenstette, "Case-Based Anytime
// Learning" (1994): a t-test on the mean and an F-test on the variance of the
// last 50 values. They are compared with all earlier values since the last
// alarm, the best estimate that a model could hold. The evidence is −log p.
func Window() Test { return &window{} }

const windowSize = 50

type window struct {
	latest []float64
	before tally.Tally
}

func (w *window) Weigh(x float64) (evidence float64, age int) {
	if w.latest = append(w.latest, x); len(w.latest) > windowSize {
		w.before.Add(w.latest[0])
		w.latest = w.latest[1:]
	}
	if w.before.N < warmUp {
		return math.Inf(-1), 0
	}
	mean, variance := stat.MeanVariance(w.latest, nil)
	variance = max(variance, 1/largest)
	d1, d2 := windowSize-1.0, w.before.N-1
	pooled := (d1*variance + d2*varianceOf(&w.before)) / (d1 + d2)
	t := math.Abs(mean-w.before.Mean) / math.Sqrt(pooled*(1.0/windowSize+1/w.before.N))
	f := min(variance/varianceOf(&w.before), largest)
	if t < 2 && f > 0.7 && f < 1.4 {
		return 0, 0 // p is above 0.04, and slow to work out
	}
	below := distuv.F{D1: d1, D2: d2}.CDF(f)
	p := 2 * min(distuv.StudentsT{Sigma: 1, Nu: d1 + d2}.Survival(t), below, 1-below)
	return -math.Log(p), windowSize / 2
}

// PageHinkley returns the two-sided test of Page (1954) and Hinkley (1971), on
// values standardised by the running mean and deviation. Its allowance of half
// a deviation is the best there is for a step of one.
func PageHinkley() Test { return &pageHinkley{} }

type pageHinkley struct {
	before tally.Tally
	sums   [2]float64 // for a rise and for a fall
	ages   [2]int
}

func (p *pageHinkley) Weigh(x float64) (evidence float64, age int) {
	evidence = math.Inf(-1)
	if p.before.N >= warmUp {
		z := (x - p.before.Mean) / math.Sqrt(varianceOf(&p.before))
		for side, z := range [2]float64{z, -z} {
			if p.ages[side]++; p.sums[side] == 0 {
				p.ages[side] = 0
			}
			if p.sums[side] = max(0, p.sums[side]+z-0.5); p.sums[side] > evidence {
				evidence, age = p.sums[side], p.ages[side]
			}
		}
	}
	p.before.Add(x)
	return evidence, age
}
