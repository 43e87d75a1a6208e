package anytime

import (
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"harrier/algo/fuzzy"
	"harrier/algo/genetic"
)

// Game is the result of cat and mouse.
type Game struct {
	// Best is the mean payoff, over the three contexts, of the best rules that
	// any arm or any long run of an optimiser found for each.
	Best float64 `json:"best"`
	// Settled is the highest payoff that an arm keeps up at the ends of periods.
	Settled float64   `json:"settled"`
	Arms    []GameArm `json:"arms"`
}

// GameArm holds medians over the seeds. Payoffs are for each episode of the
// periods whose context has been seen before.
type GameArm struct {
	Name   string  `json:"name"`
	Payoff float64 `json:"payoff"`
	// Lost is the shortfall from Settled, and BelowBest that from Best.
	Lost        float64 `json:"lost"`
	BelowBest   float64 `json:"below_best"`
	Evaluations float64 `json:"evaluations"`
	Restarts    float64 `json:"restarts"`
	// Needless counts restarts after a change of the mouse's size, or of nothing.
	Needless float64 `json:"needless_restarts"`
	// Curve is each episode's mean payoff over the seeds.
	Curve []float64 `json:"-"`
}

// firstRound is how many episodes pass before a context comes again.
var firstRound = len(mice) * periodEpisodes

func playGame(ctx context.Context, seed uint64, seeds, periods int) (*Game, error) {
	chases, err := each(ctx, len(arms)*seeds, func(i int) (chase, error) { return arms[i/seeds].chase(seed+uint64(i%seeds), periods) })
	if err != nil {
		return nil, err
	}
	best, err := each(ctx, len(mice), func(context int) (float64, error) { return bestKnown(context, chases, seed) })
	if err != nil {
		return nil, err
	}
	game := &Game{Best: stat.Mean(best, nil)}
	for i, a := range arms {
		runs := chases[i*seeds:][:seeds]
		result := GameArm{
			Name:        a.name,
			Payoff:      medianOf(runs, func(c chase) float64 { return stat.Mean(c.payoffs[firstRound:], nil) }),
			Evaluations: medianOf(runs, func(c chase) float64 { return float64(c.counts.Evaluations) }),
			Restarts:    medianOf(runs, func(c chase) float64 { return float64(c.counts.Restarts) }),
			Needless:    medianOf(runs, func(c chase) float64 { return float64(c.needless) }),
			Curve:       make([]float64, periods*periodEpisodes),
		}
		game.Settled = max(game.Settled, medianOf(runs, settledPayoff))
		for _, c := range runs {
			floats.AddScaled(result.Curve, 1/float64(seeds), c.payoffs)
		}
		game.Arms = append(game.Arms, result)
	}
	for i := range game.Arms {
		a := &game.Arms[i]
		a.Lost, a.BelowBest = game.Settled-a.Payoff, game.Best-a.Payoff
	}
	return game, nil
}

// settledPayoff is the mean over the last fifth of each period.
func settledPayoff(c chase) float64 {
	var ends []float64
	for period := range slices.Chunk(c.payoffs[firstRound:], periodEpisodes) {
		ends = append(ends, period[periodEpisodes*4/5:]...)
	}
	return stat.Mean(ends, nil)
}

// bestKnown picks the best rules for a context on some episodes, and scores them
// on others, so that luck does not count.
func bestKnown(context int, chases []chase, seed uint64) (float64, error) {
	var candidates []*fuzzy.Base
	for _, c := range chases {
		candidates = append(candidates, c.last[context])
	}
	for _, optimiser := range genetic.Optimisers.Names() {
		learner, err := newCat(optimiser, nil, seed)
		if err == nil {
			err = learner.Restart(mice[context], time.Time{})
		}
		if err != nil {
			return 0, err
		}
		learner.Work(chases[0].counts.Evaluations)
		learner.Close()
		candidates = append(candidates, learner.Running())
	}
	score := func(cat *fuzzy.Engine, from, episodes uint64) (mean float64) {
		for episode := range episodes {
			mean += mice[context].Payoff(cat, from+episode) / float64(episodes)
		}
		return mean
	}
	cats, scores := make([]*fuzzy.Engine, len(candidates)), make([]float64, len(candidates))
	for i, base := range candidates {
		var err error
		if cats[i], err = base.Bind(catInputs, catOutputs); err != nil {
			return 0, err
		}
		scores[i] = score(cats[i], 0, 1000)
	}
	return score(cats[slices.Index(scores, slices.Max(scores))], 1000, 20000), nil
}
