package anytime

import (
	"errors"
	"math"
	"slices"
	"time"

	"harrier/algo/fuzzy"
	"harrier/algo/genetic"
	"harrier/algo/tally"
)

// Change tells the learner that the monitor has seen a change, and gives the
// model fitted since. Learning restarts if this is the first model or the change
// matters. Otherwise, as after a false alarm, it carries on in the new model.
// The test plays up to 64 episodes, which Work then leaves out.
func (l *Learner) Change(model Model, now time.Time) (restarted bool, err error) {
	if l.optimiser != nil && !l.matters(model, now) {
		err = l.Remember(now)
		l.drifted = true
		l.Refine(model, now)
		return false, err
	}
	return true, l.Restart(model, now)
}

// matters reports whether the running rules do differently in the new model, or
// the default rules or the nearest case now rank above them. It compares with
// the model of the last restart, so that small changes add up.
func (l *Learner) matters(model Model, now time.Time) bool {
	defer func(before int) { l.owed += l.counts.Evaluations - before }(l.counts.Evaluations)
	var seeds [16]uint64
	var payoffs [len(seeds)]float64
	var level tally.Tally
	for i := range seeds {
		seeds[i] = l.random.Uint64()
		payoffs[i] = l.payoffIn(model, l.running, seeds[i])
		level.Add(payoffs[i])
	}
	// lead is how much better other rules or another model do, or 0 when the
	// difference is too small to matter or may be chance.
	lead := func(in Model, rules *fuzzy.Engine) float64 {
		var gap tally.Tally
		for i, seed := range seeds {
			gap.Add(l.payoffIn(in, rules, seed) - payoffs[i])
		}
		if math.Abs(gap.Mean) <= max(l.config.Tolerance*math.Abs(level.Mean), 2*gap.StandardError()) {
			return 0
		}
		return gap.Mean
	}
	if lead(l.anchor, l.running) != 0 {
		return true
	}
	return slices.ContainsFunc(append(l.recall(model, now, 1), l.config.Rules), func(rival *fuzzy.Base) bool {
		engine, err := l.bind(rival)
		return err == nil && lead(model, engine) > 0
	})
}

// Restart stores the running rules as a case of the old context, and starts
// learning afresh in the model. The running rules stay until they are beaten,
// so a false alarm costs only the time to get back. After an error from storing
// the case, learning has restarted all the same.
func (l *Learner) Restart(model Model, now time.Time) error {
	stored := l.Remember(now)
	recalled := l.recall(model, now, nearestCases)
	optimiser, err := l.newOptimiser(genetic.Start{
		Population: l.population(recalled), MaxRules: l.maxRules(),
		Inputs: l.config.Inputs, Outputs: l.config.Outputs, Random: l.random,
	})
	if err != nil {
		return errors.Join(stored, err)
	}
	l.Close()
	l.anchor, l.optimiser, l.watch, l.drifted = model, optimiser, watch{}, false
	l.counts.Restarts++
	l.enter(model, now)
	return stored
}

const nearestCases = 5

// Consult tries the nearest case that has not been tried in this context
// against the running rules, without waiting for a generation. Call it when
// cases have come from elsewhere.
func (l *Learner) Consult(now time.Time) {
	if l.optimiser == nil || l.consulting() {
		return
	}
	running := l.Running().String()
	for _, base := range l.recall(l.model, now, nearestCases) {
		if text := base.String(); text != running && !slices.Contains(l.tried, text) {
			l.tried = append(l.tried[max(0, len(l.tried)-4*nearestCases):], text)
			l.challenge(base, true)
			return
		}
	}
}

// recall returns the rules of up to n nearest cases. It passes over those that
// do not descend from the present default rules, which the operator has edited.
func (l *Learner) recall(model Model, now time.Time, n int) []*fuzzy.Base {
	if l.config.Cases == nil {
		return nil
	}
	var recalled []*fuzzy.Base
	for _, c := range l.config.Cases.Nearest(l.config.Key, model.Context(), now) {
		if base, err := fuzzy.Parse(c.Rules); err == nil && base.Descends(l.config.Rules) && len(base.Rules) <= l.maxRules() {
			if recalled = append(recalled, base); len(recalled) == n {
				break
			}
		}
	}
	return recalled
}

// maxRules leaves room to specialise, and keeps the rules readable and quick.
func (l *Learner) maxRules() int { return 2*len(l.config.Rules.Rules) + 4 }

// population is the paper's mix: half from the nearest cases, a quarter from the
// previous population, an eighth default and an eighth exploratory. With no
// cases, the others double. Where a source has too few bases, mutants of them
// fill its share.
func (l *Learner) population(recalled []*fuzzy.Base) []*fuzzy.Base {
	previous := []*fuzzy.Base{l.Running()}
	if l.optimiser != nil {
		previous = append(previous, slices.DeleteFunc(slices.Clone(l.optimiser.Ranked()), func(b *fuzzy.Base) bool { return b == l.Running() })...)
	}
	size := l.config.Population
	var population []*fuzzy.Base
	take := func(source []*fuzzy.Base, n int) {
		for i := range n {
			base := source[i%len(source)]
			if i >= len(source) {
				base = genetic.Mutant(base, 1, l.maxRules(), l.random)
			}
			population = append(population, base)
		}
	}
	if len(recalled) > 0 {
		take(recalled, size/2)
	}
	rest := size - len(population)
	take(previous, rest/2)
	take([]*fuzzy.Base{l.config.Rules}, rest/4)
	for len(population) < size {
		population = append(population, genetic.Mutant(l.config.Rules, len(l.config.Rules.Rules), l.maxRules(), l.random))
	}
	return population
}
