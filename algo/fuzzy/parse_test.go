package fuzzy

import (
	"fmt"
	"strings"
	"testing"
)

func TestRulesAsPeopleTypeThemReadTheSame(t *testing.T) {
	clean := readFile(t, "shapes.rules")
	for name, text := range map[string]string{
		"Windows":         "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":         strings.ReplaceAll(clean, "\n", "\r"),
		"letter case":     strings.NewReplacer("IF a IS low", "if A is LOW", "THEN", "Then", "ramp", "RAMP", "VERSION 1", "version 1.0").Replace(clean),
		"spacing":         strings.NewReplacer(" ", " \t\u00a0", "\n", " # note\n\n").Replace(clean),
		"broken lines":    strings.NewReplacer(" THEN", "\n  THEN", "AND ", "AND\n").Replace(clean),
		"a typeset minus": strings.ReplaceAll(clean, "-", "−"),
		"written back":    mustParse(t, clean).String(),
	} {
		if got, want := mustParse(t, text).String(), mustParse(t, clean).String(); got != want {
			t.Errorf("%s gave\n%s", name, got)
		}
	}
}

func TestAMistakeGetsItsLineAndCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"VERSION 1", "", "line 4: a rule file starts with the line VERSION 1"},
		{"VERSION 1", "VERSION 2", "line 2: these rules are of version 2"},
		{"RANGE 0 1", "RANGE 1 0", "line 4: the range of a is 1 to 0"},
		{"ramp 0.5 0.1", "ramp 0,5 0,1", `line 5: found "0,5" where the ramp's zero point should be`},
		{"ramp 0.5 0.1", "ramp NaN 0.1", `line 5: found "NaN"`},
		{"ramp 0.5 0.1", "slope 0.5 0.1", `line 5: unknown shape "slope": choose one of triangle,`},
		{"0.2 0.5 0.8", "0.2 0.5", "line 6: the line ends where the triangle's end should be"},
		{"0.2 0.5 0.8", "0.5 0.2 0.8", "line 6: term middle: the points of a triangle must run from low to high"},
		{"TERM high ramp", "TERM Low ramp", "line 7: term Low is declared twice"},
		{"constant 1.5", "constant 9", "line 17: term up is 9: it must be in the range of x"},
		{"IF a IS high THEN", "IF a IS hihg THEN", `line 30: unknown term of a "hihg": choose one of low, middle, high`},
		{"IF a IS high THEN", "IF c IS high THEN", `line 30: unknown input "c": choose one of a, b`},
		{"IF a IS high THEN", "IF a IS high OR b IS low THEN", "line 30: there is no OR"},
		{"y IS fast", "y IS fast AND y IS slow", "line 30: the rule sets y twice"},
		{"WITH 0.6", "WITH 6", "line 32: WITH 6: a weight must be from 0 to 1"},
		{"WITH 0.6", strings.Repeat("\nIF a IS low THEN x IS up", MaxRules), "more than 256 rules"},
		{"WITH 0.6", strings.Repeat(" ", MaxBytes), "larger than 256 KiB"},
		{"VERSION", "V\x00E\x00", "save it as UTF-8"},
	} {
		if _, err := Parse(strings.Replace(readFile(t, "shapes.rules"), c.old, c.new, 1)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.new, err, c.want)
		}
	}
}

func FuzzWhatParsesWritesBackAndStaysInRange(f *testing.F) {
	f.Add(readFile(f, "shapes.rules"), 0.3)
	f.Add(readFile(f, "thesis.rules"), -1e300)
	f.Fuzz(func(t *testing.T, text string, x float64) {
		b, err := Parse(text)
		if err != nil {
			return
		}
		e := mustBind(t, b.String())
		if again := e.Base().String(); again != b.String() {
			t.Fatalf("written as\n%s\nand then as\n%s", b, again)
		}
		in, out := make([]float64, len(b.Inputs)), make([]float64, len(b.Outputs))
		for i := range in {
			in[i] = x
		}
		e.Eval(in, out)
		for i, v := range b.Outputs {
			if !(out[i] >= v.Min && out[i] <= v.Max) {
				t.Fatalf("%s is %g", v.Name, out[i])
			}
		}
	})
}
