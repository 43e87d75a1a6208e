package td

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"harrier/algo/experts"
)

// The value is a weighted sum of features. All contexts share a constant, the
// expected reward, the recent surprise and the nearness to each landmark. Then
// each context has, in proportion to its probability, a constant and the state.
const (
	constantFeature = iota
	rewardFeature
	surpriseFeature
	firstLandmark
)

const (
	maxLandmarks = 12
	// landmarkReach is, in spreads, the least distance between two landmarks,
	// and the distance at which nearness has fallen to a quarter.
	landmarkReach = 0.3
)

func (m *Model) featureCount() int {
	return firstLandmark + len(m.Landmarks) + m.Contexts()*(1+len(m.StateScale))
}

// naiveWeights forecast that the recent reward will last.
func (m *Model) naiveWeights() []float64 {
	w := make([]float64, m.featureCount())
	w[rewardFeature], w[surpriseFeature] = 1/(1-m.Gamma), 1/(1-m.Gamma)
	return w
}

// features sets out to the features of the present state under a belief about the context.
func (t *Tracker) features(context []float64, surprise float64, out []float64) {
	out = append(out[:0], 1, floats.Dot(context, t.rewards), surprise)
	out = append(out, t.nearness...)
	for _, p := range context {
		out = append(out, p)
		for _, x := range t.seen {
			out = append(out, p*x)
		}
	}
}

// nearness sets out to weights on the landmarks that sum to 1.
func (m *Model) nearness(standard, out []float64) {
	for k, landmark := range m.Landmarks {
		q := 1 + experts.SquaredDistance(standard, landmark)/(landmarkReach*landmarkReach)
		out[k] = 1 / (q * q)
	}
	floats.Scale(1/floats.Sum(out), out)
}

// placeLandmarks puts each landmark on the state that is farthest from the others.
func (m *Model) placeLandmarks() {
	const sampleSteps = 251
	var states [][]float64
	var gaps []float64
	for t := max(0, len(m.Steps)-sampleSteps); t < len(m.Steps); t++ {
		standard := make([]float64, len(m.StateScale))
		m.standardise(m.Steps[t].State, standard)
		states, gaps = append(states, standard), append(gaps, math.Inf(1))
	}
	m.Landmarks = nil
	for len(m.Landmarks) < maxLandmarks && floats.Max(gaps) > landmarkReach*landmarkReach {
		landmark := states[floats.MaxIdx(gaps)]
		m.Landmarks = append(m.Landmarks, landmark)
		for i, state := range states {
			gaps[i] = min(gaps[i], experts.SquaredDistance(state, landmark))
		}
	}
}
