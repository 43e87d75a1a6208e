// Package thesis repeats the experiments of D. Vengerov, "Context-Sensitive
// Planning for Autonomous Vehicles" (MIT, 1998), and measures the code that
// flies on the same mission.
package thesis

import (
	"math"
	"math/rand/v2"

	"harrier/algo/td"
)

// Constants of the mission, from section 6.1.
const (
	steepness  = 3.52 // k
	meanDwell  = 50   // N
	lowNoise   = 0.05
	highNoise  = 0.5
	usualGamma = 0.7
	usualRows  = 500
)

// optima are the best speed + altitude in the favourable and the unfavourable context.
var optima = [2]float64{0.5, -0.5}

// mission is the survey of section 3.2. Speed and altitude drift in [−1, 1], and
// the reward peaks where their sum equals the hidden context's optimum.
type mission struct {
	rng               *rand.Rand
	noiseSD           float64
	state             [2]float64
	context, previous int
	sinceSwitch       int
}

// newMission starts a mission with that variance of noise.
func newMission(noise float64, rng *rand.Rand) *mission {
	m := &mission{rng: rng, noiseSD: math.Sqrt(noise), context: rng.IntN(2)}
	m.previous = m.context
	return m
}

// step flies towards a goal for speed + altitude, and returns the new state
// with its reward.
func (m *mission) step(goal float64) td.Step {
	for i, x := range m.state { // equation 1
		m.state[i] = math.Tanh(x + goal/2 + m.noiseSD*m.rng.NormFloat64())
	}
	m.sinceSwitch++
	if m.rng.IntN(meanDwell) == 0 {
		m.previous, m.sinceSwitch = m.context, 0
		m.context = 1 - m.context
	}
	u := m.state[0] + m.state[1] + m.noiseSD*m.rng.NormFloat64()
	old := math.Exp(-float64(m.sinceSwitch)) // equation 4, with n = 1
	reward := old*bump(u-optima[m.previous]) + (1-old)*bump(u-optima[m.context])
	return td.Step{State: []float64{m.state[0], m.state[1]}, Reward: reward}
}

// bump is equations 2 and 3.
func bump(offset float64) float64 {
	e := math.Exp(-steepness * offset)
	return 4 * e / ((1 + e) * (1 + e))
}

// series is a stretch of the mission with no control.
type series struct {
	steps    []td.Step
	contexts []int
	// returns are the discounted sums of the rewards from each step on.
	returns []float64
}

// record flies on for that many rows, and then far enough to complete their returns.
func (m *mission) record(rows int, gamma float64) series {
	const tail = 100
	s := series{returns: make([]float64, rows+tail+1)}
	for range rows + tail {
		s.steps = append(s.steps, m.step(0))
		s.contexts = append(s.contexts, m.context)
	}
	for t := rows + tail - 1; t >= 0; t-- {
		s.returns[t] = s.steps[t].Reward + gamma*s.returns[t+1]
	}
	return series{s.steps[:rows], s.contexts[:rows], s.returns[:rows]}
}
