// Package anytime is case-based anytime learning, after Grefenstette and Ramsey,
// "Combining Experience with Quantitative Models", for any task that has a
// model. Rules are improved in the model while the best so far run in the
// world. docs/anytime.md lists the departures from the paper.
package anytime

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"harrier/algo/cases"
	"harrier/algo/fuzzy"
	"harrier/algo/genetic"
	"harrier/algo/tally"
)

// Model is the learner's simulation of the task. It must not change once the
// learner has it: a new estimate is a new Model.
type Model interface {
	// Payoff plays one episode with the rules. Higher is better, 0 is
	// worthless, and the same seed gives the same episode.
	Payoff(rules *fuzzy.Engine, seed uint64) float64
	// Context is the model's parameters, scaled as cases.Case describes.
	Context() []float64
}

// Params tunes the learner.
type Params struct {
	Optimiser  string  `param:"optimiser" default:"samuel" doc:"Optimiser plugin: samuel or cma-es."`
	Population int     `param:"population" default:"16" range:"8,256" doc:"Rule bases in a generation."`
	Tolerance  float64 `param:"tolerance" default:"0.05" range:"0.001,1" doc:"Share of the payoff by which a change, or a surprise, must move it to matter."`
	Caution    float64 `param:"caution" default:"0.03" range:"0,10" doc:"Share of the payoff that learned rules give up for each unit of distance from the operator's. It keeps them from drifting where the model cannot tell."`
}

// Config is what a learner is made from. A zero field of Params,
// other than Caution, takes its default.
type Config struct {
	Params
	// Rules run until better ones are found. What they mark as fixed stays so.
	Rules *fuzzy.Base
	// Running, if it descends from Rules, is what was learned from them earlier
	// and is running already.
	Running *fuzzy.Base
	// Inputs and Outputs are the names that the model's engines are bound to.
	Inputs, Outputs []string
	// Cases is nil to learn without cases. Key and Origin are as in cases.Case.
	Cases       *cases.Base
	Key, Origin string
	Seed        uint64
}

// Counts says what a learner has done.
type Counts struct{ Evaluations, Generations, Promotions, Restarts int }

// Learner improves rules in a model. It is deterministic, and one goroutine
// uses it at a time.
type Learner struct {
	config       Config
	newOptimiser func(genetic.Start) (genetic.Optimiser, error)
	random       *rand.Rand
	counts       Counts
	owed         int // evaluations that Change has spent ahead of Work

	model     Model
	anchor    Model     // the fit to the context of the last restart
	drifted   bool      // whether a change has been let pass since
	entered   []float64 // the context in which rules are being tried
	optimiser genetic.Optimiser
	running   *fuzzy.Engine
	expected  tally.Tally // the running rules' payoffs in the model
	unsure    int         // episodes that they have yet to play in a new fit
	trials    []*trial
	settled   bool     // whether the running rules have met a generation's best here
	tried     []string // the rules of the cases tried since the last change
	watch     watch
}

// New returns a learner that has no model yet, and so nothing to work on.
func New(config Config) (*Learner, error) {
	config.Optimiser = cmp.Or(config.Optimiser, genetic.Default)
	config.Population = max(cmp.Or(config.Population, 16), 8)
	config.Tolerance = cmp.Or(config.Tolerance, 0.05)
	l := &Learner{config: config, random: rand.New(rand.NewPCG(config.Seed, 0))}
	var err error
	if l.newOptimiser, err = genetic.Optimisers.Get(config.Optimiser); err != nil {
		return nil, err
	}
	running := config.Rules
	if config.Running != nil && config.Running.Descends(config.Rules) {
		running = config.Running
	}
	if l.running, err = l.bind(running); err != nil {
		return nil, err
	}
	return l, nil
}

// Close releases the optimiser. Work does nothing more until a restart.
func (l *Learner) Close() {
	if l.optimiser != nil {
		l.optimiser.Close()
		l.optimiser = nil
	}
}

// Running is the rule base that should run now. The caller must not change it.
func (l *Learner) Running() *fuzzy.Base { return l.running.Base() }

// Counts says what the learner has done so far.
func (l *Learner) Counts() Counts { return l.counts }

// Work plays so many episodes in the model, and reports whether that changed
// the running rules. How the work is divided among calls makes no difference.
func (l *Learner) Work(evaluations int) (promoted bool) {
	before := l.running
	for i := 0; i < evaluations && l.optimiser != nil; i++ {
		switch {
		case len(l.trials) > 0:
			l.stepTrial()
		case l.unsure > 0:
			l.unsure--
			l.expected.Add(l.payoff(l.running, l.random.Uint64()))
		case l.owed > 0:
			l.owed--
		case l.optimiser.Step(l.merit):
			l.counts.Generations++
			l.challenge(l.optimiser.Ranked()[0], false)
		}
	}
	return l.running != before
}

// Refine replaces the model with a better estimate of the same context.
// Learning carries on where it was, and if the estimate has moved far the cases
// are consulted afresh. It does nothing before the first restart.
func (l *Learner) Refine(model Model, now time.Time) {
	if l.model == nil {
		return
	}
	if l.model = model; !l.drifted {
		l.anchor = model
	}
	l.expected.Fade(fewestPairs)
	l.unsure = fewestPairs
	if floats.Distance(model.Context(), l.entered, 2) >= cases.DuplicateDistance {
		l.enter(model, now)
	}
}

// enter forgets what was found out about the rules in the last context.
func (l *Learner) enter(model Model, now time.Time) {
	l.model, l.entered = model, model.Context()
	l.expected, l.unsure, l.trials, l.tried, l.settled = tally.Tally{}, fewestPairs, nil, nil, false
	l.Consult(now)
}

// Remember stores the running rules as a case of the present context. Restart
// does so itself; call it also before saving the cases. It stores nothing
// until the rules have been tried against the cases that they would replace.
func (l *Learner) Remember(now time.Time) error {
	if l.config.Cases == nil || !l.settled || l.consulting() || l.expected.N == 0 {
		return nil
	}
	return l.config.Cases.Add(cases.Case{
		Key: l.config.Key, Origin: l.config.Origin, Time: now,
		Context: slices.Clone(l.model.Context()), Rules: l.Running().String(), Score: l.expected.Mean,
	})
}

func (l *Learner) bind(base *fuzzy.Base) (*fuzzy.Engine, error) {
	return base.Bind(l.config.Inputs, l.config.Outputs)
}

func (l *Learner) payoff(rules *fuzzy.Engine, seed uint64) float64 {
	return l.payoffIn(l.model, rules, seed)
}

// merit is the payoff, less what straying from the operator's rules costs.
func (l *Learner) merit(rules *fuzzy.Engine, seed uint64) float64 {
	return l.discount(rules, l.payoff(rules, seed))
}

func (l *Learner) discount(rules *fuzzy.Engine, payoff float64) float64 {
	return payoff - math.Abs(payoff)*l.config.Caution*rules.Base().Distance(l.config.Rules)
}

// payoffIn takes an episode that broke the model for the worst there can be.
func (l *Learner) payoffIn(model Model, rules *fuzzy.Engine, seed uint64) float64 {
	l.counts.Evaluations++
	if payoff := model.Payoff(rules, seed); math.Abs(payoff) <= fuzzy.MaxNumber {
		return payoff
	}
	return -fuzzy.MaxNumber
}
