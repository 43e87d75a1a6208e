package genetic

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"harrier/algo/fuzzy"
)

// child is a rule base being bred, with the credit that its rules inherit.
type child struct {
	base     *fuzzy.Base
	credit   []credit
	random   *rand.Rand
	maxRules int
}

// Mutant returns a copy of base after so many random mutations.
func Mutant(base *fuzzy.Base, mutations, maxRules int, random *rand.Rand) *fuzzy.Base {
	c := &child{base: base.Clone(), credit: slices.Repeat([]credit{{share: 1}}, len(base.Rules)), random: random, maxRules: maxRules}
	for range mutations {
		c.mutate()
	}
	return c.base
}

// open reports whether learning may change rule i.
func (c *child) open(i int) bool { return !c.base.Rules[i].Fixed && !c.credit[i].silent() }

// cross takes rules from a mate, the stronger ones more often. Each replaces
// the rule with the same conditions, or is added. Half of the terms come too.
func (c *child) cross(mate *member) {
	theirs := mate.engine.Base()
	for j, rule := range theirs.Rules {
		if rule.Fixed || mate.credit[j].silent() {
			continue
		}
		lead := mate.credit[j].strength()
		i := c.find(rule)
		if i >= 0 {
			lead -= c.credit[i].strength()
		}
		switch {
		case c.random.Float64() > 0.5+lead:
		case i < 0:
			c.add(rule.Clone(), mate.credit[j])
		default:
			c.base.Rules[i], c.credit[i] = rule.Clone(), mate.credit[j]
		}
	}
	others := slices.Concat(theirs.Inputs, theirs.Outputs)
	for i, v := range slices.Concat(c.base.Inputs, c.base.Outputs) {
		for j := range v.Terms {
			if c.random.IntN(2) == 0 {
				v.Terms[j] = others[i].Terms[j]
			}
		}
	}
}

// find returns the index of a learnable rule with the same conditions and
// outputs, or −1.
func (c *child) find(rule fuzzy.Rule) int {
	sameOutput := func(a, b fuzzy.Clause) bool { return a.Variable == b.Variable }
	return slices.IndexFunc(c.base.Rules, func(r fuzzy.Rule) bool {
		return !r.Fixed && slices.Equal(r.If, rule.If) && slices.EqualFunc(r.Then, rule.Then, sameOutput)
	})
}

func (c *child) add(rule fuzzy.Rule, record credit) {
	if len(c.base.Rules) < min(c.maxRules, fuzzy.MaxRules) && c.find(rule) < 0 {
		c.base.Rules, c.credit = append(c.base.Rules, rule), append(c.credit, record)
	}
}

// reinforce is the Lamarckian step: rules stronger than their fellows gain
// weight, and the child inherits that.
func (c *child) reinforce() {
	var all credit
	for _, record := range c.credit {
		all.share, all.gain = all.share+record.share, all.gain+record.gain
	}
	for i := range c.base.Rules {
		if c.open(i) {
			scaleWeight(&c.base.Rules[i], 0.5*(c.credit[i].strength()-all.strength()))
		}
	}
}

// operators lists the mutations, how often each is used, and whether it
// prefers a strong rule (1), a weak one (−1) or neither.
var operators = []struct {
	rate, prefers float64
	apply         func(c *child, rule int)
}{
	{0.40, 0, (*child).creep},
	{0.12, 0, (*child).reweigh},
	{0.15, -1, (*child).redirect},
	{0.18, -1, (*child).specialise},
	{0.08, 1, (*child).generalise},
	{0.07, -1, (*child).drop},
}

// mutate applies one operator, and then more with even odds each time.
func (c *child) mutate() {
	for again := true; again; again = c.random.IntN(2) == 0 {
		draw := c.random.Float64()
		for _, op := range operators {
			if draw -= op.rate; draw < 0 {
				if i := c.choose(op.prefers); i >= 0 {
					op.apply(c, i)
				}
				break
			}
		}
	}
}

// choose draws a rule that fires, or returns −1. Those that fire more, and whose
// strength has the preferred sign, are likelier.
func (c *child) choose(prefers float64) int {
	chosen, total := -1, 0.0
	for i, record := range c.credit {
		if record.silent() || prefers != 0 && !c.open(i) {
			continue
		}
		odds := math.Sqrt(record.share) * math.Exp(3*prefers*record.strength())
		if total += odds; c.random.Float64()*total <= odds {
			chosen = i
		}
	}
	return chosen
}

// creep moves a term that the rule uses, whole or by one of its points. Steps
// are from 1% to 30% of the range, so that both rough and fine ones are tried.
func (c *child) creep(i int) {
	rule := c.base.Rules[i]
	clauses, variables, output := rule.If, c.base.Inputs, c.random.IntN(2) == 0
	if output {
		clauses, variables = rule.Then, c.base.Outputs
	}
	clause := clauses[c.random.IntN(len(clauses))]
	v := variables[clause.Variable]
	step := c.random.NormFloat64() * 0.01 * math.Pow(30, c.random.Float64())
	steps := make([]float64, v.Terms[clause.Term].Shape.Points())
	if c.random.IntN(2) == 0 {
		steps[c.random.IntN(len(steps))] = step
	} else {
		floats.AddConst(step, steps)
	}
	moveTerm(v, clause.Term, steps, output)
}

// shake moves all the terms that firing rules use, each by a step of its own.
// Gains often need several terms to move together.
func (c *child) shake() {
	spread := 0.012 * math.Pow(16, c.random.Float64())
	c.eachTermInUse(func(v fuzzy.Variable, _, term int, output bool) {
		var room [4]float64
		steps := room[:v.Terms[term].Shape.Points()]
		for i := range steps {
			steps[i] = spread * c.random.NormFloat64()
		}
		moveTerm(v, term, steps, output)
	})
}

// blend moves the terms in use to their mean over the parents. Under noise, that
// is a better guess than any one of them.
func (c *child) blend(parents []*member) {
	c.eachTermInUse(func(v fuzzy.Variable, variable, term int, output bool) {
		mean := v.Terms[term]
		mean.Points = [4]float64{}
		for _, p := range parents {
			theirs := p.engine.Base().Inputs
			if output {
				theirs = p.engine.Base().Outputs
			}
			floats.AddScaled(mean.Points[:], 1/float64(len(parents)), theirs[variable].Terms[term].Points[:])
		}
		setTerm(v, term, mean, output)
	})
}

func (c *child) eachTermInUse(visit func(v fuzzy.Variable, variable, term int, output bool)) {
	var visited [2][fuzzy.MaxVariables][fuzzy.MaxTerms]bool
	variables := [2][]fuzzy.Variable{c.base.Inputs, c.base.Outputs}
	for i, rule := range c.base.Rules {
		for side, clauses := range [2][]fuzzy.Clause{rule.If, rule.Then} {
			for _, clause := range clauses {
				if done := &visited[side][clause.Variable][clause.Term]; !*done && !c.credit[i].silent() {
					*done = true
					visit(variables[side][clause.Variable], clause.Variable, clause.Term, side == 1)
				}
			}
		}
	}
}

func (c *child) reweigh(i int) {
	if c.open(i) {
		scaleWeight(&c.base.Rules[i], c.random.NormFloat64())
	}
}

// redirect gives one of the rule's actions another term.
func (c *child) redirect(i int) { c.changeAction(c.base.Rules[i]) }

func (c *child) changeAction(rule fuzzy.Rule) {
	action := &rule.Then[c.random.IntN(len(rule.Then))]
	if n := len(c.base.Outputs[action.Variable].Terms); n > 1 {
		action.Term = (action.Term + 1 + c.random.IntN(n-1)) % n
	}
}

// specialise splits a rule on a further condition, and tries another action on
// one side of the split.
func (c *child) specialise(i int) {
	variable := c.random.IntN(len(c.base.Inputs))
	condition := fuzzy.Clause{Variable: variable, Term: c.random.IntN(len(c.base.Inputs[variable].Terms)), Not: c.random.IntN(4) == 0}
	general := c.base.Rules[i]
	if len(general.If) >= maxConditions || slices.ContainsFunc(general.If, func(d fuzzy.Clause) bool { return d.Variable == variable }) {
		return
	}
	special, before := general.Clone(), len(c.base.Rules)
	special.If = append(special.If, condition)
	c.changeAction(special)
	if c.add(special, c.credit[i]); len(c.base.Rules) > before {
		condition.Not = !condition.Not
		c.base.Rules[i].If = append(general.If, condition)
	}
}

// maxConditions keeps learned rules readable.
const maxConditions = 4

// generalise drops a condition.
func (c *child) generalise(i int) {
	if rule := &c.base.Rules[i]; len(rule.If) > 1 {
		j := c.random.IntN(len(rule.If))
		rule.If = slices.Delete(rule.If, j, j+1)
	}
}

// drop weakens a rule, and deletes one that is faint already, since that is hard
// to undo. The last rule to act on an output stays.
func (c *child) drop(i int) {
	if rule := &c.base.Rules[i]; rule.Weight > 0.05 {
		scaleWeight(rule, -1.5)
		return
	}
	var acting [fuzzy.MaxVariables]int
	for j, rule := range c.base.Rules {
		for _, action := range rule.Then {
			if c.open(j) {
				acting[action.Variable]++
			}
		}
	}
	if !slices.ContainsFunc(c.base.Rules[i].Then, func(action fuzzy.Clause) bool { return acting[action.Variable] < 2 }) {
		c.base.Rules, c.credit = slices.Delete(c.base.Rules, i, i+1), slices.Delete(c.credit, i, i+1)
	}
}
