package experts

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func noise(rng *rand.Rand, rows, columns int) [][]float64 {
	g := grid(rows, columns)
	for _, row := range g {
		for i := range row {
			row[i] = rng.NormFloat64()
		}
	}
	return g
}

func checkGradient(t *rapid.T, name string, cost objective, weights []float64) {
	got := make([]float64, len(weights))
	cost(weights, got)
	want := fd.Gradient(nil, func(w []float64) float64 { return cost(w, make([]float64, len(w))) }, weights, &fd.Settings{Formula: fd.Central})
	if !floats.EqualApprox(got, want, 1e-5) {
		t.Fatalf("%s: the gradient is %v, and finite differences give %v", name, got, want)
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const rows, contexts = 12, 3
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		inputs := rapid.IntRange(1, 4).Draw(t, "inputs")
		build, _ := Plugins.Get(rapid.SampledFrom(Plugins.Names()).Draw(t, "form"))
		form := build(inputs, rapid.IntRange(1, 10).Draw(t, "hidden"))
		d := Data{X: noise(rng, rows, inputs), Y: noise(rng, 1, rows)[0]}

		precision := noise(rng, 1, rows)[0]
		for i, p := range precision {
			precision[i] = max(p, 0)
		}
		checkGradient(t, "expert", squares(form, d, precision).decayed(0.1), RandomWeights(form, rng))

		shares := noise(rng, rows, contexts)
		for _, row := range shares {
			softmax(row)
		}
		gate := NewSoftmax(form, RawInputs, contexts, 0.1, rng)
		checkGradient(t, "gate", gate.cost(d.X, shares).decayed(0.1), gate.weights)
	})
}

func TestBFGSFindsTheBottomOfRosenbrocksValley(t *testing.T) {
	at := []float64{-1.2, 1}
	minimize(func(w, grad []float64) float64 {
		a, b := 1-w[0], w[1]-w[0]*w[0]
		grad[0], grad[1] = -2*a-400*w[0]*b, 200*b
		return a*a + 100*b*b
	}, at, 100)
	if !floats.EqualApprox(at, []float64{1, 1}, 1e-5) {
		t.Errorf("stopped at %v", at)
	}
}

func TestDensitiesHaveUnitMassAndTheirVariance(t *testing.T) {
	for _, n := range []Noise{{}, {Robust: true}} {
		const step, variance = 0.01, 2.0
		mass, second := 0.0, 0.0
		for e := -300.0; e < 300; e += step {
			p := n.density(e, variance) * step
			mass, second = mass+p, second+p*e*e
		}
		if math.Abs(mass-1) > 1e-4 || math.Abs(second-variance) > 1e-3 {
			t.Errorf("%+v: mass %v, variance %v", n, mass, second)
		}
	}
}
