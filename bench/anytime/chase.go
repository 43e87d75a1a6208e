package anytime

import (
	"math/rand/v2"
	"time"

	"harrier/algo/anytime"
	"harrier/algo/cases"
	"harrier/algo/fuzzy"
	"harrier/algo/genetic"
	"harrier/algo/monitor"
)

// An arm is one way to learn.
type arm struct {
	name           string
	optimiser      string
	cases, monitor bool
}

var arms = []arm{
	{"with cases", genetic.Default, true, true},
	{"without cases", genetic.Default, false, true},
	{"monitor off", genetic.Default, false, false},
	{"restarted CMA-ES", "cma-es", false, true},
}

const (
	periods        = 30
	periodEpisodes = 150
	// effort is how many episodes every arm plays in its model for each in the world.
	effort = 20
)

// chase is one arm's run through all the periods.
type chase struct {
	payoffs []float64     // of each episode
	last    []*fuzzy.Base // the rules that each context ended with
	counts  anytime.Counts
	// needless counts the restarts in the second halves of periods, where
	// only the mouse's size changes.
	needless int
}

func newCat(optimiser string, base *cases.Base, seed uint64) (*anytime.Learner, error) {
	rules, err := fuzzy.Parse(catRules)
	if err != nil {
		return nil, err
	}
	return anytime.New(anytime.Config{
		// The model is exact and the default rules crude, so there is no caution.
		Params: anytime.Params{Optimiser: optimiser},
		Rules:  rules, Inputs: catInputs, Outputs: catOutputs, Cases: base, Seed: seed,
	})
}

func (a arm) agent(seen *glimpses, seed uint64) (*anytime.Agent, error) {
	var base *cases.Base
	if a.cases {
		base = new(cases.Base)
	}
	var detector monitor.Detector
	if a.monitor {
		newDetector, err := monitor.Detectors.Get(monitor.Default)
		if err != nil {
			return nil, err
		}
		detector = newDetector(make([]float64, len(mouse{}.Context())))
	}
	learner, err := newCat(a.optimiser, base, seed)
	return anytime.NewAgent(learner, seen, detector), err
}

// chase plays the periods. With one seed, every arm meets the same mice.
func (a arm) chase(seed uint64, periods int) (chase, error) {
	var seen glimpses
	agent, err := a.agent(&seen, seed)
	if err != nil {
		return chase{}, err
	}
	defer agent.Close()
	c := chase{last: make([]*fuzzy.Base, len(mice))}
	world := rand.New(rand.NewPCG(seed, 2))
	var cat *fuzzy.Engine
	for episode := range periods * periodEpisodes {
		context := episode / periodEpisodes % len(mice)
		m := mice[context]
		// The size changes in the middle of each period.
		m.size = float64(10 + 3*((episode+periodEpisodes/2)/periodEpisodes%2))
		if cat == nil || cat.Base() != agent.Running() {
			if cat, err = agent.Running().Bind(catInputs, catOutputs); err != nil {
				return c, err
			}
		}
		payoff := m.Payoff(cat, world.Uint64())
		c.payoffs, c.last[context] = append(c.payoffs, payoff), cat.Base()
		seen = append(seen, m.glimpse(world))
		event, err := agent.Observe(payoff, time.Unix(int64(episode), 0))
		if err != nil {
			return c, err
		}
		if event != nil && event.Restarted && episode%periodEpisodes >= periodEpisodes/2 {
			c.needless++
		}
		agent.Work(effort)
	}
	c.counts = agent.Counts()
	return c, nil
}
