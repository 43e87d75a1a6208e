package experts

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// settled is the change in log-likelihood, in nats a row, at which EM stops.
const settled = 1e-3

// Mixture is a panel under the causal gate, with as many experts as its data
// has contexts. Only Shrink changes an expert's place in the panel.
type Mixture struct {
	Panel
	Gate Markov `json:"gate"`
}

// NewMixture returns a mixture of one expert that has learned nothing.
func NewMixture(form Expert, decay float64, rng *rand.Rand) Mixture {
	m := Mixture{Panel: Panel{Form: form, Decay: decay, Noise: Noise{Robust: true}}, Gate: NewMarkov(1)}
	m.Add(rng)
	return m
}

// Clone returns a mixture that shares nothing with m.
func (m Mixture) Clone() Mixture {
	gate := grid(len(m.Gate), len(m.Gate))
	for i := range gate {
		copy(gate[i], m.Gate[i])
	}
	return Mixture{Panel: m.Panel.Clone(), Gate: gate}
}

// Limit drops all but the first n experts.
func (m *Mixture) Limit(n int) {
	if len(m.Members) > n {
		m.Members, m.Gate = m.Members[:n], NewMarkov(n)
	}
}

// Fit takes up to that many steps of EM, and returns the pass after the last.
func (m *Mixture) Fit(d Data, steps int) *Pass {
	pass := NewPass(len(d.Y), len(m.Members))
	m.Run(m.Gate, d, pass)
	for range steps {
		before := pass.LogLikelihood
		m.Noise.learn(&m.Panel, d, pass)
		m.Learn(d, pass)
		m.Gate.Learn(d, pass)
		m.Run(m.Gate, d, pass)
		if math.Abs(pass.LogLikelihood-before) < settled*float64(len(d.Y)) {
			break
		}
	}
	return pass
}

// Validate checks a mixture that was read from outside.
func (m Mixture) Validate() error {
	if len(m.Members) == 0 || len(m.Gate) != len(m.Members) || !(m.Decay >= 0) {
		return errors.New("the gate does not match the experts")
	}
	for j, member := range m.Members {
		if len(member.Weights) != m.Form.Size() || !Finite(member.Weights...) || !(member.Variance >= minVariance) {
			return errors.New("an expert has the wrong number of weights, or no variance")
		}
		if row := m.Gate[j]; len(row) != len(m.Gate) || slices.Min(row) <= 0 || !(math.Abs(floats.Sum(row)-1) < 1e-6) {
			return errors.New("a row of the gate is not a set of probabilities")
		}
	}
	return nil
}
