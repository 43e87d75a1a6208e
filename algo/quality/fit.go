package quality

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// usual and spread are the prior: what each term is likely to be before the
// picture is seen. The levels of ground and noise are as good as free.
var usual, spread = func() (usual, spread model) {
	usual = model{slope: 2.3, softness2: 0.5}
	spread = model{logGround: 100, slope: 0.18, softness2: 0.7, smearCos: 50, smearSin: 50, logNoise: 30}
	for i := grain; i < terms; i++ {
		spread[i] = 0.5
	}
	return usual, spread
}()

// freedom is that of the Student's t errors, which set aside the cells that
// the model cannot explain.
const freedom = 4

// fitter finds the most probable model of a spectrum by Levenberg-Marquardt.
// It does not use gonum's optimisers because they allocate.
type fitter struct {
	// The observations, by cell. A precision of zero leaves the cell out.
	logPower, precision [maxCells]float64
	mostLogNoise        float64
	// narrow is whether faint detail is observed only at low frequencies.
	narrow bool
	peaks  peaks

	here, trial point
	factor      [terms * terms]float64
	step        model
}

// point is a model with its cost and its normal equations.
type point struct {
	model    model
	cost     float64 // −2·log posterior
	misfit   float64 // mean squared residual, in standard deviations of at most 3
	downhill model
	normal   [terms * terms]float64 // upper triangle
}

// fit leaves the best model in f.here. mostNoise bounds the noise's variance.
func (f *fitter) fit(s *spectrum, hints Hints, mostNoise float64) {
	f.mostLogNoise = math.Log(mostNoise)
	f.peaks.find(s)
	start := f.observe(s, 1)
	if hints.SmearPx > 0 && !math.IsNaN(hints.TravelRad-hints.TravelRad) {
		start.setSmear(min(hints.SmearPx, maxSmearPx), hints.TravelRad)
	}
	f.descend(start)

	// JPEG and noise filters leave no white floor, and the model then holds
	// only at the frequencies that they spare.
	const cleanest, spared = 0.02, 0.31
	worstMisfit := 1.5
	if slices.Contains(f.peaks[:], true) {
		worstMisfit = 3.5 // regular ground explains some
	}
	processed := f.here.misfit > worstMisfit || f.here.model[logNoise] < 2*math.Log(cleanest*s.mean)
	if processed {
		start = f.observe(s, spared)
		f.descend(start)
	}

	// A long smear puts ripples in the spectrum, and so in the cost.
	const ripplingPx = 3
	if processed || f.here.model.smear2() > ripplingPx*ripplingPx {
		best, rad := f.here, f.here.model.smearRad()
		for _, lengthPx := range [...]float64{4.5, 7, 11, 16} {
			start.setSmear(lengthPx, rad)
			if f.descend(start); f.here.cost < best.cost {
				best = f.here
			}
		}
		f.here = best
	}
}

// observe takes the spectrum up to a frequency, and what is bold beyond it,
// and returns a first guess.
func (f *fitter) observe(s *spectrum, band float64) model {
	const groundScatter = 0.15 // of real ground about the model, in log power
	const bold = 0.05          // detail, over the brightness, that JPEG keeps at any frequency
	f.narrow = band < 1
	var low, lowCells, high, highCells float64
	for k := range cells {
		c := &cells[k]
		if c.f2 > band*band && s.power[k] < bold*bold*s.mean*s.mean || s.coloured(k) {
			f.precision[k] = 0
			continue
		}
		variance := 1 / (s.tiles * c.bins * independence)
		// The log of a mean of squares is low by half its variance.
		f.logPower[k] = math.Log(s.power[k]+1e-14) + variance/2
		f.precision[k] = 1 / (variance + groundScatter*groundScatter)
		if f.peaks[k] {
			f.precision[k] = 0
		}
		if c.f2 > min(0.2, 0.6*band*band) {
			high, highCells = high+f.logPower[k], highCells+1
		} else if c.f2 < 0.01 {
			low, lowCells = low+f.logPower[k]+usual[slope]*(c.logF-logPivot), lowCells+1
		}
	}
	guess := usual
	guess[logGround], guess[logNoise] = low/lowCells, min(high/highCells, f.mostLogNoise)
	return guess
}

// descend leaves in f.here the minimum nearest to start.
func (f *fitter) descend(start model) {
	f.here.model = start
	f.evaluate(&f.here)
	damping := 1e-3
	for range 15 {
		if f.step = f.here.downhill; !f.solve(damping) {
			return
		}
		var promised float64
		for i, d := range f.step {
			f.trial.model[i] = f.here.model[i] + d
			promised += d * f.here.downhill[i]
		}
		if promised < 0.2 { // less than half a standard error is left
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

// evaluate fills in a point from its model.
func (f *fitter) evaluate(p *point) {
	*p = point{model: p.model}
	m := &p.model
	noise := math.Exp(m[logNoise])
	var by [grain]float64
	tails, observed := 1.0, 0.0
	for k := range cells {
		if f.precision[k] == 0 {
			continue
		}
		residual := f.logPower[k] - m.logPower(&cells[k], noise, &by)
		z2 := residual * residual * f.precision[k]
		p.misfit, observed = p.misfit+min(z2, 9), observed+1
		// One log serves many cells.
		if tails *= 1 + z2/freedom; tails > 1e200 {
			p.cost, tails = p.cost+(freedom+1)*math.Log(tails), 1
		}
		weight := f.precision[k] * (freedom + 1) / (freedom + z2)
		g := grain + cells[k].direction
		for i, d := range &by {
			row := (*[terms]float64)(p.normal[i*terms:])
			d *= weight
			for j := i; j < grain; j++ {
				row[j] += d * by[j]
			}
			row[g] += d * by[logGround]
			p.downhill[i] += d * residual
		}
		p.normal[g*terms+g] += weight * by[logGround] * by[logGround]
		p.downhill[g] += weight * by[logGround] * residual
	}
	p.cost += (freedom + 1) * math.Log(tails)
	p.misfit /= max(observed, 1)
	for i := range m {
		p.pull(i, usual[i], spread[i])
	}
	if f.narrow {
		// A blurred picture would pass for ground with little fine detail.
		p.pull(slope, usual[slope], 0.12)
	}
	if m[logNoise] > f.mostLogNoise {
		p.pull(logNoise, f.mostLogNoise, 0.03)
	}
}

// pull adds a Gaussian prior on one term.
func (p *point) pull(term int, mean, sd float64) {
	off, weight := p.model[term]-mean, 1/(sd*sd)
	p.cost += weight * off * off
	p.normal[term*terms+term] += weight
	p.downhill[term] -= weight * off
}
