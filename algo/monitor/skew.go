package monitor

import "math"

// skew is a logarithmic bend that makes a lopsided column symmetric: Tukey's g
// transform. Without it, a correlated column that is calm when low and wild
// when high, such as a latency, would seem to change its variance all the time.
// The zero value changes nothing.
type skew struct {
	bend float64
	// Below knee the logarithm goes on as a straight line.
	knee float64
}

// fitSkew takes the sorted values. It ignores what chance or rounding may explain.
func fitSkew(sorted []float64, quantum float64) skew {
	const z90 = 1.2816
	n := len(sorted)
	up, down := sorted[n-1-n/10]-sorted[n/2], sorted[n/2]-sorted[n/10]
	g := max(-2, min(math.Log(up/down)/z90, 2))
	if min(up, down) < 3*quantum || math.Abs(g) < 0.1+2/math.Sqrt(float64(n)) {
		return skew{}
	}
	return skew{bend: math.Expm1(z90*g) / up, knee: math.Exp(-1.5 * math.Abs(g))}
}

// straighten takes a distance from the median.
func (s skew) straighten(x float64) float64 {
	if s.bend == 0 {
		return x
	}
	u := min(1+s.bend*x, largest)
	if u < s.knee {
		return (math.Log(s.knee) + max(u, -largest)/s.knee - 1) / s.bend
	}
	return math.Log(u) / s.bend
}
