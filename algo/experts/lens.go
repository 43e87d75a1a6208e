package experts

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// lensFloor is the least that a lens passes in any direction, so that one which
// comes to matter later can still be found.
const lensFloor = 0.05

// Lens is a symmetric matrix, applied to the inputs before any expert sees
// them, that shrinks the directions in which no expert's forecast changes. It
// lets each expert profit from what the others found to be irrelevant.
type Lens [][]float64

// NewLens returns a lens that changes nothing.
func NewLens(inputs int) Lens {
	l := grid(inputs, inputs)
	for i := range l {
		l[i][i] = 1
	}
	return l
}

// Apply sets out to x as seen through the lens.
func (l Lens) Apply(x, out []float64) {
	for i, row := range l {
		out[i] = floats.Dot(row, x)
	}
}

// Focus replaces the lens by the square root of the mean outer product of the
// experts' slopes. The inputs in d are as seen through the old lens.
func (l *Lens) Focus(p *Panel, d Data, pass *Pass) {
	const (
		sampleRows = 200
		nudge      = 1e-4
	)
	n := len(*l)
	outer, slope, moved := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil), make([]float64, n)
	for t := 0; t < len(d.Y); t += 1 + len(d.Y)/sampleRows {
		for j, m := range p.Members {
			for i, direction := range *l {
				floats.AddScaledTo(moved, d.X[t], nudge, direction)
				slope.SetVec(i, (p.Form.Eval(m.Weights, moved, nil)-pass.Forecast[t][j])/nudge)
			}
			outer.SymRankOne(outer, pass.Share[t][j], slope)
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(outer, true) || !(slices.Max(eigen.RawValues()) > 0) {
		return
	}
	var axes mat.Dense
	eigen.VectorsTo(&axes)
	focused := grid(n, n)
	for k, value := range eigen.RawValues() {
		gain := max(math.Sqrt(max(value, 0)/slices.Max(eigen.RawValues())), lensFloor)
		axis := mat.Col(nil, k, &axes)
		for i := range focused {
			floats.AddScaled(focused[i], gain*axis[i], axis)
		}
	}
	*l = focused
}
