package sight

import (
	"math"

	"harrier/algo/flight"
	"harrier/algo/quality"
)

// Picture is what is known of one picture.
type Picture struct {
	// State is the aircraft's when it was taken.
	State   flight.State
	Reading quality.Reading
	// Preview is nil when there is no view of the whole picture.
	Preview *Preview
	// ExposureS is 0 when the camera does not report it.
	ExposureS float64
}

// Verdict is a picture's quality, and the conditions as of that picture.
type Verdict struct {
	Quality float64
	Conditions
	Haze Haze
}

// Eye fits the model's conditions to a flight's pictures. Set Camera and Scene
// before the first; they may change between pictures.
type Eye struct {
	Camera flight.Camera
	Scene  Scene

	sheets [2]sheet
	last   *sheet
	haze   tracker
	seeing bool // Whether the last picture showed the ground.
	// unmatched rises with each bold picture that does not match the one before.
	unmatched int

	noise, exposure, clutter, softness2, shake2 average
}

// An average weighs its samples, and forgets.
type average struct{ sum, weight float64 }

func (a *average) add(x, weight, kept float64) {
	a.sum, a.weight = kept*a.sum+weight*x, kept*a.weight+weight
}

// with is the mean, together with a prior of some weight.
func (a average) with(prior, weight float64) float64 {
	return (a.sum + weight*prior) / (a.weight + weight)
}

// A picture older than this says little about the next.
const forgetS = 20

// mostClutter is as far as the model of legibility holds.
const mostClutter = 1.2

// See takes the next picture. One that shows nothing has no quality and teaches
// nothing, unless the aircraft has been seen to fly onto featureless ground.
func (e *Eye) See(p Picture) Verdict {
	p.State.HeightM = max(p.State.HeightM, 1)
	if e.seeing = e.followHaze(p); !e.seeing {
		return e.verdict(p)
	}
	e.followCamera(p)
	v := e.verdict(p)
	model := Model{Camera: e.Camera, Scene: e.Scene, Conditions: v.Conditions}
	v.Quality = model.Quality(flight.Setting{SpeedMps: p.State.SpeedMps(), AltitudeM: p.State.HeightM})
	// The picture's own smear counts where it is measured better than it can be
	// foreseen, or is far longer than crop rows could make it look.
	const surprising, exactPx, rowsPx = 4, 0.2, 0.6
	expectedPx, spreadPx := e.expectedSmear(p, v.Conditions)
	blur := p.Reading.BlurPx
	errPx := math.Hypot(blur.Err, exactPx)
	surprised := blur.Value > expectedPx+surprising*math.Sqrt(errPx*errPx+spreadPx*spreadPx+rowsPx*rowsPx)
	if errPx < spreadPx/2 || surprised {
		v.Quality = (model.QualityWithSmear(p.State.HeightM, max(0, blur.Value-errPx)) + model.QualityWithSmear(p.State.HeightM, blur.Value+errPx)) / 2
	}
	return v
}

// followHaze reports whether the picture shows the ground.
func (e *Eye) followHaze(p Picture) bool {
	// Contrast that falls this far in one step has gone behind something.
	const vanished, garbage = 1, 0.5
	blank := p.Reading.Blank
	if p.Preview == nil || blank && (!e.seeing || p.Reading.Noise == 0 || p.Reading.Noise > garbage) {
		return !blank
	}
	kappa, heightM := e.Scene.Airlight/e.Scene.GroundReflectance, p.State.HeightM
	before, now := e.last, &e.sheets[0]
	if before == now {
		now = &e.sheets[1]
	}
	now.lay(p.Preview, p.State, e.Camera)
	if before == nil || !p.State.Time.After(before.state.Time) || p.State.Time.Sub(before.state.Time).Seconds() > forgetS*max(1, e.Camera.PeriodS) {
		if !blank {
			e.last = now
			e.haze.start(heightM, now.darkestShare, kappa)
		}
		return !blank
	}
	shared, overlaps := compare(before, now, p.Reading.Noise)
	if blank && shared.rough > vanished {
		return false
	}
	e.last = now
	// Bold pictures that never match come from a camera that is not mounted as
	// assumed. Then, as after a wall of fog, only the picture itself can tell.
	const boldShare, mostUnmatched = 0.5, 3
	if bold := max(before.darkestShare, now.darkestShare) < boldShare; bold && shared.alike {
		e.unmatched = max(e.unmatched-1, 0)
	} else if bold {
		e.unmatched = min(e.unmatched+1, 2*mostUnmatched)
	}
	if wall := shared.alike && math.Abs(shared.loss.Value) > vanished+3*shared.loss.Err; !blank && (wall || e.unmatched >= mostUnmatched) {
		share := now.darkestShare
		if wall && shared.loss.Value > 0 {
			// The haze is at least what was lost.
			share = max(share, -math.Expm1(-shared.loss.Value-typicalGap))
		}
		e.haze.start(heightM, share, kappa)
		return true
	}
	from, to := before.state.Position, p.State.Position
	e.haze.advance(p.State.Time.Sub(before.state.Time).Seconds(), math.Hypot(to.X-from.X, to.Y-from.Y), kappa, math.Abs(heightM/before.state.HeightM-1) > 0.015)
	if overlaps {
		e.haze.compared(shared, before.state.HeightM, heightM)
	}
	if !shared.alike {
		e.haze.coast()
	}
	e.haze.darkest(now.darkestShare, heightM)
	return true
}

// followCamera averages what single pictures measure roughly.
func (e *Eye) followCamera(p Picture) {
	const quick, steady, slow, slowest = 0.6, 0.96, 0.995, 0.999
	r := p.Reading
	if e.noise.add(r.Noise, 1, quick); r.Blank {
		return
	}

	c := e.verdict(p).Conditions
	washed := (&Model{Scene: e.Scene, Conditions: c}).Washed(p.State.HeightM)
	e.clutter.add(min(r.Contrast*washed, mostClutter)/e.haze.hindsight(), math.Pow(washed, -4), slowest)

	resolutionM, heightM, speedMps := e.Camera.ResolutionM(p.State.HeightM), p.State.HeightM, p.State.SpeedMps()
	blur2 := r.BlurPx.Value * r.BlurPx.Value
	expectedPx, spreadPx := e.expectedSmear(p, c)
	if p.ExposureS == 0 {
		// Smear that is hard to measure reads short, and one wild figure must count for little.
		const readsShort, wildPx = 1.06, 1.5
		shakeMps := heightM * (c.ShakeRadps + shakePerMps*speedMps)
		pxPerS := math.Sqrt(speedMps*speedMps+shakeMps*shakeMps) / resolutionM
		errPx := math.Sqrt(r.BlurPx.Err*r.BlurPx.Err + spreadPx*spreadPx + 0.1)
		blurPx := min(readsShort*r.BlurPx.Value, expectedPx+max(wildPx, 2*spreadPx))
		e.exposure.add(blurPx/pxPerS, pxPerS*pxPerS/(errPx*errPx), steady)
	} else {
		// Shake scatters the smear about its mean, which shows where the smear is measured finely.
		const finePx = 0.6
		pxPerRadps := p.ExposureS * heightM / resolutionM
		if r.BlurPx.Err < finePx && spreadPx > finePx {
			meanPx := math.Sqrt(max(0, expectedPx*expectedPx-spreadPx*spreadPx))
			scatter := min((r.BlurPx.Value-meanPx)*(r.BlurPx.Value-meanPx), 9*spreadPx*spreadPx) - r.BlurPx.Err*r.BlurPx.Err
			fromSpeed := shakePerMps * speedMps
			e.shake2.add(scatter/(pxPerRadps*pxPerRadps)-fromSpeed*(fromSpeed+2*c.ShakeRadps), 1, 0.99)
		}
	}

	// Softness and a short smear are hard to tell apart, but their sum is not.
	// The sum reads a little low in a clear picture, and high in a faint one.
	biasPx := 0.9*min(r.SoftnessPx.Err, 0.3) - 0.095
	sum := r.SoftnessPx.Value*r.SoftnessPx.Value + (blur2-expectedPx*expectedPx)/24
	e.softness2.add(sum-2*biasPx*e.Scene.SoftnessPx, 1/(r.SoftnessPx.Err*r.SoftnessPx.Err+0.05*0.05+expectedPx*expectedPx/400), slow)
}

// expectedSmear is the root mean square of the smear, and its spread.
func (e *Eye) expectedSmear(p Picture, c Conditions) (px, spreadPx float64) {
	pxPerMps, speedMps := c.ExposureS/e.Camera.ResolutionM(p.State.HeightM), p.State.SpeedMps()
	shakeMps := p.State.HeightM * (c.ShakeRadps + shakePerMps*speedMps)
	return pxPerMps * math.Sqrt(speedMps*speedMps+2*shakeMps*shakeMps), pxPerMps * shakeMps
}

func (e *Eye) verdict(p Picture) Verdict {
	const (
		usualShakeRadps = 0.025
		usualClutter    = 0.4
		exposureDoubtS  = 0.01
	)
	v := Verdict{Conditions: Conditions{
		Airlight:   e.Scene.Airlight,
		Noise:      e.noise.with(p.Reading.Noise, 1e-9),
		ExposureS:  p.ExposureS,
		SoftnessPx: e.softness(),
		Clutter:    min(e.haze.hindsight()*e.clutter.with(usualClutter/e.haze.hindsight(), 5), mostClutter),
		ShakeRadps: math.Sqrt(max(e.shake2.with(usualShakeRadps*usualShakeRadps, 15), 1e-4)),
	}}
	if p.ExposureS == 0 {
		v.ExposureS = e.exposure.with(0, 1/(exposureDoubtS*exposureDoubtS))
	}
	switch {
	case e.haze.started:
		v.Haze = e.haze.haze(e.Scene.Airlight / e.Scene.GroundReflectance)
		v.Airlight *= v.Haze.Glare
	case !p.Reading.Blank:
		v.Haze = Haze{ExtinctionPerM: -math.Log(max(p.Reading.Transmission, 1e-3)) / p.State.HeightM, Doubt: 1}
	}
	v.ExtinctionPerM = v.Haze.ExtinctionPerM
	return v
}

// softness keeps to the stated lens until the pictures plainly disagree, since
// the ground's own texture moves the measurement by a few hundredths of a pixel.
func (e *Eye) softness() float64 {
	const ignoredPx, believedPx, priorErrPx = 0.07, 0.14, 0.04
	stated := e.Scene.SoftnessPx
	measured := math.Sqrt(max(0, e.softness2.with(stated*stated, 1/(priorErrPx*priorErrPx))))
	// A lens sharper than stated is the less likely, and the more costly to be wrong about.
	gap := max(measured-stated, (stated-measured)/2)
	return stated + (measured-stated)*max(0, min(1, (gap-ignoredPx)/(believedPx-ignoredPx)))
}
