// Package experts implements gated experts: several regressions, each with its
// own error variance, and a gate that says how likely each is to be the one for
// the present context. They are fitted together by expectation-maximisation,
// with BFGS in the M-step.
//
// The method is from D. Vengerov, "Context-Sensitive Planning for Autonomous
// Vehicles" (MIT, 1998), section 5.3. Inputs and targets should have a mean near
// 0 and a standard deviation near 1.
package experts

import (
	"math"
	"math/rand/v2"

	"harrier/algo/plugin"
)

// Expert is the form of one regression: a differentiable function of its
// weights. It holds no state, so goroutines may share it.
type Expert interface {
	// Size is the number of weights.
	Size() int
	// Eval returns the output for input x. Unless grad is nil, it also sets
	// grad to the output's derivative by each weight.
	Eval(weights, x, grad []float64) float64
}

// Plugins holds the forms of expert. A form with no hidden units ignores hidden.
var Plugins = plugin.NewRegistry[func(inputs, hidden int) Expert]("expert")

func init() {
	Plugins.Register("network", func(inputs, hidden int) Expert { return Network{inputs, hidden} })
	Plugins.Register("linear", func(inputs, _ int) Expert { return Linear{inputs} })
}

// Linear is a constant followed by one slope for each input.
type Linear struct{ Inputs int }

// Size implements Expert.
func (l Linear) Size() int { return 1 + l.Inputs }

// Eval implements Expert.
func (l Linear) Eval(weights, x, grad []float64) float64 {
	y := weights[0]
	for i, v := range x {
		y += weights[1+i] * v
	}
	if grad != nil {
		grad[0] = 1
		copy(grad[1:], x)
	}
	return y
}

// Network has one layer of sigmoid units and a linear output. The sigmoid is
// a/√(1+a²), which has the shape of tanh at a fraction of its cost.
//
// Its weights are the output's bias and then, for each unit, the weight into
// the output, the unit's bias and a weight for each input.
type Network struct{ Inputs, Hidden int }

// Size implements Expert.
func (n Network) Size() int { return 1 + n.Hidden*(n.Inputs+2) }

// Eval implements Expert.
func (n Network) Eval(weights, x, grad []float64) float64 {
	y := weights[0]
	stride := len(x) + 2
	for at := 1; at < len(weights); at += stride {
		w := weights[at : at+stride]
		a := w[1]
		for i, v := range x {
			a += w[2+i] * v
		}
		s := 1 / math.Sqrt(1+a*a)
		y += w[0] * a * s
		if grad != nil {
			g := grad[at : at+stride]
			slope := w[0] * s * s * s
			g[0], g[1] = a*s, slope
			for i, v := range x {
				g[2+i] = slope * v
			}
		}
	}
	if grad != nil {
		grad[0] = 1
	}
	return y
}

// RandomWeights returns weights from which to start fitting an expert.
func RandomWeights(form Expert, rng *rand.Rand) []float64 {
	weights := make([]float64, form.Size())
	for i := range weights {
		weights[i] = 0.5 * rng.NormFloat64()
	}
	return weights
}
