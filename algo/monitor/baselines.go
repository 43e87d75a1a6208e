package monitor

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// moments is a running mean and variance, by Welford's method.
type moments struct{ n, mean, squares float64 }

func (m *moments) add(x float64) {
	m.n++
	step := x - m.mean
	m.mean += step / m.n
	m.squares += step * (x - m.mean)
}

// variance is never 0, so that a constant column can be divided by it.
func (m *moments) variance() float64 { return max(m.squares/(m.n-1), 1/largest) }

// Window returns the monitor of Ramsey and Grefenstette, "Case-Based Anytime
// Learning" (1994): a t-test on the mean and an F-test on the variance of the
// last 50 values. They are compared with all earlier values since the last
// alarm, the best estimate that a model could hold. The evidence is −log p.
func Window() Test { return &window{} }

const windowSize = 50

type window struct {
	latest []float64
	before moments
}

func (w *window) Weigh(x float64) (evidence float64, age int) {
	if w.latest = append(w.latest, x); len(w.latest) > windowSize {
		w.before.add(w.latest[0])
		w.latest = w.latest[1:]
	}
	if w.before.n < warmUp {
		return math.Inf(-1), 0
	}
	mean, variance := stat.MeanVariance(w.latest, nil)
	variance = max(variance, 1/largest)
	d1, d2 := windowSize-1.0, w.before.n-1
	pooled := (d1*variance + d2*w.before.variance()) / (d1 + d2)
	t := math.Abs(mean-w.before.mean) / math.Sqrt(pooled*(1.0/windowSize+1/w.before.n))
	f := min(variance/w.before.variance(), largest)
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
	before moments
	sums   [2]float64 // for a rise and for a fall
	ages   [2]int
}

func (p *pageHinkley) Weigh(x float64) (evidence float64, age int) {
	evidence = math.Inf(-1)
	if p.before.n >= warmUp {
		z := (x - p.before.mean) / math.Sqrt(p.before.variance())
		for side, z := range [2]float64{z, -z} {
			if p.ages[side]++; p.sums[side] == 0 {
				p.ages[side] = 0
			}
			if p.sums[side] = max(0, p.sums[side]+z-0.5); p.sums[side] > evidence {
				evidence, age = p.sums[side], p.ages[side]
			}
		}
	}
	p.before.add(x)
	return evidence, age
}
