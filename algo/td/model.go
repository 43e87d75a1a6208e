// Package td forecasts the discounted sum of future rewards when the map from
// state to reward depends on a hidden context.
//
// Gated experts forecast the immediate reward. Their errors are known at once,
// so the gate that they feed is causal. Each context then has its own value
// function, built on its expert's forecast, which TD(0) fits to the
// bootstrapped target r + γV(next).
package td

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"harrier/algo/experts"
)

// weightDecay is the penalty on the square of an expert's weights, in nats.
const weightDecay = 0.3

// Step is one state and the reward earned in it.
type Step struct {
	State  []float64 `json:"state"`
	Reward float64   `json:"reward"`
	// First marks a step that does not follow from the one before it.
	First bool `json:"first,omitempty"`
}

func (s Step) usable() bool { return experts.Finite(s.State...) && experts.Finite(s.Reward) }

// Model is all that has been learned. Its JSON form is the model file. Nothing
// changes a model once it is in use: learning makes a new one.
type Model struct {
	Settings
	StateScale  []Scale         `json:"state_scale"`
	RewardScale Scale           `json:"reward_scale"`
	Lens        experts.Lens    `json:"lens"`
	Mixture     experts.Mixture `json:"mixture"`
	// Landmarks are standardised states, round which the value may bend.
	Landmarks [][]float64 `json:"landmarks"`
	// Weights multiply the features of a state to give its standardised value.
	Weights []float64 `json:"value_weights"`
	// Steps are what is remembered of each context, oldest first.
	Steps []Step `json:"steps"`
}

// NewModel returns a model that has learned nothing. Its value is the recent
// reward, kept up for ever.
func NewModel(s Settings, state []Scale, reward Scale, rng *rand.Rand) (*Model, error) {
	form, err := s.form(len(state))
	if err != nil {
		return nil, err
	}
	m := &Model{
		Settings: s, StateScale: state, RewardScale: reward,
		Lens: experts.NewLens(len(state)), Mixture: experts.NewMixture(form, weightDecay, rng),
	}
	m.Weights = m.naiveWeights()
	return m, nil
}

// Contexts is the number of experts in use.
func (m *Model) Contexts() int { return len(m.Mixture.Members) }

// Restore readies a model that was decoded from JSON, and checks it.
func (m *Model) Restore() (err error) {
	inputs := len(m.StateScale)
	if m.Mixture.Form, err = m.form(inputs); err != nil {
		return err
	}
	if err := m.Mixture.Validate(); err != nil {
		return err
	}
	for _, s := range append([]Scale{m.RewardScale}, m.StateScale...) {
		if !experts.Finite(s.Mean, s.Spread) || math.Signbit(s.Spread) {
			return errors.New("a column's numbers are too large to scale")
		}
	}
	if m.Contexts() > m.Experts || len(m.Weights) != m.featureCount() || !experts.Finite(m.Weights...) {
		return errors.New("the value weights do not match the experts")
	}
	misfit := func(state []float64) bool { return len(state) != inputs || !experts.Finite(state...) }
	if len(m.Lens) != inputs || slices.ContainsFunc(m.Lens, misfit) || slices.ContainsFunc(m.Landmarks, misfit) ||
		slices.ContainsFunc(m.Steps, func(s Step) bool { return misfit(s.State) }) {
		return errors.New("the lens, a landmark or a step does not match the state")
	}
	return nil
}

// standardise sets out to a state in spreads from the mean. It leaves alone an
// element that is not finite.
func (m *Model) standardise(state, out []float64) {
	for i, s := range m.StateScale {
		if experts.Finite(state[i]) {
			out[i] = s.Standard(state[i])
		}
	}
}

// data gives the steps as the experts see them.
func (m *Model) data() experts.Data {
	d := experts.Data{X: make([][]float64, len(m.Steps)), Y: make([]float64, len(m.Steps))}
	n := len(m.StateScale)
	cells, standard := make([]float64, len(m.Steps)*n), make([]float64, n)
	for t, step := range m.Steps {
		d.X[t] = cells[t*n:][:n]
		m.standardise(step.State, standard)
		m.Lens.Apply(standard, d.X[t])
		d.Y[t] = m.RewardScale.Standard(step.Reward)
	}
	return d
}
