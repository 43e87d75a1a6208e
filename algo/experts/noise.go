package experts

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// leastNoise is the least share of its variance that an expert has anywhere.
const leastNoise = 0.15

// Noise is the distribution of the experts' errors. The zero value is the
// thesis's: Gaussian, with one variance for each expert.
type Noise struct {
	// Robust makes errors Student's t with 5 degrees of freedom, so that one odd
	// row does not swing the gate, and lets their variance follow the forecast,
	// as that of a bounded reward does.
	Robust bool `json:"robust"`
	// Shape gives the variance at a forecast f as 1 + s₀ + s₁f + s₂f² times the expert's own.
	Shape [3]float64 `json:"shape"`
}

func (n *Noise) factor(f float64) float64 {
	return max(leastNoise, 1+n.Shape[0]+f*(n.Shape[1]+f*n.Shape[2]))
}

// density is never 0, so that Bayes's rule always has something to divide by.
func (n *Noise) density(e, variance float64) float64 {
	if n.Robust {
		q := 1 + e*e/(3*variance)
		return 8 / (3 * math.Pi * math.Sqrt(3*variance) * q * q * q)
	}
	return max(math.Exp(-e*e/(2*variance))/math.Sqrt(2*math.Pi*variance), 1e-200)
}

// learn regresses the squared errors of all the experts on their forecasts.
func (n *Noise) learn(p *Panel, d Data, pass *Pass) {
	if !n.Robust {
		return
	}
	const ridge = 5 // rows' worth of belief in a constant variance
	a, b := mat.NewDense(3, 3, []float64{ridge, 0, 0, 0, ridge, 0, 0, 0, ridge}), make([]float64, 3)
	for t, y := range d.Y {
		for j, f := range pass.Forecast[t] {
			if pass.Share[t][j] < minShare {
				continue
			}
			weight, powers := pass.Share[t][j]/n.factor(f), [3]float64{1, f, f * f}
			for i, x := range powers {
				floats.AddScaled(a.RawRowView(i), weight*x, powers[:])
				b[i] += weight * x * ((y-f)*(y-f)/p.Members[j].Variance - 1)
			}
		}
	}
	var shape mat.VecDense
	if shape.SolveVec(a, mat.NewVecDense(3, b)) == nil {
		n.Shape = [3]float64(shape.RawVector().Data)
	}
}
