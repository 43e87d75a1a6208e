package genetic

import (
	"math"
	"slices"
	"strconv"

	"harrier/algo/fuzzy"
)

// moveTerm moves each point of one of v's terms by a step, given as a share of
// v's range. A fixed variable stays as it is, and so does a term that would
// become invalid or turn its meaning round.
func moveTerm(v fuzzy.Variable, index int, steps []float64, output bool) {
	if v.Fixed {
		return
	}
	old, span := v.Terms[index], v.Max-v.Min
	t := old
	points := t.Points[:len(steps)]
	// Rounding to about a thousandth of the range keeps learned rules readable.
	decimals := 3 - int(math.Floor(math.Log10(span)))
	for i, step := range steps {
		switch {
		case step == 0:
		case i == 1 && (t.Shape == fuzzy.Gaussian || t.Shape == fuzzy.Sigmoid):
			width := points[i] * math.Exp(3*step)
			points[i], _ = strconv.ParseFloat(strconv.FormatFloat(width, 'g', 4, 64), 64)
		default:
			points[i] = round(points[i]+step*span, decimals)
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
