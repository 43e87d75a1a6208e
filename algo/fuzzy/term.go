package fuzzy

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"
)

// Shape is the form of a term's membership function. Each comment lists the
// shape's points.
type Shape int

const (
	Triangle  Shape = iota // start, peak, end
	Trapezoid              // start, start of top, end of top, end
	Ramp                   // where it is 0, where it reaches 1
	Gaussian               // centre, standard deviation
	Sigmoid                // centre, slope: 1/(1+exp(−slope·(x−centre)))
	Constant               // value
)

var (
	shapeNames  = []string{"triangle", "trapezoid", "ramp", "gaussian", "sigmoid", "constant"}
	shapePoints = [][]string{
		{"start", "peak", "end"},
		{"start", "start of the top", "end of the top", "end"},
		{"zero point", "full point"},
		{"centre", "standard deviation"},
		{"centre", "slope"},
		{"value"},
	}
)

// Points is how many numbers define the shape.
func (s Shape) Points() int { return len(shapePoints[s]) }

// IsWidth reports whether one of them is a width or a slope, and not a place.
func (s Shape) IsWidth(point int) bool { return point == 1 && (s == Gaussian || s == Sigmoid) }

// Term is a named fuzzy set, such as "low".
type Term struct {
	Name   string
	Shape  Shape
	Points [4]float64
	// Line is where the term was declared, or 0.
	Line int
}

func (t Term) check() error {
	if t.Shape < Triangle || t.Shape > Constant {
		return errors.New("unknown shape")
	}
	p := t.Points[:t.Shape.Points()]
	if slices.ContainsFunc(p, func(x float64) bool { return !bounded(x) }) {
		return fmt.Errorf("numbers must be within ±%g", MaxNumber)
	}
	switch {
	case t.Shape <= Trapezoid && (!slices.IsSorted(p) || p[0] == p[len(p)-1]):
		return fmt.Errorf("the points of a %s must run from low to high", shapeNames[t.Shape])
	case t.Shape == Ramp && p[0] == p[1]:
		return errors.New("the two points of a ramp must differ")
	case t.Shape == Gaussian && p[1] < 1/MaxNumber:
		return errors.New("the standard deviation must be above 0")
	case t.Shape == Sigmoid && math.Abs(p[1]) < 1/MaxNumber:
		return errors.New("the slope must not be 0")
	}
	return nil
}

// curve is a term made ready to evaluate. Every straight-sided shape is a
// trapezoid a, b, c, d, whose ends may be infinite.
type curve struct {
	shape      Shape
	a, b, c, d float64
}

func (t Term) curve() curve {
	p, inf := t.Points, math.Inf(1)
	switch {
	case t.Shape == Triangle:
		return curve{Trapezoid, p[0], p[1], p[1], p[2]}
	case t.Shape == Ramp && p[0] < p[1]:
		return curve{Trapezoid, p[0], p[1], inf, inf}
	case t.Shape == Ramp:
		return curve{Trapezoid, -inf, -inf, p[1], p[0]}
	case t.Shape == Constant:
		return curve{Trapezoid, p[0], p[0], p[0], p[0]}
	}
	return curve{t.Shape, p[0], p[1], p[2], p[3]}
}

func (c *curve) grade(x float64) float64 {
	if c.shape == Trapezoid {
		return c.straight(x)
	}
	return c.smooth(x)
}

func (c *curve) straight(x float64) float64 {
	switch {
	case x < c.a || x > c.d:
		return 0
	case x < c.b:
		return (x - c.a) / (c.b - c.a)
	case x > c.c:
		return (c.d - x) / (c.d - c.c)
	}
	return 1
}

func (c *curve) smooth(x float64) float64 {
	if c.shape == Sigmoid {
		return 1 / (1 + math.Exp(-c.b*(x-c.a)))
	}
	z := (x - c.a) / c.b
	return math.Exp(-z * z / 2)
}

// integrals returns ∫ grade and ∫ x·grade from lo to hi. A constant counts as
// a unit of area at its value.
func (t Term) integrals(lo, hi float64) (area, moment float64) {
	if t.Shape == Constant {
		return 1, t.Points[0]
	}
	// Two Gauss-Legendre nodes are exact on each straight piece. A smooth
	// shape is cut where it bends, so that a narrow one is not missed.
	c := t.curve()
	nodes, knots := 2, []float64{c.a, c.b, c.c, c.d}
	if c.shape != Trapezoid {
		width := c.b
		if c.shape == Sigmoid {
			width = 4 / math.Abs(c.b)
		}
		nodes, knots = 24, []float64{c.a - 8*width, c.a - width, c.a + width, c.a + 8*width}
	}
	for _, knot := range append(knots, hi) {
		if knot = min(knot, hi); knot > lo {
			area += quad.Fixed(c.grade, lo, knot, nodes, nil, 0)
			moment += quad.Fixed(func(x float64) float64 { return x * c.grade(x) }, lo, knot, nodes, nil, 0)
			lo = knot
		}
	}
	return area, moment
}
