package td

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// replayWeight is the weight of a move replayed in one context, beside 1
	// for the move as it happened.
	replayWeight = 5
	// The value is drawn towards the naive one: always by leastRidge, and in
	// its finer features by noiseRidge times the experts' mean squared error.
	leastRidge = 0.1
	noiseRidge = 100
)

// fixedPoint gathers moves, and finds the weights at which the TD(0) updates
// (r + γV(next) − V)·features sum to zero over them: least-squares TD.
type fixedPoint struct {
	gamma  float64
	a      *mat.Dense
	b      []float64
	change []float64
}

func (p *fixedPoint) add(weight float64, from []float64, reward float64, to []float64) {
	floats.AddScaledTo(p.change, from, -p.gamma, to)
	for i, f := range from {
		if f != 0 {
			floats.AddScaled(p.a.RawRowView(i), weight*f, p.change)
			p.b[i] += weight * f * reward
		}
	}
}

// solve fits the value weights to the model's steps, and returns a tracker
// that has followed them. Noise is the experts' mean squared error.
//
// Each move counts once as it happened. It is also replayed in every context,
// with that expert's forecast as the reward, which takes the luck out of the
// few switches that a short log holds.
func (m *Model) solve(noise float64) *Tracker {
	m.placeLandmarks()
	m.Weights = m.naiveWeights()
	n, contexts := len(m.Weights), m.Contexts()
	p := fixedPoint{gamma: m.Gamma, a: mat.NewDense(n, n, nil), b: make([]float64, n), change: make([]float64, n)}
	for i, naive := range m.Weights {
		ridge := leastRidge
		if i >= firstLandmark {
			ridge += noiseRidge * noise
		}
		p.a.Set(i, i, ridge)
		p.b[i] = ridge * naive
	}

	tracker := NewTracker(m)
	from, to := make([]float64, n), make([]float64, n)
	replayed := mat.NewDense(contexts, n, nil)
	for t, step := range m.Steps {
		tracker.moveTo(step.State)
		tracker.features(tracker.context, tracker.surprise, to)
		if t > 0 && !step.First {
			p.add(1, from, m.RewardScale.Standard(m.Steps[t-1].Reward), to)
		}
		copy(from, to)
		for j := range contexts {
			start := replayed.RawRowView(j)
			if t > 0 && !step.First {
				tracker.features(m.Mixture.Gate[j], 0, to)
				p.add(replayWeight, start, start[rewardFeature], to)
			}
			tracker.features(tracker.only(j), 0, start)
		}
		tracker.Observe(step.Reward)
	}

	var weights mat.VecDense
	if weights.SolveVec(p.a, mat.NewVecDense(n, p.b)) == nil {
		m.Weights = weights.RawVector().Data
	}
	return tracker
}
