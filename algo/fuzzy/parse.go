package fuzzy

import (
	"errors"
	"fmt"
	"strings"
)

// Parse reads a rule file. An error gives the line, the cause and what is
// allowed there.
func Parse(text string) (*Base, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the rule file is larger than %d KiB", MaxBytes>>10)
	}
	if strings.ContainsRune(text, 0) {
		return nil, errors.New("the rule file is not UTF-8 text: save it as UTF-8")
	}
	all := statements(text)
	if len(all) == 0 {
		return nil, errors.New("the rule file is empty")
	}
	if readVersion(all[0]); all[0].err != nil {
		return nil, all[0].err
	}
	b := &Base{}
	var open *Variable // the one that a TERM line belongs to
	var rules []*statement
	for _, s := range all[1:] {
		switch s.keyword("INPUT", "OUTPUT", "TERM", "IF") {
		case "INPUT":
			open = declare(s, "input", &b.Inputs)
		case "OUTPUT":
			open = declare(s, "output", &b.Outputs)
		case "TERM":
			readTerm(s, open)
		case "IF":
			// Rules are read last, so that they may stand anywhere.
			rules = append(rules, s)
		}
		if s.err != nil {
			return nil, s.err
		}
	}
	for _, s := range rules {
		if b.Rules = append(b.Rules, b.readRule(s)); s.err != nil {
			return nil, s.err
		}
	}
	if err := b.Check(); err != nil {
		return nil, err
	}
	return b, nil
}

func readVersion(s *statement) {
	if !s.accept("VERSION") {
		s.failf("a rule file starts with the line VERSION %d; put # before a comment", Version)
	}
	if version := s.number("the version"); version != Version {
		s.failf("these rules are of version %g, and this program reads version %d", version, Version)
	}
	s.end()
}

// declare reads "name RANGE min max" and its options.
func declare(s *statement, kind string, variables *[]Variable) *Variable {
	if len(*variables) == MaxVariables {
		s.failf("more than %d %ss", MaxVariables, kind)
	}
	v := Variable{Line: s.line, Name: s.newName(kind, variableNames(*variables))}
	s.keyword("RANGE")
	v.Min = s.number("the lower end of the range")
	s.accept("TO")
	v.Max = s.number("the upper end of the range")
	options := []string{"FIXED"}
	if kind == "output" {
		options = append(options, "DEFAULT", "METHOD")
		v.Default = (v.Min + v.Max) / 2
	}
	for len(s.words) > 0 {
		switch s.keyword(options...) {
		case "FIXED":
			v.Fixed = true
		case "DEFAULT":
			v.Default = s.number("the default")
		case "METHOD":
			v.Method = Method(s.choice("method", methodNames))
		}
	}
	*variables = append(*variables, v)
	return &(*variables)[len(*variables)-1]
}

// readTerm reads "name shape points...".
func readTerm(s *statement, v *Variable) {
	if v == nil {
		s.failf("a TERM must follow the INPUT or OUTPUT that it belongs to")
		return
	}
	if len(v.Terms) == MaxTerms {
		s.failf("%s has more than %d terms", v.Name, MaxTerms)
	}
	t := Term{Line: s.line, Name: s.newName("term", termNames(*v))}
	t.Shape = Shape(s.choice("shape", shapeNames))
	for i, point := range shapePoints[t.Shape] {
		t.Points[i] = s.number(fmt.Sprintf("the %s's %s", shapeNames[t.Shape], point))
	}
	s.end()
	v.Terms = append(v.Terms, t)
}

// readRule reads what follows IF.
func (b *Base) readRule(s *statement) Rule {
	r := Rule{Line: s.line, Weight: 1}
	for joint := "AND"; joint == "AND"; joint = s.keyword("AND", "THEN") {
		r.If = append(r.If, readClause(s, "input", b.Inputs))
		if s.accept("OR") {
			s.failf("there is no OR: write a rule for each side of it")
		}
	}
	r.Then = append(r.Then, readClause(s, "output", b.Outputs))
	for len(s.words) > 0 {
		switch s.keyword("AND", "WITH", "FIXED") {
		case "AND":
			r.Then = append(r.Then, readClause(s, "output", b.Outputs))
		case "WITH":
			r.Weight = s.number("the weight")
			if s.accept("AND") {
				s.failf("WITH weighs the whole rule: put it after the last action")
			}
		case "FIXED":
			r.Fixed = true
		}
	}
	return r
}

// readClause reads "variable IS [NOT] term".
func readClause(s *statement, kind string, variables []Variable) Clause {
	c := Clause{Variable: s.choice(kind, variableNames(variables))}
	s.keyword("IS")
	c.Not = s.accept("NOT")
	if s.err == nil {
		v := variables[c.Variable]
		c.Term = s.choice("term of "+v.Name, termNames(v))
	}
	return c
}

func variableNames(variables []Variable) []string {
	names := make([]string, len(variables))
	for i, v := range variables {
		names[i] = v.Name
	}
	return names
}

func termNames(v Variable) []string {
	names := make([]string, len(v.Terms))
	for i, t := range v.Terms {
		names[i] = t.Name
	}
	return names
}
