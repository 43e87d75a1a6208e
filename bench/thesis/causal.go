package thesis

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"harrier/algo/td"
)

// forecasts are a causal model's, along one series.
type forecasts struct {
	values   []float64
	contexts [][]float64
}

func forecast(m *td.Model, s series) (f forecasts) {
	tracker := td.NewTracker(m)
	for _, step := range s.steps {
		e := tracker.Forecast(step.State)
		f.values, f.contexts = append(f.values, e.Value), append(f.contexts, slices.Clone(e.Context))
		tracker.Observe(step.Reward)
	}
	return f
}

func meanSquaredError(values []float64, s series) float64 {
	return math.Pow(floats.Distance(values, s.returns, 2), 2) / float64(len(values))
}

func nmse(values []float64, s series) float64 {
	return meanSquaredError(values, s) / stat.PopVariance(s.returns, nil)
}

// named is the share of the rows whose context is named correctly, when each
// expert stands for the context in which it leads most often.
func (f forecasts) named(s series) float64 {
	counts := make([][2]float64, len(f.contexts[0]))
	for t, p := range f.contexts {
		counts[floats.MaxIdx(p)][s.contexts[t]]++
	}
	right := 0.0
	for _, c := range counts {
		right += max(c[0], c[1])
	}
	return right / float64(len(f.contexts))
}

// causal is the model that flies, at the thesis's size. To be scored as the
// thesis scores, its forecasts get one variance, from the validation set.
type causal struct {
	model    *td.Model
	variance float64
}

func trainCausal(a architecture, gamma float64, training, validation series, rng *rand.Rand) (causal, error) {
	s := td.Defaults()
	s.Gamma, s.Experts, s.Hidden = gamma, 2, hiddenUnits
	switch a {
	case linearGate:
		s.Expert = "linear"
	case globalModel, rawInputGate: // a gate on the state alone makes one function of the state
		s.Experts = 1
	}
	m, err := td.Train(training.steps, s, rng)
	if err != nil {
		return causal{}, err
	}
	return causal{m, meanSquaredError(forecast(m, validation).values, validation)}, nil
}

func (c causal) test(s series) score {
	squared := meanSquaredError(forecast(c.model, s).values, s)
	return newScore((math.Log(2*math.Pi*c.variance)+squared/c.variance)/2, squared, s.returns)
}
