package sight

import "math"

// The model of legibility holds between these. Even ground is still lighter or
// darker than the detail on it, so a lower contrast is no gain.
const leastClutter, mostClutter = 0.37, 1.2

// An average weighs its samples, and forgets.
type average struct{ sum, weight float64 }

func (a *average) add(x, weight, kept float64) {
	a.sum, a.weight = kept*a.sum+weight*x, kept*a.weight+weight
}

// with is the mean, together with a prior of some weight.
func (a average) with(prior, weight float64) float64 {
	return (a.sum + weight*prior) / (a.weight + weight)
}

// followCamera averages what single pictures measure roughly.
func (e *Eye) followCamera(p Picture) {
	const quick, slow, slowest = 0.6, 0.995, 0.999
	r := p.Reading
	if e.noise.add(r.Noise, 1, quick); r.Blank {
		return
	}

	c := e.verdict(p).Conditions
	washed := (&Model{Scene: e.Scene, Conditions: c}).Washed(p.State.HeightM)
	e.clutter.add(min(r.Contrast*washed, mostClutter)/e.haze.hindsight(), math.Pow(washed, -4), slowest)

	resolutionM, heightM, speedMps := e.Camera.ResolutionM(p.State.HeightM), p.State.HeightM, p.State.SpeedMps()
	expectedPx, spreadPx := e.expectedSmear(p, c)
	if p.ExposureS == 0 {
		shakeMps := heightM * (c.ShakeRadps + shakePerMps*speedMps)
		e.shutter.add(p, math.Sqrt(speedMps*speedMps+shakeMps*shakeMps)/resolutionM, expectedPx, spreadPx)
	} else {
		// Shake scatters the smear about its mean, which shows where the smear is measured finely.
		// The measurement's own error is left in, since too little shake is the costly mistake.
		const finePx = 0.6
		pxPerRadps := p.ExposureS * heightM / resolutionM
		if r.BlurPx.Err < finePx && spreadPx > finePx {
			meanPx := math.Sqrt(max(0, expectedPx*expectedPx-spreadPx*spreadPx))
			scatter := min((r.BlurPx.Value-meanPx)*(r.BlurPx.Value-meanPx), 9*spreadPx*spreadPx)
			fromSpeed := shakePerMps * speedMps
			e.shake2.add(scatter/(pxPerRadps*pxPerRadps)-fromSpeed*(fromSpeed+2*c.ShakeRadps), 1, 0.99)
		}
	}

	// The fit takes the pixel's own width for part of the ground. A faint picture
	// gives back little but the fit's prior, so its weight falls steeply.
	const pixel2, groundPx = 1.0 / 12, 0.05
	trust := groundPx / (r.SoftnessPx.Err*r.SoftnessPx.Err + groundPx*groundPx)
	e.softness2.add(r.SoftnessPx.Value*r.SoftnessPx.Value+pixel2, trust*trust, slow)
}

// expectedSmear is the root mean square of the smear, and its spread.
func (e *Eye) expectedSmear(p Picture, c Conditions) (px, spreadPx float64) {
	pxPerMps, speedMps := c.ExposureS/e.Camera.ResolutionM(p.State.HeightM), p.State.SpeedMps()
	shakeMps := p.State.HeightM * (c.ShakeRadps + shakePerMps*speedMps)
	return pxPerMps * math.Sqrt(speedMps*speedMps+2*shakeMps*shakeMps), pxPerMps * shakeMps
}

// softness keeps to the stated lens until the pictures plainly disagree, since
// the ground's own texture moves the measurement by a few hundredths of a pixel.
func (e *Eye) softness() float64 {
	const ignoredPx, believedPx, priorErrPx = 0.05, 0.1, 0.04
	stated := e.Scene.SoftnessPx
	measured := math.Sqrt(max(0, e.softness2.with(stated*stated, 1/(priorErrPx*priorErrPx))))
	// A lens sharper than stated is the less likely, and the more costly to be wrong about.
	gap := max(measured-stated, (stated-measured)/2)
	// Part of a softer lens's blur passes for ground with less fine detail.
	const readsShortPx = 0.03
	if measured > stated {
		measured += readsShortPx
	}
	return stated + (measured-stated)*max(0, min(1, (gap-ignoredPx)/(believedPx-ignoredPx)))
}
