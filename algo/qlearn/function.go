package qlearn

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"harrier/algo/experts"
)

const (
	// Values are fitted as rewards for each step, standardised by these.
	rewardMiddle = 0.5
	rewardSpread = 0.25
	// leastContext is the probability below which an expert is not consulted.
	leastContext = 0.01
	// The search for the best action halves its step this often. A target needs
	// only the value, which is flat near the best.
	fineHalvings   = 5
	coarseHalvings = 2
	weightDecay    = 0.02
	fitEvaluations = 40
)

// gated is several experts as one. Its input is that of an expert, followed by
// the probabilities of the contexts; its weights are the experts', end to end.
type gated struct {
	form    experts.Network
	experts int
}

func (g gated) Size() int { return g.experts * g.form.Size() }

func (g gated) Eval(weights, x, grad []float64) float64 {
	clear(grad)
	size, sum := g.form.Size(), 0.0
	for j, p := range x[g.form.Inputs:] {
		if p < leastContext {
			continue
		}
		// A context that has no expert yet borrows the first one.
		at := 0
		if j < g.experts {
			at = j * size
		}
		var slope []float64
		if grad != nil {
			slope = grad[at:][:size]
		}
		sum += p * g.form.Eval(weights[at:][:size], x[:g.form.Inputs], slope)
		floats.Scale(p, slope)
	}
	return sum
}

// function is Q.
type function struct {
	form    experts.Network
	weights []float64
	input   []float64 // scratch
}

func newFunction(form experts.Network, weights []float64) *function {
	const usualContexts = 16
	return &function{form, weights, make([]float64, 0, form.Inputs+usualContexts)}
}

func (f *function) gated() gated { return gated{f.form, len(f.weights) / f.form.Size()} }

// maximise is a pattern search from the neutral action.
func (f *function) maximise(s Situation, action []float64, halvings int) float64 {
	clear(action)
	f.input = append(append(append(f.input[:0], s.State...), action...), s.Context...)
	q, trial := f.gated(), f.input[len(s.State):][:len(action)]
	best, step := q.Eval(f.weights, f.input, nil), 1.0
	for range halvings + 1 {
		for i, from := range action {
			for _, to := range [...]float64{from - step, from + step} {
				if trial[i] = to; to >= -1 && to <= 1 {
					if value := q.Eval(f.weights, f.input, nil); value > best {
						best, action[i] = value, to
					}
				}
			}
			trial[i] = action[i]
		}
		step /= 2
	}
	return best
}

// fit takes one step of fitted Q iteration.
func (f *function) fit(memory []Move, gamma float64) {
	d := experts.Data{X: make([][]float64, len(memory)), Y: make([]float64, len(memory))}
	action := make([]float64, len(memory[0].Action))
	for t, m := range memory {
		for f.gated().experts < len(m.From.Context) {
			f.weights = append(f.weights, f.weights[:f.form.Size()]...)
		}
		d.X[t] = slices.Concat(m.From.State, m.Action, m.From.Context)
		d.Y[t] = (1-gamma)*(m.Reward-rewardMiddle)/rewardSpread + gamma*f.maximise(m.To, action, coarseHalvings)
	}
	experts.Regress(f.gated(), f.weights, d, slices.Repeat([]float64{1}, len(memory)), weightDecay, fitEvaluations)
}
