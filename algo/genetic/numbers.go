package genetic

import (
	"math"
	"slices"

	"harrier/algo/fuzzy"
)

// moveTerm moves each point of one of v's terms by a step, given as a share of
// v's range. A width or slope is scaled instead.
func moveTerm(v fuzzy.Variable, index int, steps []float64, output bool) {
	t := v.Terms[index]
	for i, step := range steps {
		if t.Shape.IsWidth(i) {
			t.Points[i] *= math.Exp(3 * step)
		} else {
			t.Points[i] += step * (v.Max - v.Min)
		}
	}
	setTerm(v, index, t, output)
}

// setTerm gives one of v's terms new points, in an order that keeps its meaning.
// A fixed variable stays as it is, and so does a term that would become invalid.
func setTerm(v fuzzy.Variable, index int, t fuzzy.Term, output bool) {
	if v.Fixed {
		return
	}
	old, points := v.Terms[index], t.Points[:t.Shape.Points()]
	for i, x := range points {
		scale := v.Max - v.Min
		if t.Shape.IsWidth(i) {
			scale = math.Abs(x)
		}
		// Rounding to about a thousandth keeps learned rules readable.
		if x != old.Points[i] {
			points[i] = round(x, 3-int(math.Floor(math.Log10(scale))))
		}
	}
	switch t.Shape {
	case fuzzy.Triangle, fuzzy.Trapezoid:
		slices.Sort(points)
	case fuzzy.Constant:
		points[0] = max(v.Min, min(points[0], v.Max))
	case fuzzy.Ramp:
		if (points[0] < points[1]) != (old.Points[0] < old.Points[1]) {
			slices.Reverse(points)
		}
	}
	if v.CheckTerm(t, output) == nil {
		v.Terms[index] = t
	}
}

// scaleWeight multiplies a rule's weight by exp(step), within 0.01 and 1.
func scaleWeight(rule *fuzzy.Rule, step float64) {
	rule.Weight = max(0.01, min(round(rule.Weight*math.Exp(step), 3), 1))
}

func round(x float64, decimals int) float64 {
	scale := math.Pow10(max(decimals, 0))
	return math.Round(x*scale) / scale
}
