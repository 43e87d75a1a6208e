package experts

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Contexts are slow: the gate starts from one switch in priorDwell rows, and
// gives that belief the weight of priorRows rows of evidence.
const (
	priorDwell = 50
	priorRows  = 100
)

// Markov is the causal gate. Its output is a softmax over each expert's
// smoothed past errors, where an error is a negative log-density and the
// smoothing is the one that is exact when contexts switch as a Markov chain
// (Hamilton's filter): old errors count only as far as the context is likely to
// have lasted.
//
// Entry [i][j] is the probability that context j follows context i.
type Markov [][]float64

// NewMarkov returns a gate over contexts that seldom switch.
func NewMarkov(contexts int) Markov {
	g := grid(contexts, contexts)
	for i := range g {
		for j := range g[i] {
			g[i][j] = priorSwitch(i, j, contexts)
		}
	}
	return g
}

func priorSwitch(i, j, contexts int) float64 {
	switch {
	case contexts == 1:
		return 1
	case i == j:
		return 1 - 1.0/priorDwell
	}
	return 1.0 / priorDwell / float64(contexts-1)
}

// Stationary is how often each context holds in the long run.
func (g Markov) Stationary() []float64 {
	power, next := Markov(grid(len(g), len(g))), Markov(grid(len(g), len(g)))
	for i := range g {
		copy(power[i], g[i])
	}
	for range 24 { // each squaring doubles the number of steps
		for i := range g {
			power.Advance(power[i], next[i])
		}
		power, next = next, power
	}
	floats.Scale(1/floats.Sum(power[0]), power[0])
	return power[0]
}

// Advance sets next to the probabilities of the contexts one row after now.
func (g Markov) Advance(now, next []float64) {
	clear(next)
	for i, row := range g {
		for j, p := range row {
			next[j] += now[i] * p
		}
	}
}

// Weigh implements Gate. Priors use earlier rows only; shares, which serve only
// to fit, use the whole series.
func (g Markov) Weigh(_ Data, p *Pass) {
	p.LogLikelihood = 0
	copy(p.Prior[0], g.Stationary())
	for t := range p.Prior {
		if t > 0 {
			g.Advance(p.Share[t-1], p.Prior[t])
		}
		p.LogLikelihood += math.Log(Bayes(p.Prior[t], p.Density[t], p.Share[t]))
	}

	// Kim's smoother, which also counts the expected switches.
	p.switches = grid(len(g), len(g))
	for t := len(p.Prior) - 2; t >= 0; t-- {
		for i, filtered := range p.Share[t] {
			p.Share[t][i] = 0
			for j, chance := range g[i] {
				joint := filtered * chance * p.Share[t+1][j] / p.Prior[t+1][j]
				p.switches[i][j] += joint
				p.Share[t][i] += joint
			}
		}
	}
}

// Learn implements Gate.
func (g Markov) Learn(_ Data, p *Pass) {
	for i, row := range g {
		for j := range row {
			row[j] = p.switches[i][j] + priorRows*priorSwitch(i, j, len(g))
		}
		floats.Scale(1/floats.Sum(row), row)
	}
}
