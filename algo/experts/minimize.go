package experts

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// objective returns a cost at weights, and adds its gradient to grad.
type objective func(weights, grad []float64) float64

// Regress moves an expert's weights towards the weighted least-squares fit to
// d, with a penalty of decay·|w|²/2, and returns half the weighted sum of the
// squared errors. It evaluates that cost at most evaluations times.
func Regress(form Expert, weights []float64, d Data, precision []float64, decay float64, evaluations int) float64 {
	cost := minimize(squares(form, d, precision).decayed(decay), weights, evaluations)
	return cost - decay*floats.Dot(weights, weights)/2
}

// squares is the part of the negative log-likelihood that depends on an expert's weights.
func squares(form Expert, d Data, precision []float64) objective {
	slope := make([]float64, form.Size())
	return func(weights, grad []float64) float64 {
		sum := 0.0
		for t, p := range precision {
			if p == 0 {
				continue
			}
			e := form.Eval(weights, d.X[t], slope) - d.Y[t]
			sum += p * e * e / 2
			floats.AddScaled(grad, p*e, slope)
		}
		return sum
	}
}

// decayed adds the penalty decay·|w|²/2 to a cost.
func (cost objective) decayed(decay float64) objective {
	return func(weights, grad []float64) float64 {
		floats.AddScaled(grad, decay, weights)
		return cost(weights, grad) + decay*floats.Dot(weights, weights)/2
	}
}

// minimize lowers a cost by BFGS, evaluating it at most limit times, and leaves
// the best point in weights. It drives gonum's line search itself, because
// optimize.Minimize passes each evaluation between goroutines, which takes
// longer than evaluating a small network.
func minimize(cost objective, weights []float64, limit int) (best float64) {
	at := optimize.Location{X: slices.Clone(weights), Gradient: make([]float64, len(weights))}
	search := optimize.LinesearchMethod{NextDirectioner: &optimize.BFGS{}, Linesearcher: &optimize.MoreThuente{}}
	best = math.Inf(1)
	for n := range limit {
		clear(at.Gradient)
		at.F = cost(at.X, at.Gradient)
		slope := floats.Norm(at.Gradient, 2)
		if !Finite(at.F, slope) {
			break
		}
		if at.F < best {
			best = at.F
			copy(weights, at.X)
		}
		next := search.Iterate
		if n == 0 {
			next = search.Init
		}
		op, err := next(&at)
		if err == nil && op == optimize.MajorIteration {
			_, err = search.Iterate(&at)
		}
		if err != nil { // the search can find no lower point
			break
		}
	}
	return best
}

// Finite reports whether no value is NaN or infinite.
func Finite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}
