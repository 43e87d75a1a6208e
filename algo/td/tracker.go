package td

import (
	"gonum.org/v1/gonum/floats"

	"harrier/algo/experts"
)

// surpriseMemory is the weight of older errors in the smoothed surprise.
const surpriseMemory = 0.5

// Estimate is a forecast in the reward's units. Its slices have one element for
// each expert.
type Estimate struct {
	// Value is the discounted sum of the rewards from this step on.
	Value float64
	// Context is the probability that each expert's context holds.
	Context []float64
	// Forecast is the value if that context holds.
	Forecast []float64
	// Variance is that of the expert's errors in the immediate reward.
	Variance []float64
}

// Tracker runs a model along a series. Call Forecast with each state, and then
// Observe with its reward. Neither allocates.
type Tracker struct {
	model    *Model
	context  []float64 // before the present step's reward
	surprise float64   // smoothed error in the rewards so far
	standard []float64 // the state, standardised
	seen     []float64 // and through the lens
	nearness []float64 // to each landmark
	rewards  []float64 // each expert's forecast of the standardised reward

	perFeature, perContext []float64 // scratch
	estimate               Estimate
}

// NewTracker returns a tracker that has seen nothing.
func NewTracker(m *Model) *Tracker {
	each := func() []float64 { return make([]float64, m.Contexts()) }
	return &Tracker{
		model: m, context: m.Mixture.Gate.Stationary(),
		standard: make([]float64, len(m.StateScale)), seen: make([]float64, len(m.StateScale)),
		nearness: make([]float64, len(m.Landmarks)), rewards: each(),
		perFeature: make([]float64, m.featureCount()), perContext: each(),
		estimate: Estimate{Context: each(), Forecast: each(), Variance: each()},
	}
}

// Forecast moves to a state and returns its value. An element of state that is
// not finite keeps its last value. The next call reuses the estimate.
func (t *Tracker) Forecast(state []float64) *Estimate {
	t.moveTo(state)
	m, e := t.model, &t.estimate
	copy(e.Context, t.context)
	for j := range t.context {
		t.features(t.only(j), t.surprise, t.perFeature)
		e.Forecast[j] = m.RewardScale.Mean/(1-m.Gamma) + m.RewardScale.Spread*floats.Dot(m.Weights, t.perFeature)
		e.Variance[j] = m.Mixture.Variance(j, t.rewards[j]) * m.RewardScale.Spread * m.RewardScale.Spread
	}
	e.Value = floats.Dot(e.Context, e.Forecast)
	return e
}

// Observe takes the reward earned in the last state. A reward that is not
// finite tells nothing, and only time passes.
func (t *Tracker) Observe(reward float64) {
	mixture, posterior := &t.model.Mixture, t.perContext
	if experts.Finite(reward) {
		r := t.model.RewardScale.Standard(reward)
		mixture.Density(t.rewards, r, posterior)
		experts.Bayes(t.context, posterior, posterior)
		t.feel(r, posterior)
	} else {
		t.surprise *= surpriseMemory
		copy(posterior, t.context)
	}
	mixture.Gate.Advance(posterior, t.context)
}

// feel adds the error in a standardised reward to the surprise.
func (t *Tracker) feel(reward float64, context []float64) {
	t.surprise += (1 - surpriseMemory) * (reward - floats.Dot(context, t.rewards) - t.surprise)
}

func (t *Tracker) moveTo(state []float64) {
	t.model.standardise(state, t.standard)
	t.model.nearness(t.standard, t.nearness)
	t.model.Lens.Apply(t.standard, t.seen)
	t.model.Mixture.Forecast(t.seen, t.rewards)
}

// only is the belief that context j is certain.
func (t *Tracker) only(j int) []float64 {
	clear(t.perContext)
	t.perContext[j] = 1
	return t.perContext
}
