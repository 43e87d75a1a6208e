package genetic

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"harrier/algo/fuzzy"
)

const rules = `VERSION 1
INPUT a RANGE 0 1
  TERM low ramp 0.7 0.3
  TERM high ramp 0.3 0.7
INPUT b RANGE 0 1 FIXED
  TERM low ramp 0.55 0.45
  TERM high ramp 0.45 0.55
INPUT alarm RANGE 0 1
  TERM on sigmoid 0.5 100
OUTPUT x RANGE -1 1
  TERM down constant -0.5
  TERM up constant 0.5
OUTPUT y RANGE 0 1
  TERM some gaussian 0.5 0.1
IF a IS low THEN x IS down
IF a IS high THEN x IS up
IF alarm IS on THEN y IS some
IF b IS high AND alarm IS on THEN x IS down WITH 0.9 FIXED
`

var inputs, outputs = []string{"a", "b", "alarm"}, []string{"x", "y"}

// fit pays for an output x near the target. The alarm is never on.
func fit(target func(a, b float64) float64) Payoff {
	return func(e *fuzzy.Engine, seed uint64) (payoff float64) {
		random, out := rand.New(rand.NewPCG(seed, 0)), make([]float64, 2)
		for range 8 {
			a, b := random.Float64(), random.Float64()
			e.Eval([]float64{a, b, 0}, out)
			payoff -= math.Pow(out[0]-target(a, b), 2) / 8
		}
		return payoff
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(name string, seed uint64) (Optimiser, *fuzzy.Base) {
	root := must(fuzzy.Parse(rules))
	return must(must(Optimisers.Get(name))(Start{
		Population: slices.Repeat([]*fuzzy.Base{root}, 16), MaxRules: 10, Inputs: inputs, Outputs: outputs, Random: rand.New(rand.NewPCG(seed, 0)),
	})), root
}

func loss(base *fuzzy.Base, payoff Payoff) (mean float64) {
	engine := must(base.Bind(inputs, outputs))
	for seed := range uint64(100) {
		mean -= payoff(engine, seed) / 100
	}
	return mean
}

func TestEachOptimiserImprovesTheRulesAndKeepsWhatIsFixed(t *testing.T) {
	payoff := fit(func(a, _ float64) float64 { return 0.9 - 0.7*a })
	for _, name := range Optimisers.Names() {
		optimiser, root := start(name, 1)
		for range 8000 {
			if !optimiser.Step(payoff) {
				continue
			}
			for _, base := range optimiser.Ranked() {
				if written := must(fuzzy.Parse(base.String())); !written.Descends(root) || len(base.Rules) > 10 {
					t.Fatalf("%s made\n%s", name, base)
				}
			}
		}
		optimiser.Close()
		if before, after := loss(root, payoff), loss(optimiser.Ranked()[0], payoff); after > before/50 {
			t.Errorf("%s: loss %g, from %g", name, after, before)
		}
		if root.String() != must(fuzzy.Parse(rules)).String() {
			t.Errorf("%s changed its starting rules", name)
		}
	}
}

func TestSamuelFindsAConditionThatNoRuleHad(t *testing.T) {
	payoff := fit(func(_, b float64) float64 { return math.Copysign(0.5, b-0.5) })
	for seed := range uint64(3) {
		optimiser, _ := start(Default, seed)
		for range 12000 {
			optimiser.Step(payoff)
		}
		// No rules on a alone can do better than 0.25.
		if got := loss(optimiser.Ranked()[0], payoff); got > 0.12 {
			t.Errorf("seed %d: loss %g with\n%s", seed, got, optimiser.Ranked()[0])
		}
	}
}

func TestSamuelLeavesAloneWhatTheModelNeverTries(t *testing.T) {
	optimiser, root := start(Default, 1)
	for range 4000 {
		optimiser.Step(fit(func(a, _ float64) float64 { return -a }))
	}
	for _, base := range optimiser.Ranked() {
		kept := slices.ContainsFunc(base.Rules, func(r fuzzy.Rule) bool {
			return r.Weight == 1 && slices.Equal(r.If, root.Rules[2].If) && slices.Equal(r.Then, root.Rules[2].Then)
		})
		if !kept || base.Outputs[1].Terms[0] != root.Outputs[1].Terms[0] {
			t.Fatalf("the rule for the alarm was changed:\n%s", base)
		}
	}
}

func TestCreditGoesToTheRulesThatFiredInGoodEpisodes(t *testing.T) {
	play := func(a, payoff float64) *member {
		m := &member{engine: must(must(fuzzy.Parse(rules)).Bind(inputs, outputs)), credit: make([]credit, 4), last: payoff}
		m.engine.Eval([]float64{a, 0, 0}, make([]float64, 2))
		return m
	}
	winner, loser := play(0, 7), play(1, 3)
	assignCredit([]*member{winner, loser})
	if w, l := winner.credit, loser.credit; math.Abs(w[0].strength()-0.5) > 1e-6 || math.Abs(l[1].strength()+0.5) > 1e-6 || !w[1].silent() || !l[0].silent() {
		t.Errorf("credit %v and %v", w, l)
	}
}

func TestCrossoverTakesTheStrongerRule(t *testing.T) {
	for strength, wantTerm := range map[float64]int{1: 1, -1: 0} {
		theirs := must(fuzzy.Parse(rules))
		theirs.Rules[0].Then[0].Term = 1
		mate := &member{engine: must(theirs.Bind(inputs, outputs)), credit: []credit{{1, strength}, {}, {}, {}}}
		c := &child{base: must(fuzzy.Parse(rules)), credit: make([]credit, 4), random: rand.New(rand.NewPCG(1, 1))}
		if c.cross(mate); c.base.Rules[0].Then[0].Term != wantTerm {
			t.Errorf("a rule of strength %g gave\n%s", strength, c.base)
		}
	}
}

func TestSpecialisingSplitsARuleAndGeneralisingDropsACondition(t *testing.T) {
	c := &child{base: must(fuzzy.Parse(rules)), credit: make([]credit, 4), random: rand.New(rand.NewPCG(1, 1)), maxRules: 10}
	for len(c.base.Rules) == 4 {
		c.specialise(0)
	}
	general, special := c.base.Rules[0], c.base.Rules[4]
	if len(general.If) != 2 || general.If[0] != special.If[0] || general.If[1].Not == special.If[1].Not || general.Then[0] == special.Then[0] {
		t.Fatalf("split into\n%s", c.base)
	}
	if c.generalise(4); len(c.base.Rules[4].If) != 1 {
		t.Errorf("generalised into\n%s", c.base)
	}
}
