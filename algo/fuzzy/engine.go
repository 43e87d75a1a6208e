package fuzzy

import (
	"fmt"
	"strings"

	"harrier/algo/number"
)

// Engine evaluates one rule base. It keeps the last evaluation's strengths, so
// one goroutine uses it at a time.
type Engine struct {
	base    *Base
	inputs  []input
	outputs []output
	rules   []rule
	// grades holds each input term's grade, followed by its complement.
	grades              []float64
	strengths, activity []float64
	texts               []string
}

type input struct {
	index    int // in the caller's values
	min, max float64
	terms    []inputTerm // those that a rule uses
}

type inputTerm struct {
	curve
	slot int // in grades
}

type output struct {
	index              int // in the caller's values
	min, max, fallback float64
	normalised         bool
	moment, mass       float64
}

type rule struct {
	weight  float64
	slots   []int // in grades
	actions []action
}

type action struct {
	output       *output
	moment, mass float64
}

// Bind prepares b for evaluation on values that come in the order of the names
// given. The base may use any of the names, in any letter case, and no others.
// It must not be changed afterwards.
func (b *Base) Bind(inputs, outputs []string) (*Engine, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	e := &Engine{
		base:      b,
		inputs:    make([]input, len(b.Inputs)),
		outputs:   make([]output, len(b.Outputs)),
		rules:     make([]rule, len(b.Rules)),
		strengths: make([]float64, len(b.Rules)),
		activity:  make([]float64, len(b.Rules)),
	}
	for i, v := range b.Inputs {
		index, err := choose("input", v.Name, inputs)
		if err != nil {
			return nil, atLine(v.Line, err)
		}
		e.inputs[i] = input{index: index, min: v.Min, max: v.Max, terms: make([]inputTerm, 0, len(v.Terms))}
	}
	for i, v := range b.Outputs {
		index, err := choose("output", v.Name, outputs)
		if err != nil {
			return nil, atLine(v.Line, err)
		}
		e.outputs[i] = output{index: index, min: v.Min, max: v.Max, fallback: v.Default, normalised: v.Method != Sum}
	}
	e.compileRules()
	return e, nil
}

func (e *Engine) compileRules() {
	var slotAfter [MaxVariables][MaxTerms]uint16 // 0 until a rule uses the term
	used := 0
	conditions, actions := e.base.clauses()
	slotPool, actionPool := make([]int, conditions), make([]action, actions)
	for i, r := range e.base.Rules {
		compiled := rule{weight: r.Weight, slots: carve(&slotPool, len(r.If))[:len(r.If)], actions: carve(&actionPool, len(r.Then))[:len(r.Then)]}
		for j, c := range r.If {
			after := &slotAfter[c.Variable][c.Term]
			if *after == 0 {
				in := &e.inputs[c.Variable]
				in.terms = append(in.terms, inputTerm{e.base.Inputs[c.Variable].Terms[c.Term].curve(), used})
				*after = uint16(used + 1)
				used += 2
			}
			compiled.slots[j] = int(*after) - 1
			if c.Not {
				compiled.slots[j]++
			}
		}
		for j, c := range r.Then {
			v := e.base.Outputs[c.Variable]
			area, moment := v.Terms[c.Term].integrals(v.Min, v.Max)
			if v.Method == Average {
				area, moment = 1, moment/area
			}
			compiled.actions[j] = action{&e.outputs[c.Variable], moment, area}
		}
		e.rules[i] = compiled
	}
	e.grades = make([]float64, used)
}

// Eval writes to out each output that the base declares, always within its
// range, and leaves the others alone. The slices are as long as the lists given
// to Bind. An input that is NaN is unknown: no condition on it holds, negated
// or not. Eval allocates nothing.
func (e *Engine) Eval(in, out []float64) {
	grades := e.grades
	for i := range e.inputs {
		e.inputs[i].grade(in[e.inputs[i].index], grades)
	}
	for i := range e.rules {
		r := &e.rules[i]
		strength := r.weight
		for _, slot := range r.slots {
			strength *= grades[slot]
		}
		e.strengths[i] = strength
		if strength == 0 {
			continue
		}
		e.activity[i] += strength
		for _, a := range r.actions {
			a.output.moment += strength * a.moment
			a.output.mass += strength * a.mass
		}
	}
	for i := range e.outputs {
		o := &e.outputs[i]
		y := o.moment
		if o.mass == 0 {
			y = o.fallback
		} else if o.normalised {
			y /= o.mass
		}
		out[o.index] = number.Clamp(y, o.min, o.max)
		o.moment, o.mass = 0, 0
	}
}

func (in *input) grade(x float64, grades []float64) {
	known := x == x
	x = number.Clamp(x, in.min, in.max)
	for i := range in.terms {
		t := &in.terms[i]
		var is, isNot float64
		if known {
			if t.shape == Trapezoid { // grade is too large to be inlined
				is = t.straight(x)
			} else {
				is = t.smooth(x)
			}
			isNot = 1 - is
		}
		grades[t.slot], grades[t.slot+1] = is, isNot
	}
}

// Base is the rule base that e evaluates. The caller must not change it.
func (e *Engine) Base() *Base { return e.base }

// Strengths is how strongly each rule fired in the last Eval, from 0 to 1,
// weight included. The next Eval overwrites it.
func (e *Engine) Strengths() []float64 { return e.strengths }

// Activity is the sum of each rule's strengths over all evaluations. Credit
// assignment reads it after an episode, and may clear it.
func (e *Engine) Activity() []float64 { return e.activity }

// Texts is each rule as it is written. Only the first call allocates.
func (e *Engine) Texts() []string {
	if e.texts == nil {
		for _, r := range e.base.Rules {
			e.texts = append(e.texts, e.base.ruleText(r))
		}
	}
	return e.texts
}

// choose finds a name in any letter case, or says which names are allowed.
func choose(kind, name string, allowed []string) (int, error) {
	for i, a := range allowed {
		if strings.EqualFold(a, name) {
			return i, nil
		}
	}
	if len(allowed) == 0 {
		return 0, fmt.Errorf("unknown %s %.60q: none is declared", kind, name)
	}
	return 0, fmt.Errorf("unknown %s %.60q: choose one of %s", kind, name, strings.Join(allowed, ", "))
}
