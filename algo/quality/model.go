package quality

import "math"

// model explains a power spectrum as ground, seen through optics and a
// straight smear l, plus white noise:
//
//	P(f) = A·a(θ)·|f|^−α · exp(−4π²σ²|f|²) · sinc²(π f·l) + N
//
// Ground follows a power law, and what gives it a grain, such as crop rows,
// raises one direction a(θ) at all frequencies alike. A smear spares the low
// frequencies and takes ever more of the high ones, which tells the two apart.
type model [terms]float64

// The indices of a model's terms.
const (
	logGround = iota // log A, at the pivot
	slope            // α
	softness2        // σ²
	smearCos         // |l|²·cos 2φ: unlike l, it moves the spectrum linearly from zero
	smearSin         // |l|²·sin 2φ
	logNoise         // log N
	grain            // log a(θ), one for each direction
	terms     = grain + directions
)

// logPivot is the log of a frequency in the middle of the useful ones.
const logPivot = -2.3

// maxSmearPx is the longest smear that a tile can show.
const maxSmearPx = tilePx / 2

// smear2 is |l|², kept just above zero so that it can be divided by.
func (m *model) smear2() float64 {
	return math.Sqrt(m[smearCos]*m[smearCos]+m[smearSin]*m[smearSin]) + 1e-3
}

// setSmear sets the smear's length and direction.
func (m *model) setSmear(lengthPx, rad float64) {
	sin, cos := math.Sincos(2 * rad)
	m[smearCos], m[smearSin] = lengthPx*lengthPx*cos, lengthPx*lengthPx*sin
}

// smearRad is the smear's direction.
func (m *model) smearRad() float64 { return math.Atan2(m[smearSin], m[smearCos]) / 2 }

// logPower is log P in a cell, and sets its derivatives. That by the cell's
// grain equals that by logGround. noise is N.
func (m *model) logPower(c *cell, noise float64, by *[grain]float64) float64 {
	const pi2 = math.Pi * math.Pi
	length2 := m.smear2()
	pass, byPhase, bySpread := smearPower(pi2/2*(c.f2*length2+c.cos*m[smearCos]+c.sin*m[smearSin]), pi2*c.spread2*length2)
	unsmeared := math.Exp(m[logGround] + m[grain+c.direction] - m[slope]*(c.logF-logPivot) - 4*pi2*m[softness2]*c.f2)
	power := unsmeared*pass + noise

	unsmeared /= power
	signal := unsmeared * pass
	byLength := pi2 * (byPhase*c.f2/2 + bySpread*c.spread2) / length2
	by[logGround] = signal
	by[slope] = -signal * (c.logF - logPivot)
	by[softness2] = -signal * 4 * pi2 * c.f2
	by[smearCos] = unsmeared * (byLength*m[smearCos] + byPhase*pi2/2*c.cos)
	by[smearSin] = unsmeared * (byLength*m[smearSin] + byPhase*pi2/2*c.sin)
	by[logNoise] = 1 - signal
	return math.Log(power)
}

// smearPower is sinc²(x) averaged over a spread of x of variance spread2,
// which fills its zeros, and its derivatives by x2 = x² and by spread2.
func smearPower(x2, spread2 float64) (power, byX2, bySpread2 float64) {
	x := math.Sqrt(x2)
	sin, cos := math.Sincos(2 * x)
	depth := 1 / (1 + 2*spread2*(1+spread2)) // exp(−2·spread2), nearly
	scale := 1 / (x2 + spread2)
	power = (1 - depth*cos) / 2 * scale
	return power, (depth*sin/(2*x) - power) * scale, (depth*depth*(1+2*spread2)*cos - power) * scale
}
