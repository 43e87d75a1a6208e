// Package genetic improves fuzzy rule bases against a model, one episode at a
// time, so that it can be stopped and resumed after any of them.
package genetic

import (
	"errors"
	"math/rand/v2"

	"harrier/algo/fuzzy"
	"harrier/algo/plugin"
)

// Payoff plays one episode with the rules. Higher is better, and the same seed
// gives the same episode.
type Payoff func(rules *fuzzy.Engine, seed uint64) float64

// Optimiser searches for rules with a high payoff. It changes nothing that is
// marked as fixed.
type Optimiser interface {
	// Step calls payoff once, and reports whether that ended a generation.
	Step(payoff Payoff) bool
	// Ranked returns the last generation, best first, or the starting
	// population before one has ended. The caller must not change the bases.
	Ranked() []*fuzzy.Base
	// Close releases the optimiser. Only Ranked may be called afterwards.
	Close()
}

// Start is what an optimiser starts from.
type Start struct {
	// Population has the most promising base first. All descend from one
	// root, as fuzzy.Base.Descends has it.
	Population []*fuzzy.Base
	// MaxRules bounds the growth of a base.
	MaxRules int
	// Inputs and Outputs are the names that the payoff's engines are bound to.
	Inputs, Outputs []string
	Random          *rand.Rand
}

// Optimisers holds the optimisers.
var Optimisers = plugin.NewRegistry[func(Start) (Optimiser, error)]("optimiser")

// Default names the genetic algorithm.
const Default = "samuel"

func init() {
	Optimisers.Register(Default, newSamuel)
	Optimisers.Register("cma-es", newCMAES)
}

// bindAll prepares the starting population.
func (s Start) bindAll() ([]*fuzzy.Engine, error) {
	if len(s.Population) == 0 {
		return nil, errors.New("the starting population is empty")
	}
	engines := make([]*fuzzy.Engine, len(s.Population))
	for i, base := range s.Population {
		if !base.Descends(s.Population[0]) {
			return nil, errors.New("the starting population's bases declare different variables, terms or fixed rules")
		}
		var err error
		if engines[i], err = base.Bind(s.Inputs, s.Outputs); err != nil {
			return nil, err
		}
	}
	return engines, nil
}
