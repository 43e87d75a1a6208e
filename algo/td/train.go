package td

import (
	"fmt"
	"math/rand/v2"

	"harrier/algo/experts"
)

const (
	// MinSteps is the shortest log that Train accepts.
	MinSteps = 10
	// fitSteps is how many steps of EM are taken at a time.
	fitSteps = 2
	// focusRounds is how often the lens is focused for each new expert.
	focusRounds = 2
)

// Train fits a model to a log in any units. It leaves out steps that hold a NaN
// or an infinity.
func Train(log []Step, s Settings, rng *rand.Rand) (*Model, error) {
	var steps []Step
	for t, step := range log {
		if step.usable() {
			step.First = step.First || t > 0 && !log[t-1].usable()
			steps = append(steps, step)
		}
	}
	if len(steps) < MinSteps {
		return nil, fmt.Errorf("%d complete rows are too few to learn from: at least %d are needed", len(steps), MinSteps)
	}
	state, reward := scales(steps)
	m, err := NewModel(s, state, reward, rng)
	if err != nil {
		return nil, err
	}
	m.Steps = steps

	data := m.data()
	pass := m.Mixture.Fit(data, fitSteps+1)
	for m.Contexts() < s.Experts && m.Mixture.Grow(data, pass) {
		for range focusRounds {
			m.Lens.Focus(&m.Mixture.Panel, data, m.Mixture.Fit(data, fitSteps))
			data = m.data()
		}
		pass = m.Mixture.Fit(data, fitSteps)
	}
	for m.Mixture.Shrink(data) {
	}
	m.conclude(data)
	return m, m.Restore()
}

// conclude ends a round of learning: it fits the experts a little further, then
// the value, and forgets the steps for which there is no room. It returns a
// tracker that has followed all the steps.
func (m *Model) conclude(data experts.Data) *Tracker {
	pass := m.Mixture.Fit(data, 1)
	tracker := m.solve(pass.MeanSquaredError(data))
	m.forget(pass)
	return tracker
}

func scales(steps []Step) (state []Scale, reward Scale) {
	column := make([]float64, len(steps))
	for i := range steps[0].State {
		for t, step := range steps {
			column[t] = step.State[i]
		}
		state = append(state, stateScale(column))
	}
	for t, step := range steps {
		column[t] = step.Reward
	}
	return state, rewardScale(column)
}
