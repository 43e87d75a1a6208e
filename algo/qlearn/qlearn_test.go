package qlearn

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"harrier/algo/experts"
)

// live lets an agent explore a world for that many moves.
func live(a *Agent, moves, actions int, at Situation, world func(Situation, []float64) (float64, Situation)) {
	for range moves {
		m := Move{From: at, Action: make([]float64, actions)}
		a.Best(at, m.Action)
		a.Explore(m.Action)
		m.Reward, m.To = world(at, m.Action)
		a.Learn(m)
		if study, adopt := a.Lesson(); study != nil {
			study()
			adopt()
		}
		at = m.To
	}
}

func TestEachContextsExpertFindsItsOwnBestAction(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	optima, contexts := [][]float64{{0.5, -0.3}, {-0.4, 0.2}}, [][]float64{{1, 0}, {0, 1}}
	a := New(0, 2, 0.5, rng)
	live(a, 1500, 2, Situation{Context: []float64{1}}, func(s Situation, action []float64) (float64, Situation) {
		miss := floats.Distance(action, optima[floats.MaxIdx(s.Context)], 2)
		return math.Exp(-miss * miss), Situation{Context: contexts[rng.IntN(2)]}
	})
	action := make([]float64, 2)
	for j, want := range optima {
		if value := a.Best(Situation{Context: contexts[j]}, action); floats.Distance(action, want, 2) > 0.1 || math.Abs(value-1) > 0.05 {
			t.Errorf("context %d: action %v of value %v, want %v of value 1", j, action, value, want)
		}
	}
	s := Situation{Context: []float64{0.2, 0.3, 0.5}}
	if n := testing.AllocsPerRun(10, func() { a.Best(s, action) }); n != 0 {
		t.Errorf("Best makes %v allocations", n)
	}
}

// The action costs 0.1·a now and pays 0.4·a at the next step, so it is worth taking when γ > ¼.
func TestALaterRewardCountsByItsDiscount(t *testing.T) {
	for gamma, want := range map[float64]float64{0: -1, 0.7: 1} {
		a, action := New(1, 1, gamma, rand.New(rand.NewPCG(2, 2))), []float64{0}
		start := Situation{State: []float64{0}, Context: []float64{1}}
		live(a, 600, 1, start, func(s Situation, action []float64) (float64, Situation) {
			return 0.5 + 0.4*s.State[0] - 0.1*action[0], Situation{action, s.Context}
		})
		if a.Best(start, action); action[0] != want {
			t.Errorf("γ %v: action %v, want %v", gamma, action[0], want)
		}
	}
}

func TestTheMemoryIsBoundedAndRefusesNaN(t *testing.T) {
	a := New(0, 1, 0.5, rand.New(rand.NewPCG(3, 3)))
	for range maxMoves + 10 {
		a.Learn(Move{Action: []float64{0}})
	}
	a.Learn(Move{Action: []float64{0}, Reward: math.NaN()})
	if len(a.memory) != maxMoves || math.IsNaN(a.memory[maxMoves-1].Reward) {
		t.Errorf("%d moves, the last %v", len(a.memory), a.memory[len(a.memory)-1])
	}
}

func TestTheGradientMatchesFiniteDifferences(t *testing.T) {
	g, x := gated{experts.Network{Inputs: 2, Hidden: 3}, 3}, []float64{0.3, -0.8, 0.25, 0, 0.75}
	weights, got := experts.RandomWeights(g, rand.New(rand.NewPCG(4, 4))), make([]float64, g.Size())
	g.Eval(weights, x, got)
	want := fd.Gradient(nil, func(w []float64) float64 { return g.Eval(w, x, nil) }, weights, &fd.Settings{Formula: fd.Central})
	if !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}
