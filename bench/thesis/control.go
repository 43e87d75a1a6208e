package thesis

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
)

// scoredSteps are flown after learning, with no exploration, to score a policy.
const scoredSteps = 5000

// Control is the mean reward of one policy on the mission. None is told the
// optima or the context.
type Control struct {
	Policy string `json:"policy"`
	Reward Figure `json:"mean_reward"`
	runs   []rewards
}

// rewards are those of each step of one flight.
type rewards struct{ learning, scored []float64 }

type arm struct {
	name   string
	learns bool
	build  func(*flight, *rand.Rand) (policy, error)
}

// The arms, in the order of Result.Control.
const (
	uncontrolledArm = iota
	rulesArm
	membershipArm
	qArm
)

var arms = [...]arm{
	uncontrolledArm: {"no control", false, func(*flight, *rand.Rand) (policy, error) { return noControl, nil }},
	rulesArm:        {"the two rules", false, func(f *flight, rng *rand.Rand) (policy, error) { return rulePolicy(f, false, rng) }},
	membershipArm:   {"memberships (7.2)", true, func(f *flight, rng *rand.Rand) (policy, error) { return rulePolicy(f, true, rng) }},
	qArm:            {"Q-learning (7.3)", true, func(_ *flight, rng *rand.Rand) (policy, error) { return qPolicy(rng), nil }},
}

func (a arm) run(steps int, rng *rand.Rand) (r rewards, err error) {
	f, err := newFlight(rng)
	if err != nil {
		return r, err
	}
	p, err := a.build(f, rng)
	if err != nil {
		return r, err
	}
	if a.learns {
		if r.learning, err = f.fly(p, steps, true); err != nil {
			return r, err
		}
	}
	r.scored, err = f.fly(p, scoredSteps, false)
	return r, err
}

func control(ctx context.Context, o Options) (results []Control, err error) {
	for _, a := range arms {
		runs, err := eachSeed(ctx, o, func(rng *rand.Rand) (rewards, error) { return a.run(o.LongSteps, rng) })
		if err != nil {
			return nil, err
		}
		results = append(results, Control{a.name, figureOf(runs, func(r rewards) float64 { return stat.Mean(r.scored, nil) }), runs})
	}
	return results, nil
}
