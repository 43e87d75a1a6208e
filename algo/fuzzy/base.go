// Package fuzzy reads, writes and evaluates fuzzy rule bases. The language is
// described in docs/rules.md.
//
// Inference follows Vengerov, "Context-Sensitive Planning" (1998), section 5.4:
// AND is a product, a rule scales its output term by its strength, and the
// scaled terms are added.
package fuzzy

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Version is the version of the language that String writes, and the newest
// that Parse reads.
const Version = 1

// The limits bound the time of one evaluation, whatever a file holds.
const (
	MaxBytes     = 256 << 10
	MaxRules     = 256
	MaxVariables = 32 // inputs, and outputs
	MaxTerms     = 16 // of one variable
	MaxName      = 40 // characters
	// MaxNumber keeps every sum and product of a rule base finite.
	MaxNumber = 1e12
)

// Base is a rule base. Conditions and actions refer to variables and terms by
// their index.
type Base struct {
	Inputs, Outputs []Variable
	Rules           []Rule
}

// Variable is an input or an output. Values outside Min to Max count as the
// nearer end.
type Variable struct {
	Name     string
	Min, Max float64
	Terms    []Term
	// Default is an output's value when no rule acts on it.
	Default float64
	// Method is how an output combines the rules that act on it.
	Method Method
	// Fixed tells learning to leave the terms alone.
	Fixed bool
	// Line is where the variable was declared, or 0.
	Line int
}

// Method is a way to turn the rules' strengths s into an output.
type Method int

const (
	// Average is Σ s·centre / Σ s, where centre is a term's centroid.
	Average Method = iota
	// Centroid is Σ s·moment / Σ s·area, so that wider terms count for more.
	Centroid
	// Sum is Σ s·moment, not normalised, as in the thesis.
	Sum
)

var methodNames = []string{"average", "centroid", "sum"}

// Rule is one IF ... THEN line.
type Rule struct {
	If   []Clause
	Then []Clause
	// Weight, from 0 to 1, scales the rule's strength.
	Weight float64
	// Fixed tells learning to leave the rule alone.
	Fixed bool
	// Line is where the rule was written, or 0.
	Line int
}

// Clause is "variable IS term". Only a condition can be negated.
type Clause struct {
	Variable, Term int
	Not            bool
}

// Clone returns a copy that shares no memory with b.
func (b *Base) Clone() *Base {
	c := &Base{Inputs: cloneVariables(b.Inputs), Outputs: cloneVariables(b.Outputs), Rules: make([]Rule, len(b.Rules))}
	conditions, actions := b.clauses()
	pool := make([]Clause, conditions+actions)
	for i, r := range b.Rules {
		r.If, r.Then = append(carve(&pool, len(r.If)), r.If...), append(carve(&pool, len(r.Then)), r.Then...)
		c.Rules[i] = r
	}
	return c
}

func (b *Base) clauses() (conditions, actions int) {
	for i := range b.Rules {
		conditions, actions = conditions+len(b.Rules[i].If), actions+len(b.Rules[i].Then)
	}
	return conditions, actions
}

// carve returns an empty slice with room for n, from a pool. Learning copies and
// binds rules so often that small allocations would take most of its time.
func carve[T any](pool *[]T, n int) []T {
	part := (*pool)[:0:n]
	*pool = (*pool)[n:]
	return part
}

// Clone returns a copy that shares no memory with r.
func (r Rule) Clone() Rule {
	r.If, r.Then = slices.Clone(r.If), slices.Clone(r.Then)
	return r
}

func cloneVariables(variables []Variable) []Variable {
	variables = slices.Clone(variables)
	for i := range variables {
		variables[i].Terms = slices.Clone(variables[i].Terms)
	}
	return variables
}

// Descends reports whether learning could have made b from root: it has the
// same variables and terms, and all that root marks as fixed, unchanged. Rules
// learned before an operator edited the file may not.
func (b *Base) Descends(root *Base) bool {
	same := func(v, original Variable) bool {
		sameTerm := func(s, t Term) bool {
			return s.Name == t.Name && s.Shape == t.Shape && (!original.Fixed || s.Points == t.Points)
		}
		return v.Name == original.Name && v.Min == original.Min && v.Max == original.Max && v.Default == original.Default &&
			v.Method == original.Method && v.Fixed == original.Fixed && slices.EqualFunc(v.Terms, original.Terms, sameTerm)
	}
	fixedRules := func(base *Base) []Rule {
		return slices.DeleteFunc(slices.Clone(base.Rules), func(r Rule) bool { return !r.Fixed })
	}
	sameRule := func(r, s Rule) bool {
		return r.Weight == s.Weight && slices.Equal(r.If, s.If) && slices.Equal(r.Then, s.Then)
	}
	return slices.EqualFunc(b.Inputs, root.Inputs, same) && slices.EqualFunc(b.Outputs, root.Outputs, same) &&
		slices.EqualFunc(fixedRules(b), fixedRules(root), sameRule)
}

// Check reports the first thing that keeps b from being evaluated. What Parse
// returns has passed it.
func (b *Base) Check() error {
	if len(b.Rules) == 0 {
		return errors.New("there are no rules: write at least one, as in IF a IS low THEN x IS up")
	}
	if len(b.Rules) > MaxRules {
		return atLine(b.Rules[MaxRules].Line, fmt.Errorf("more than %d rules", MaxRules))
	}
	for side, variables := range [][]Variable{b.Inputs, b.Outputs} {
		if len(variables) > MaxVariables {
			return atLine(variables[MaxVariables].Line, fmt.Errorf("more than %d inputs or outputs", MaxVariables))
		}
		for _, v := range variables {
			if err := v.check(side == 1); err != nil {
				return err
			}
		}
	}
	for _, r := range b.Rules {
		if err := b.checkRule(r); err != nil {
			return atLine(r.Line, err)
		}
	}
	return nil
}

func (v Variable) check(output bool) error {
	switch {
	case !bounded(v.Min) || !bounded(v.Max) || !(v.Max-v.Min >= 1/MaxNumber):
		return atLine(v.Line, fmt.Errorf("the range of %s is %g to %g: give the lower end first, then a higher one", v.Name, v.Min, v.Max))
	case output && !(v.Min <= v.Default && v.Default <= v.Max):
		return atLine(v.Line, fmt.Errorf("the default of %s is %g: it must be from %g to %g", v.Name, v.Default, v.Min, v.Max))
	case v.Method < Average || v.Method > Sum:
		return atLine(v.Line, fmt.Errorf("%s has no known method", v.Name))
	case len(v.Terms) == 0 || len(v.Terms) > MaxTerms:
		return atLine(v.Line, fmt.Errorf("%s has %d terms: it needs 1 to %d TERM lines", v.Name, len(v.Terms), MaxTerms))
	}
	for _, t := range v.Terms {
		if err := v.CheckTerm(t, output); err != nil {
			return atLine(t.Line, err)
		}
	}
	return nil
}

// CheckTerm reports why t cannot be a term of v, which is an output or an input.
func (v Variable) CheckTerm(t Term, output bool) error {
	if err := t.check(); err != nil {
		return fmt.Errorf("term %s: %w", t.Name, err)
	}
	constant := t.Shape == Constant
	switch {
	case constant && !output:
		return fmt.Errorf("term %s: only an output can have a constant; for an input choose one of %s", t.Name, strings.Join(shapeNames[:Constant], ", "))
	case constant && v.Method == Centroid:
		return fmt.Errorf("term %s: a constant has no area, so it needs METHOD average or sum", t.Name)
	case constant && (t.Points[0] < v.Min || t.Points[0] > v.Max):
		return fmt.Errorf("term %s is %g: it must be in the range of %s, %g to %g", t.Name, t.Points[0], v.Name, v.Min, v.Max)
	case output:
		if area, _ := t.integrals(v.Min, v.Max); !(area > 0) {
			return fmt.Errorf("term %s lies outside the range of %s, %g to %g", t.Name, v.Name, v.Min, v.Max)
		}
	}
	return nil
}

func (b *Base) checkRule(r Rule) error {
	if !(r.Weight >= 0 && r.Weight <= 1) {
		return fmt.Errorf("WITH %g: a weight must be from 0 to 1", r.Weight)
	}
	if len(r.If) == 0 || len(r.If) > MaxVariables || len(r.Then) == 0 {
		return fmt.Errorf("a rule needs 1 to %d conditions and at least one action", MaxVariables)
	}
	if !declared(r.If, b.Inputs) || !declared(r.Then, b.Outputs) {
		return errors.New("a rule refers to a variable or term that is not declared")
	}
	for i, c := range r.Then {
		name := b.Outputs[c.Variable].Name
		if c.Not {
			return fmt.Errorf("NOT is allowed only before THEN: say which term %s should be", name)
		}
		if slices.ContainsFunc(r.Then[:i], func(d Clause) bool { return d.Variable == c.Variable }) {
			return fmt.Errorf("the rule sets %s twice", name)
		}
	}
	return nil
}

func declared(clauses []Clause, variables []Variable) bool {
	for _, c := range clauses {
		if c.Variable < 0 || c.Variable >= len(variables) || c.Term < 0 || c.Term >= len(variables[c.Variable].Terms) {
			return false
		}
	}
	return true
}

func bounded(x float64) bool { return math.Abs(x) <= MaxNumber }

func atLine(line int, err error) error {
	if line == 0 {
		return err
	}
	return fmt.Errorf("line %d: %w", line, err)
}
