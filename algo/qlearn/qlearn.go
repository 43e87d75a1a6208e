// Package qlearn is Q-learning with gated experts over continuous actions, as
// section 7.3 of Vengerov's thesis proposes.
//
// Each context has a network that gives the value of a state and an action. The
// gate's probabilities mix them, so the likeliest context's favourite actions
// count most. The networks are fitted together, by BFGS, to the targets
// r + γ·max Q(next) of the remembered moves (fitted Q iteration).
package qlearn

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"harrier/algo/experts"
)

const (
	hiddenUnits = 6
	// maxMoves bounds the memory.
	maxMoves = 8000
	// A lesson is due after leastNew moves, and once they are a tenth of the
	// memory, so that the cost of each move stays the same as the memory fills.
	leastNew = 20
	// Exploration is a Gaussian whose spread falls from firstSpread as 1/√moves.
	firstSpread = 0.6
	leastSpread = 0.1
	halfMoves   = 2000
)

// Situation is what is known when an action is chosen.
type Situation struct {
	// State has elements from about −1 to 1.
	State []float64
	// Context is the gate's output. It may grow, but its elements keep their meaning.
	Context []float64
}

func (s Situation) clone() Situation {
	return Situation{slices.Clone(s.State), slices.Clone(s.Context)}
}

// Move is an action, each element from −1 to 1, and what came of it.
type Move struct {
	From   Situation
	Action []float64
	// Reward is from 0 to 1.
	Reward float64
	To     Situation
}

// Agent chooses actions and learns from them.
type Agent struct {
	gamma  float64
	rng    *rand.Rand
	q      *function
	memory []Move
	moves  int // in all
	fresh  int // since the last lesson began
	busy   bool
	taught bool
}

// New returns an agent that has learned nothing. Gamma is the discount.
func New(states, actions int, gamma float64, rng *rand.Rand) *Agent {
	form := experts.Network{Inputs: states + actions, Hidden: hiddenUnits}
	return &Agent{gamma: gamma, rng: rng, q: newFunction(form, experts.RandomWeights(form, rng))}
}

// Best sets action to the one of highest value, and returns that value as a
// reward for each step. Before the first lesson the action is all zeros, and
// the value NaN. It allocates nothing.
func (a *Agent) Best(s Situation, action []float64) float64 {
	if !a.taught {
		clear(action)
		return math.NaN()
	}
	return rewardMiddle + rewardSpread*a.q.maximise(s, action, fineHalvings)
}

// Explore moves an action at random, by less as experience grows.
func (a *Agent) Explore(action []float64) {
	spread := max(firstSpread/math.Sqrt(1+3*float64(a.moves)/halfMoves), leastSpread)
	for i := range action {
		action[i] = min(max(action[i]+spread*a.rng.NormFloat64(), -1), 1)
	}
}

// Learn remembers a copy of a move, unless it holds a NaN or an infinity.
func (a *Agent) Learn(m Move) {
	for _, values := range [][]float64{m.From.State, m.From.Context, m.Action, {m.Reward}, m.To.State, m.To.Context} {
		if !experts.Finite(values...) {
			return
		}
	}
	// Slicing and appending leave alone the moves that a lesson is reading.
	a.memory = append(a.memory[max(0, len(a.memory)+1-maxMoves):], Move{m.From.clone(), slices.Clone(m.Action), m.Reward, m.To.clone()})
	a.moves++
	a.fresh++
}

// Lesson returns the learning that is due, or nil functions. Study is slow and
// may run on another goroutine; adopt then puts its result to use.
func (a *Agent) Lesson() (study, adopt func()) {
	if a.busy || a.fresh < max(leastNew, len(a.memory)/10) {
		return nil, nil
	}
	a.busy, a.fresh = true, 0
	memory, next := a.memory, newFunction(a.q.form, slices.Clone(a.q.weights))
	return func() { next.fit(memory, a.gamma) }, func() {
		if a.busy = false; !floats.HasNaN(next.weights) {
			a.q, a.taught = next, true
		}
	}
}
