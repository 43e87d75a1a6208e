package fuzzy

import (
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func readFile(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func mustParse(t testing.TB, text string) *Base {
	t.Helper()
	b, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func mustBind(t testing.TB, text string) *Engine {
	t.Helper()
	b := mustParse(t, text)
	e, err := b.Bind(variableNames(b.Inputs), variableNames(b.Outputs))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestThesisRulesGiveItsClosedForm(t *testing.T) {
	e := mustBind(t, readFile(t, "thesis.rules"))
	out := []float64{0}
	for value := -3.0; value <= 3; value += 0.25 {
		for sum := -2.0; sum <= 2; sum += 0.125 {
			low := 0.5*math.Tanh(-2*value) + 0.5
			s1, s2 := low*(0.5*math.Tanh(-2*sum)+0.5), low*(0.5*math.Tanh(2*sum)+0.5)
			e.Eval([]float64{value, sum}, out)
			if s := e.Strengths(); math.Abs(out[0]-(s1-s2)/3) > 1e-15 || math.Abs(s[0]-s1)+math.Abs(s[1]-s2) > 1e-15 {
				t.Fatalf("at %g, %g: goal %g from %v, want %g from %g, %g", value, sum, out[0], s, (s1-s2)/3, s1, s2)
			}
		}
	}
}

func TestOutputsStayInRangeWhateverTheInputs(t *testing.T) {
	e := mustBind(t, readFile(t, "shapes.rules"))
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-10, 10), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}))
	rapid.Check(t, func(t *rapid.T) {
		out := make([]float64, 2)
		e.Eval([]float64{number.Draw(t, "a"), number.Draw(t, "b")}, out)
		if !(out[0] >= -2 && out[0] <= 2 && out[1] >= 2 && out[1] <= 15) {
			t.Fatalf("outputs %v", out)
		}
	})
}

func TestUnknownInputsFireNothingAndGiveTheDefaults(t *testing.T) {
	e := mustBind(t, readFile(t, "shapes.rules"))
	out := make([]float64, 2)
	e.Eval([]float64{0.1, 0}, out)
	e.Eval([]float64{math.NaN(), math.NaN()}, out)
	if !slices.Equal(out, []float64{0.25, 8}) || slices.Max(e.Strengths()) != 0 {
		t.Errorf("outputs %v, strengths %v", out, e.Strengths())
	}
}

func TestBindFollowsTheCallersOrderAndLeavesOtherOutputsAlone(t *testing.T) {
	e, err := mustParse(t, readFile(t, "shapes.rules")).Bind([]string{"B", "unused", "A"}, []string{"z", "y", "x"})
	if err != nil {
		t.Fatal(err)
	}
	got, want := []float64{7, 0, 0}, make([]float64, 2)
	e.Eval([]float64{3, 99, 0.3}, got)
	mustBind(t, readFile(t, "shapes.rules")).Eval([]float64{0.3, 3}, want)
	if !slices.Equal(got, []float64{7, want[1], want[0]}) {
		t.Errorf("got %v, want 7 and the reverse of %v", got, want)
	}
}

func TestBindNamesTheLineOfAnUnknownVariable(t *testing.T) {
	_, err := mustParse(t, readFile(t, "shapes.rules")).Bind([]string{"a", "c"}, []string{"x", "y"})
	if want := `line 9: unknown input "b": choose one of a, c`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestActivityAddsUpStrengthsAndTextsNameTheRules(t *testing.T) {
	e := mustBind(t, readFile(t, "shapes.rules"))
	for range 2 {
		e.Eval([]float64{0, -10}, make([]float64, 2))
	}
	if got := e.Activity()[0]; got != 1.6 {
		t.Errorf("activity %g, want twice the weight 0.8", got)
	}
	if got := e.Texts()[0]; got != "IF a IS low AND b IS NOT high THEN x IS up AND y IS slow WITH 0.8" {
		t.Errorf("text %q", got)
	}
}

func TestEvalAllocatesNothing(t *testing.T) {
	e := mustBind(t, readFile(t, "shapes.rules"))
	in, out := []float64{0.3, 2}, make([]float64, 2)
	if n := testing.AllocsPerRun(100, func() { e.Eval(in, out); e.Texts() }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func BenchmarkEval(b *testing.B) {
	e := mustBind(b, readFile(b, "shapes.rules"))
	in, out := make([]float64, 2), make([]float64, 2)
	for i := 0; b.Loop(); i++ {
		in[0], in[1] = float64(i%101)/100, float64(i%21-10)
		e.Eval(in, out)
	}
}
