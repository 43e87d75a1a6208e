package membership

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"harrier/algo/fuzzy"
)

const rules = `VERSION 1
INPUT x RANGE -1 1
  TERM low sigmoid 0 -4
  TERM high sigmoid 0 4
OUTPUT y RANGE 0 1 DEFAULT 0
  TERM small constant 0.2
  TERM large constant 0.8
IF x IS low THEN y IS small
IF x IS high THEN y IS large
`

// teach rewards an output for being near a step at x = 0.4, and returns the
// mean miss before and after.
func teach(t *testing.T, base *fuzzy.Base) (learned *fuzzy.Base, before, after float64) {
	rng := rand.New(rand.NewPCG(1, 1))
	l, err := New(base, []string{"x"}, []string{"unused", "Y"}, rng)
	if err != nil {
		t.Fatal(err)
	}
	out := make([]float64, 2)
	miss := func(x float64) float64 { return math.Abs(out[1] - 0.5 - 0.4*math.Tanh(6*(x-0.4))) }
	meanMiss := func() (sum float64) {
		for x := -0.99; x < 1; x += 0.02 {
			l.Engine().Eval([]float64{x}, out)
			sum += miss(x) / 100
		}
		return sum
	}
	before = meanMiss()
	for range 5000 {
		in := []float64{2*rng.Float64() - 1}
		l.Try(in)
		l.Eval(in, out)
		l.Credit(-miss(in[0]))
		if study, adopt := l.Lesson(); study != nil {
			study()
			adopt()
		}
	}
	return l.Engine().Base(), before, meanMiss()
}

func parse(t *testing.T, text string) *fuzzy.Base {
	base, err := fuzzy.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return base
}

func TestTermsMoveToWhereTheRewardIs(t *testing.T) {
	base := parse(t, rules)
	learned, before, after := teach(t, base)
	if after > before/4 {
		t.Errorf("the miss went from %v to %v with\n%v", before, after, learned)
	}
	if !parse(t, learned.String()).Descends(base) || base.String() != parse(t, rules).String() {
		t.Errorf("what is learned must be a rule file of the same form, and a copy:\n%v", learned)
	}
}

func TestLowNeverComesToMeanHigh(t *testing.T) {
	base := parse(t, strings.Replace(rules, "low sigmoid 0 -4", "low ramp 0.05 -0.05", 1))
	start := knob{}
	for _, by := range []float64{-0.5, -0.01, -0.01, -0.01, -0.2} {
		start.turn(base, by)
	}
	if low := base.Inputs[0].Terms[0]; low.Points[0] <= low.Points[1] || low.Points[0] == 0.05 {
		t.Errorf("the ramp must narrow and no more: %+v", low)
	}
}

func TestFixedTermsStay(t *testing.T) {
	base := parse(t, rules)
	base.Inputs[0].Fixed = true
	learned, _, _ := teach(t, base)
	if !slices.Equal(learned.Inputs[0].Terms, base.Inputs[0].Terms) || slices.Equal(learned.Outputs[0].Terms, base.Outputs[0].Terms) {
		t.Errorf("only the output's terms may move:\n%v", learned)
	}
}
