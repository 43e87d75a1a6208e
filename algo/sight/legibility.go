// Package sight is the aircraft's own small model of what it can see: how
// likely a picture is to show the smallest wanted detail, which setting covers
// ground fastest while it does, and how thick the haze is, judged from one
// picture to the next.
package sight

import (
	"math"

	"harrier/algo/flight"
)

// Scene is what the model assumes until pictures show otherwise.
type Scene struct {
	DetailContrast    float64 `param:"detail_contrast" default:"0.2" range:"0.01,1" doc:"Difference in reflectance between the light and dark parts of the smallest detail."`
	GroundReflectance float64 `param:"ground_reflectance" default:"0.165" range:"0.02,0.9" doc:"Typical reflectance of the ground; about 0.8 for snow."`
	Airlight          float64 `param:"airlight" default:"0.6" range:"0.05,2" doc:"Brightness of thick haze, as a reflectance."`
	SoftnessPx        float64 `param:"softness_px" default:"0.7" range:"0.3,10" unit:"px" doc:"Standard deviation of the lens's blur."`
	TargetQuality     float64 `param:"target_quality" default:"0.972" range:"0.05,0.999" doc:"Quality that the planner aims for."`
	UsableQuality     float64 `param:"usable_quality" default:"0.88" range:"0.01,0.999" doc:"Quality from which a picture is kept."`
}

// Conditions are the parameters of the model that are fitted in flight.
type Conditions struct {
	// ExtinctionPerM is the haze: the transmission is exp(−extinction·height).
	ExtinctionPerM float64
	// Airlight is the brightness of thick haze, as a reflectance.
	Airlight float64
	// Noise is a pixel's standard deviation over the mean brightness.
	Noise float64
	// ExposureS is the exposure time, reported or inferred from the smear.
	ExposureS float64
	// SoftnessPx is the standard deviation of the optics' blur.
	SoftnessPx float64
	// Clutter is the ground's standard deviation over its mean, with no haze.
	Clutter float64
	// ShakeRadps is how the air shakes the camera of a hovering aircraft, on each axis.
	ShakeRadps float64
}

// Koschmieder is visibility times extinction, at the 5% contrast threshold of
// meteorological visibility.
const Koschmieder = 3

// shakePerMps is the shake that each m/s of speed adds, in rad/s.
const shakePerMps = 0.002

// veil is the haze's light over the ground's transmission: the reflectance
// that would have to be added to everything to wash the picture out as much.
func (c Conditions) veil(heightM float64) float64 {
	return c.Airlight * math.Expm1(min(30, c.ExtinctionPerM*heightM))
}

// Model predicts the quality of pictures.
type Model struct {
	Camera flight.Camera
	Scene  Scene
	Conditions
}

// Washed is the factor by which haze divides the ground's contrast from a height.
func (m *Model) Washed(heightM float64) float64 {
	return 1 + m.veil(heightM)/m.Scene.GroundReflectance
}

// Quality is the chance that a symbol can be read in a picture taken at a
// setting, over the shakes that the airframe may give. A symbol is four by
// four patches, each the size of the smallest detail, and light or dark.
func (m *Model) Quality(s flight.Setting) float64 {
	alongM := m.ExposureS * s.SpeedMps
	shakeM := m.ExposureS * s.AltitudeM * (m.ShakeRadps + shakePerMps*s.SpeedMps)
	view := m.from(s.AltitudeM)
	if shakeM < m.Camera.DetailM/8 {
		return view.readable(view.leak(math.Sqrt(alongM*alongM+shakeM*shakeM)), view.leak(shakeM))
	}
	// Three-point quadrature on each axis.
	shakeM *= shakeNode
	still, shaken := view.leak(0), view.leak(shakeM)
	across := func(alongM float64) float64 {
		along := view.leak(alongM)
		return (2*view.readable(along, still) + view.readable(along, shaken)) / 3
	}
	return (across(alongM-shakeM) + 4*across(alongM) + across(alongM+shakeM)) / 6
}

// ShakePx is the standard deviation, on each axis, of the smear that shake gives at a setting.
func (m *Model) ShakePx(s flight.Setting) float64 {
	return m.ExposureS * s.AltitudeM * (m.ShakeRadps + shakePerMps*s.SpeedMps) / m.Camera.ResolutionM(s.AltitudeM)
}

// QualityWithSmear is Quality for a picture whose smear is known.
func (m *Model) QualityWithSmear(heightM, smearPx float64) float64 {
	view := m.from(heightM)
	return view.readable(view.leak(smearPx*m.Camera.ResolutionM(heightM)), view.leak(0))
}

// A view is how a patch looks from one height, before any smear.
type view struct {
	detailM      float64
	blurVariance float64 // In patches squared.
	noise        float64 // Of one reading, over half the detail's contrast.
	clutter      float64
}

// The form of the model follows from blur and noise. These constants were
// fitted to rendered symbols, over 160 mixtures of haze, light, optics and
// ground; a test holds the model to such renderings.
const (
	// A reading averages this many pixels' noise, and more as the patch grows.
	leastPixelsRead, pixelsReadPerPixel = 1.197, 0.534
	// A smear adds variance like a box of its length, and more as it nears a whole patch.
	smearWeight, longSmearWeight = 0.84, 0.213
	shakeNode                    = 1.531
	// The hardest patches lose margin to their neighbours, above all along a smear.
	neighbourLoss, streakLoss = 0.374, 0.972
	// The ground round a symbol leaks in too. It is skewed: mostly a little dark, now and then very bright.
	clutterSkew, clutterSpread = 0.945, 1.025
	// So many patches are at risk in a sharp picture, and fewer in a soft one.
	patchesAtRisk, riskPower, softestAtRisk = 13.54, 0.593, 0.35
)

func (m *Model) from(heightM float64) view {
	pixels := m.Camera.DetailM / m.Camera.ResolutionM(max(heightM, 0.1))
	// A reading is the patch's middle half, interpolated between pixels.
	pixelsRead := math.Sqrt(leastPixelsRead*leastPixelsRead + pixelsReadPerPixel*pixelsReadPerPixel*pixels*pixels)
	return view{
		detailM:      m.Camera.DetailM,
		blurVariance: (m.SoftnessPx*m.SoftnessPx+1.0/6)/(pixels*pixels) + 1.0/48,
		noise:        m.Noise * (m.Scene.GroundReflectance + m.veil(heightM)) / (m.Scene.DetailContrast / 2) / pixelsRead,
		clutter:      m.Clutter * m.Scene.GroundReflectance / (m.Scene.DetailContrast / 2),
	}
}

// leak is the share of a reading that comes from the next patch along one axis.
func (v view) leak(smearM float64) float64 {
	smear := smearM / v.detailM
	return tail(0.5 / math.Sqrt(v.blurVariance+smear*smear*(smearWeight+longSmearWeight*smear*smear)/12))
}

// readable is the chance that no patch falls on the wrong side of the mean.
func (v view) readable(along, across float64) float64 {
	own, ground := (1-2*along)*(1-2*across), (along+across)*v.clutter
	margin := own - neighbourLoss*(1-own) - streakLoss*math.Abs(along-across) + clutterSkew*ground
	wrong := tail(margin / math.Sqrt(v.noise*v.noise+clutterSpread*clutterSpread*ground*ground+1e-9))
	return math.Exp(patchesAtRisk * math.Pow(max(own, softestAtRisk), riskPower) * math.Log1p(-min(wrong, 0.999)))
}

// tail is the chance that a standard normal exceeds z.
func tail(z float64) float64 {
	if z > 6 {
		return 0
	}
	return math.Erfc(z/math.Sqrt2) / 2
}
