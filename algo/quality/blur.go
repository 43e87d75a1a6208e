package quality

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// The spectrum is explained as ground, seen through optics and a straight
// smear l, plus noise:
//
//	P(f) = A·a(θ)·|f|^−α · exp(−4π²σ²|f|²) · sinc²(π f·l) + N·exp(−k|f|²)
//
// Ground follows a power law, and what gives it a grain, such as crop rows,
// raises one direction a(θ) at all frequencies alike. A smear spares the low
// frequencies and takes ever more of the high ones, which tells the two apart.
// k is above zero where JPEG or a noise filter has smoothed the noise.
//
// These are the indices of the model's terms.
const (
	logGround = iota // log A, at pivot
	slope            // α
	softness2        // σ²
	smearCos         // |l|²·cos 2φ: unlike l, it moves the spectrum linearly at zero
	smearSin         // |l|²·sin 2φ
	logNoise         // log N
	noiseFall        // k
	grain            // log a(θ), one for each direction
	terms     = grain + directions
)

type model [terms]float64

// logPivot is the log of a frequency in the middle of the useful ones.
const logPivot = -2.3

// maxSmearPx is the longest smear that a tile can show.
const maxSmearPx = 24

var T = map[string]float64{"slope": 2.2, "slopeSd": 0.3, "softSd": 1, "fallSd": 0.1, "grainSd": 0.25, "misfit": 0.07, "nu": 4, "restart": 2.5, "smearSd": 100, "tiles": 40, "gnu": 1000, "band": 1}

// fitter finds the most probable model of a spectrum by Levenberg-Marquardt,
// with Student's t errors so that the peaks of regular ground are set aside.
type fitter struct {
	logPower, precision [math.MaxUint8]float64
	prior, priorWeight  model
	// here and trial are the present point and the step being tried.
	here, trial point
	factor      [terms * terms]float64
	step        model
	nu, gnu     float64
}

// point is a model with its cost and its normal equations.
type point struct {
	model    model
	cost     float64
	misfit   float64 // mean squared standardised residual
	downhill model
	normal   [terms * terms]float64 // upper triangle
}

func (m *model) smear2() float64 { return math.Hypot(m[smearCos], m[smearSin]) }

// fit leaves the best model in f.here. expected is a smear to start from.
func (f *fitter) fit(s *spectrum, mosaic bool, hints Hints) {
	f.nu, f.gnu = T["nu"], T["gnu"]
	var start model
	var low, lowBins, high, highBins float64
	mis := T["misfit"]
	for k := range cells {
		c := &cells[k]
		variance := 1 / (s.tiles * c.bins * independence)
		// The log of a mean of squares is low by half its variance.
		f.logPower[k] = math.Log(s.power[k]+1e-14) + variance/2
		f.precision[k] = 1 / (variance + mis*mis)
		if mosaic && c.nearCarrier || c.f2 > T["band"]*T["band"] {
			f.precision[k] = 0
		} else if c.f2 > min(0.2, T["band"]*T["band"]*0.6) {
			high, highBins = high+f.logPower[k], highBins+1
		} else if c.f2 < 0.01 {
			low, lowBins = low+f.logPower[k]+T["slope"]*(c.logF-logPivot), lowBins+1
		}
	}
	start[logGround], start[logNoise] = low/lowBins, high/highBins
	start[slope], start[softness2] = T["slope"], 0.5
	f.prior = start
	sd := model{logGround: 10, slope: T["slopeSd"], softness2: T["softSd"], smearCos: T["smearSd"], smearSin: T["smearSd"], logNoise: 3, noiseFall: T["fallSd"]}
	for i := range sd {
		if i >= grain {
			sd[i] = T["grainSd"]
		}
		f.priorWeight[i] = 1 / (sd[i] * sd[i])
	}
	sin, cos := math.Sincos(2 * hints.TravelRad)
	length2 := min(hints.SmearPx*hints.SmearPx, maxSmearPx*maxSmearPx)
	start[smearCos], start[smearSin] = length2*cos, length2*sin
	f.descend(start)

	// A long smear puts ripples in the spectrum, and so in the cost.
	best := f.here
	if found := best.model.smear2(); found > T["restart"]*T["restart"] {
		cos, sin = best.model[smearCos]/found, best.model[smearSin]/found
		for _, length := range [...]float64{4, 6, 8.5, 12} {
			start[smearCos], start[smearSin] = length*length*cos, length*length*sin
			if f.descend(start); f.here.cost < best.cost {
				best = f.here
			}
		}
	}
	f.here = best
}

func (f *fitter) descend(start model) {
	f.here.model = start
	f.evaluate(&f.here)
	damping := 1e-3
	for range 15 {
		f.step = f.here.downhill
		if !f.solve(damping) {
			return
		}
		var gain float64
		for i, d := range f.step {
			f.trial.model[i] = f.here.model[i] + d
			gain += d * f.here.downhill[i]
		}
		if gain < 0.2 {
			return
		}
		if f.evaluate(&f.trial); f.trial.cost < f.here.cost {
			f.here, damping = f.trial, damping/5
		} else {
			damping = max(damping*10, 0.01)
		}
	}
}

// solve replaces f.step by the damped normal matrix's inverse times it.
func (f *fitter) solve(damping float64) bool {
	f.factor = f.here.normal
	for i := range terms {
		f.factor[i*terms+i] *= 1 + damping
	}
	root, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: terms, Stride: terms, Data: f.factor[:]})
	if ok {
		step := blas64.Vector{N: terms, Inc: 1, Data: f.step[:]}
		blas64.Trsv(blas.Trans, root, step)
		blas64.Trsv(blas.NoTrans, root, step)
	}
	return ok
}

// variance is that of the sum of the fitted terms under the given weights,
// widened where the model fits worse than chance explains.
func (f *fitter) variance(weights model) float64 {
	if f.step = weights; !f.solve(0) {
		return math.MaxFloat32
	}
	var v float64
	for i, w := range weights {
		v += w * f.step[i]
	}
	return v * max(1, f.here.misfit)
}

// evaluate fills in a point from its model. The cost is −2·log posterior.
func (f *fitter) evaluate(p *point) {
	m := &p.model
	*p = point{model: *m}
	length2 := m.smear2() + 1e-3
	alongCos, alongSin := m[smearCos]/length2, m[smearSin]/length2
	noise := math.Exp(m[logNoise])
	tails := 1.0
	nu := f.nu
	for k := range cells {
		c := &cells[k]
		const pi2 = math.Pi * math.Pi
		pass, byPhase, bySpread := smearPower(pi2/2*(c.f2*length2+c.cos*m[smearCos]+c.sin*m[smearSin]), pi2*c.spread2*length2)
		sharp := math.Exp(m[logGround] + m[grain+c.direction] - m[slope]*(c.logF-logPivot) - 4*pi2*m[softness2]*c.f2)
		floor := noise * math.Exp(-m[noiseFall]*c.f2)
		total := sharp*pass + floor
		residual := f.logPower[k] - math.Log(total)

		sharp, floor = sharp/total, floor/total
		signal := sharp * pass
		byLength := pi2 * (byPhase*c.f2/2 + bySpread*c.spread2)
		slopes := [grain]float64{
			logGround: signal,
			slope:     -signal * (c.logF - logPivot),
			softness2: -signal * 4 * pi2 * c.f2,
			smearCos:  sharp * (byLength*alongCos + byPhase*pi2/2*c.cos),
			smearSin:  sharp * (byLength*alongSin + byPhase*pi2/2*c.sin),
			logNoise:  floor,
			noiseFall: -floor * c.f2,
		}
		z2 := residual * residual * f.precision[k]
		weight := f.precision[k] * (nu + 1) / (nu + z2)
		p.misfit += weight * residual * residual / float64(len(cells))
		// One log serves many cells.
		if tails *= 1 + z2/nu; tails > 1e200 {
			p.cost, tails = p.cost+(nu+1)*math.Log(tails), 1
		}
		g := grain + c.direction
		for i, s := range &slopes {
			row := (*[terms]float64)(p.normal[i*terms:])
			s *= weight
			for j := i; j < grain; j++ {
				row[j] += s * slopes[j]
			}
			row[g] += s * signal
			p.downhill[i] += s * residual
		}
		p.normal[g*terms+g] += weight * signal * signal
		p.downhill[g] += weight * signal * residual
	}
	p.cost += (nu + 1) * math.Log(tails)
	for i, weight := range f.priorWeight {
		off := m[i] - f.prior[i]
		z2 := off * off * weight
		p.cost += (f.gnu + 1) * math.Log1p(z2/f.gnu)
		weight *= (f.gnu + 1) / (f.gnu + z2)
		p.normal[i*terms+i] += weight
		p.downhill[i] -= weight * off
	}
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
