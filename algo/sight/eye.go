package sight

import (
	"math"

	"harrier/algo/flight"
	"harrier/algo/number"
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
	// Usable says that the quality is good enough, even with the doubt of the haze.
	Usable bool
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
	// walled is the log of the contrast that was lost at a stroke and has not
	// come back. It may be mist on the lens, which no descent will thin.
	walled float64

	noise, clutter, softness2, shake2 average
	shutter                           shutter
}

// See takes the next picture. One that shows nothing has no quality and teaches
// nothing, unless the aircraft has been seen to fly onto featureless ground.
// One that makes no sense gets the zero Verdict, and the eye starts again.
func (e *Eye) See(p Picture) Verdict {
	v := e.see(p)
	// The averages and the filter would keep a NaN for the rest of the flight.
	if !number.Finite(v.Quality, v.ExtinctionPerM, v.Airlight, v.Noise, v.ExposureS, v.SoftnessPx, v.Clutter, v.ShakeRadps) {
		*e = Eye{Camera: e.Camera, Scene: e.Scene}
		return Verdict{}
	}
	return v
}

func (e *Eye) see(p Picture) Verdict {
	p.State.HeightM = max(p.State.HeightM, 1)
	if e.seeing = e.followHaze(p); !e.seeing {
		return e.verdict(p)
	}
	e.followCamera(p)
	v := e.verdict(p)
	model := Model{Camera: e.Camera, Scene: e.Scene, Conditions: v.Conditions}
	flown := flight.Setting{SpeedMps: p.State.SpeedMps(), AltitudeM: p.State.HeightM}
	foreseen := model.Quality(flown)
	v.Quality = foreseen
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
	// The haze is this much thicker than thought in about one case of six.
	const tolerableLoss, farthest = 0.6, 0.3
	model.ExtinctionPerM = Extinction(Level(v.ExtinctionPerM) + min(v.Haze.Doubt, farthest))
	v.Usable = v.Quality >= e.Scene.UsableQuality && foreseen-model.Quality(flown) < tolerableLoss
	return v
}

func (e *Eye) verdict(p Picture) Verdict {
	const (
		usualShakeRadps, leastShakeRadps = 0.025, 0.015
		usualClutter                     = 0.4
	)
	v := Verdict{Conditions: Conditions{
		Airlight:   e.Scene.Airlight,
		Noise:      e.noise.with(p.Reading.Noise, 1e-9),
		ExposureS:  p.ExposureS,
		SoftnessPx: e.softness(),
		Clutter:    e.haze.hindsight() * e.clutter.with(usualClutter/e.haze.hindsight(), 5),
		ShakeRadps: math.Sqrt(max(e.shake2.with(usualShakeRadps*usualShakeRadps, 15), leastShakeRadps*leastShakeRadps)),
	}}
	if p.ExposureS == 0 {
		v.ExposureS = e.shutter.exposureS()
	}
	switch {
	case e.haze.started:
		v.Haze = e.haze.haze(e.Scene.Airlight / e.Scene.GroundReflectance)
		v.Airlight *= v.Haze.Glare
		v.Haze.ExtinctionPerM = max(v.Haze.ExtinctionPerM, extinctionOf(e.walled, v.Airlight/e.Scene.GroundReflectance, p.State.HeightM))
	case !p.Reading.Blank:
		v.Haze = Haze{ExtinctionPerM: -math.Log(max(p.Reading.Transmission, 1e-3)) / p.State.HeightM, Doubt: 1}
	}
	v.ExtinctionPerM = v.Haze.ExtinctionPerM
	// The more of the ground's contrast is inferred, the more it is likely to be understated.
	const caution = 0.09
	washed := (&Model{Scene: e.Scene, Conditions: v.Conditions}).Washed(p.State.HeightM)
	v.Clutter = max(leastClutter, min(v.Clutter*math.Pow(washed, caution), mostClutter))
	return v
}
