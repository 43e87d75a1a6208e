package membership

import (
	"math"

	"harrier/algo/fuzzy"
)

// Adam's constants (Kingma and Ba, 2015). A step is in a knob's own units.
const (
	// Steps fall from firstStep as 1/√steps, on a scale of settlingSteps, so that the terms settle.
	firstStep     = 0.03
	settlingSteps = 50
	meanMemory    = 0.7
	powerMemory   = 0.99
)

// knob is one number of one term.
type knob struct {
	output             bool
	variable, t, point int
}

func (k knob) owner(b *fuzzy.Base) *fuzzy.Variable {
	if k.output {
		return &b.Outputs[k.variable]
	}
	return &b.Inputs[k.variable]
}

func (k knob) term(b *fuzzy.Base) *fuzzy.Term { return &k.owner(b).Terms[k.t] }

// turn moves a position by that share of half the variable's range, and scales
// a width or a slope. It changes nothing, and reports false, if the term would
// be malformed, too narrow, or turned round.
func (k knob) turn(b *fuzzy.Base, by float64) bool {
	v, t := k.owner(b), *k.term(b)
	if p := &t.Points[k.point]; k.point == 1 && (t.Shape == fuzzy.Gaussian || t.Shape == fuzzy.Sigmoid) {
		*p *= math.Exp(by)
	} else {
		*p = min(max(*p+by*(v.Max-v.Min)/2, min(*p, v.Min)), max(*p, v.Max))
	}
	if t == *k.term(b) || v.CheckTerm(t, k.output) != nil || width(t) < min(width(*k.term(b)), narrowest*(v.Max-v.Min)) ||
		t.Shape == fuzzy.Ramp && rises(t) != rises(*k.term(b)) {
		return false
	}
	*k.term(b) = t
	return true
}

// narrowest is the least width of a term, as a share of its variable's range.
const narrowest = 0.04

// width is about the distance over which a term's grade changes.
func width(t fuzzy.Term) float64 {
	switch t.Shape {
	case fuzzy.Gaussian:
		return 4 * t.Points[1]
	case fuzzy.Sigmoid:
		return 4 / math.Abs(t.Points[1])
	}
	return math.Abs(t.Points[t.Shape.Points()-1] - t.Points[0])
}

func rises(ramp fuzzy.Term) bool { return ramp.Points[1] > ramp.Points[0] }

// climber follows noisy gradients with Adam.
type climber struct {
	knobs       []knob
	mean, power []float64
	steps       float64
}

func newClimber(b *fuzzy.Base) climber {
	var knobs []knob
	for side, variables := range [][]fuzzy.Variable{b.Inputs, b.Outputs} {
		for i, v := range variables {
			for t, term := range v.Terms {
				for point := 0; point < term.Shape.Points() && !v.Fixed; point++ {
					knobs = append(knobs, knob{side == 1, i, t, point})
				}
			}
		}
	}
	return climber{knobs: knobs, mean: make([]float64, len(knobs)), power: make([]float64, len(knobs))}
}

func (c *climber) climb(b *fuzzy.Base, gradient []float64) {
	c.steps++
	for i, g := range gradient {
		c.mean[i] = meanMemory*c.mean[i] + (1-meanMemory)*g
		c.power[i] = powerMemory*c.power[i] + (1-powerMemory)*g*g
		if c.power[i] > 0 {
			mean, power := c.mean[i]/(1-math.Pow(meanMemory, c.steps)), c.power[i]/(1-math.Pow(powerMemory, c.steps))
			c.knobs[i].turn(b, firstStep/math.Sqrt(1+c.steps/settlingSteps)*mean/math.Sqrt(power))
		}
	}
}
