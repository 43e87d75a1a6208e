package experts

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Softmax is the gate as the thesis describes it: a softmax over one learned
// score for each expert. It is causal only when a row's target is known by the
// next row, which is true of a reward and false of a discounted sum of rewards.
type Softmax struct {
	form    Expert
	inputs  GateInputs
	decay   float64
	weights []float64 // one set for each expert, end to end
}

// GateInputs gives what a Softmax gate sees in each row.
type GateInputs func(d Data, p *Pass) [][]float64

// RawInputs shows the gate the experts' own inputs.
func RawInputs(d Data, _ *Pass) [][]float64 { return d.X }

// SmoothedErrors shows the gate each expert's exponentially smoothed squared
// errors in earlier rows. Memory, from 0 to 1, is the weight of the older ones.
func SmoothedErrors(memory float64) GateInputs {
	return func(d Data, p *Pass) [][]float64 {
		smoothed := grid(len(d.Y), len(p.Forecast[0]))
		for t := 1; t < len(d.Y); t++ {
			for j, y := range p.Forecast[t-1] {
				e := d.Y[t-1] - y
				smoothed[t][j] = memory*smoothed[t-1][j] + (1-memory)*e*e
			}
		}
		return smoothed
	}
}

// NewSoftmax returns a gate whose scores have the given form.
func NewSoftmax(form Expert, inputs GateInputs, experts int, decay float64, rng *rand.Rand) *Softmax {
	g := &Softmax{form: form, inputs: inputs, decay: decay}
	for range experts {
		g.weights = append(g.weights, RandomWeights(form, rng)...)
	}
	return g
}

// Clone returns a gate that shares no weights with g.
func (g *Softmax) Clone() *Softmax {
	c := *g
	c.weights = append([]float64(nil), g.weights...)
	return &c
}

// Weigh implements Gate.
func (g *Softmax) Weigh(d Data, p *Pass) {
	p.LogLikelihood = 0
	size := g.form.Size()
	for t, x := range g.inputs(d, p) {
		for j := range p.Prior[t] {
			p.Prior[t][j] = g.form.Eval(g.weights[j*size:][:size], x, nil)
		}
		softmax(p.Prior[t])
		p.LogLikelihood += math.Log(Bayes(p.Prior[t], p.Density[t], p.Share[t]))
	}
}

// Learn implements Gate.
func (g *Softmax) Learn(d Data, p *Pass) {
	minimize(g.cost(g.inputs(d, p), p.Share).decayed(g.decay), g.weights, stepEvaluations)
}

// cost is the cross-entropy between the shares h and the gate's outputs g. Its
// derivative by a score is g − h.
func (g *Softmax) cost(inputs, share [][]float64) objective {
	size := g.form.Size()
	scores := make([]float64, len(share[0]))
	slopes := grid(len(scores), size)
	return func(weights, grad []float64) float64 {
		sum := 0.0
		for t, x := range inputs {
			for j := range scores {
				scores[j] = g.form.Eval(weights[j*size:][:size], x, slopes[j])
			}
			sum -= floats.Dot(share[t], scores)
			sum += softmax(scores)
			for j, p := range scores {
				floats.AddScaled(grad[j*size:][:size], p-share[t][j], slopes[j])
			}
		}
		return sum
	}
}
