// Package membership learns the membership functions of a fuzzy rule base from
// reward, as section 7.2 of Vengerov's thesis proposes.
//
// The thesis suggests backpropagating the sum of rewards, but the world has no
// derivative. This is an actor-critic instead: the rules' outputs are shaken at
// random, the TD error says whether a shake helped, and the terms move so that
// the rules would have made the helpful shakes themselves. The rules stay as
// written, and so do the terms of a variable marked as fixed.
package membership

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"harrier/algo/experts"
	"harrier/algo/fuzzy"
)

const (
	// shakeShare is the spread of a shake, as a share of the output's range.
	shakeShare = 0.1
	// lessonTrials is the number of trials in one estimate of the gradient.
	lessonTrials = 50
)

// trial is one shaken output and what came of it.
type trial struct {
	inputs    []float64
	shakes    []float64 // in spreads
	advantage float64
}

// Learner evaluates a rule base and improves it.
type Learner struct {
	inputs, outputs []string
	spreads         []float64 // of each output's shakes; 0 where the base has none
	rng             *rand.Rand
	engine          *fuzzy.Engine
	climber         climber
	last            trial
	open            bool // the last trial awaits its credit
	trials          []trial
	busy            bool
}

// New starts from a rule base, which it binds to the names as fuzzy.Base.Bind does.
func New(base *fuzzy.Base, inputs, outputs []string, rng *rand.Rand) (*Learner, error) {
	engine, err := base.Bind(inputs, outputs)
	if err != nil {
		return nil, err
	}
	return &Learner{
		inputs: inputs, outputs: outputs, spreads: spreads(base, outputs), rng: rng, engine: engine, climber: newClimber(base),
		last: trial{inputs: make([]float64, len(inputs)), shakes: make([]float64, len(outputs))},
	}, nil
}

// Engine evaluates the rules as learned so far.
func (l *Learner) Engine() *fuzzy.Engine { return l.engine }

// Try begins a trial at these inputs, by drawing new shakes.
func (l *Learner) Try(in []float64) {
	copy(l.last.inputs, in)
	for i := range l.last.shakes {
		l.last.shakes[i] = l.rng.NormFloat64()
	}
	l.open = true
}

// Eval evaluates the rules and adds the trial's shakes, which may take the
// outputs a little outside their ranges. It allocates nothing.
func (l *Learner) Eval(in, out []float64) {
	l.engine.Eval(in, out)
	for i, spread := range l.spreads {
		out[i] += spread * l.last.shakes[i]
	}
}

// Credit takes the TD error r + γV(next) − V that followed the last Try.
func (l *Learner) Credit(advantage float64) {
	if l.open && experts.Finite(advantage) && len(l.trials) < lessonTrials {
		l.trials = append(l.trials, trial{slices.Clone(l.last.inputs), slices.Clone(l.last.shakes), advantage})
	}
	l.open = false
}

// Lesson returns the learning that is due, or nil functions. Study is slow and
// may run on another goroutine; adopt then puts its result to use.
func (l *Learner) Lesson() (study, adopt func()) {
	if l.busy || len(l.trials) < lessonTrials {
		return nil, nil
	}
	trials, base := l.trials, l.engine.Base().Clone()
	l.busy, l.trials = true, nil
	study = func() { l.climber.climb(base, l.gradient(base, trials)) }
	return study, func() {
		l.busy = false
		if engine, err := base.Bind(l.inputs, l.outputs); err == nil {
			l.engine = engine
		}
	}
}

// gradient is the derivative of the trials' score by each knob, by finite differences.
func (l *Learner) gradient(base *fuzzy.Base, trials []trial) []float64 {
	const nudge = 1e-4
	before := l.score(base, trials)
	gradient := make([]float64, len(l.climber.knobs))
	for i, k := range l.climber.knobs {
		was := *k.term(base)
		for _, step := range [...]float64{nudge, -nudge} { // a point may be up against its neighbour
			if k.turn(base, step) {
				if slope := (l.score(base, trials) - before) / step; !math.IsNaN(slope) {
					gradient[i] = slope
				}
				*k.term(base) = was
				break
			}
		}
	}
	return gradient
}

// score is how far the base's outputs go along the shakes that did better than
// the others. Its gradient is that of the expected reward (the policy gradient).
func (l *Learner) score(base *fuzzy.Base, trials []trial) float64 {
	engine, err := base.Bind(l.inputs, l.outputs)
	if err != nil {
		return math.NaN()
	}
	usual := 0.0
	for _, t := range trials {
		usual += t.advantage / float64(len(trials))
	}
	sum, out := 0.0, make([]float64, len(l.outputs))
	for _, t := range trials {
		engine.Eval(t.inputs, out)
		for i, spread := range l.spreads {
			if spread > 0 {
				sum += (t.advantage - usual) * t.shakes[i] * out[i] / spread
			}
		}
	}
	return sum
}

func spreads(base *fuzzy.Base, outputs []string) []float64 {
	s := make([]float64, len(outputs))
	for _, v := range base.Outputs {
		i := slices.IndexFunc(outputs, func(name string) bool { return strings.EqualFold(name, v.Name) })
		s[i] = shakeShare * (v.Max - v.Min)
	}
	return s
}
