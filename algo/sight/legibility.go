// Package sight is the aircraft's own small model of what it can see: how
// likely a picture is to show the smallest wanted detail, which setting covers
// ground fastest while it does, and how thick the haze is, judged from one
// picture to the next.
package sight

import (
	"math"

	"harrier/algo/flight"
)

// Scene is what the model assumes about things that pictures do not reveal.
type Scene struct {
	DetailContrast    float64 `param:"detail_contrast" default:"0.2" range:"0.01,1" doc:"Difference in reflectance between the light and dark parts of the smallest detail."`
	GroundReflectance float64 `param:"ground_reflectance" default:"0.18" range:"0.02,0.9" doc:"Typical reflectance of the ground; about 0.8 for snow."`
	Airlight          float64 `param:"airlight" default:"0.6" range:"0.05,2" doc:"Brightness of thick haze, as a reflectance."`
	WindMps           float64 `param:"wind_mps" default:"3" range:"0,30" unit:"m/s" doc:"Wind that is assumed to shake the camera."`
}

// Conditions are the parameters of the model that are fitted in flight.
type Conditions struct {
	// ExtinctionPerM is the haze: the transmission is exp(−extinction·height).
	ExtinctionPerM float64
	// Noise is a pixel's standard deviation over the mean brightness.
	Noise float64
	// ExposureS is the exposure time, reported or inferred from the smear.
	ExposureS float64
	// SoftnessPx is the standard deviation of the optics' blur.
	SoftnessPx float64
}

// Koschmieder's law, with the 5% contrast threshold of meteorological visibility.
const koschmieder = 3

// VisibilityM is the meteorological visibility.
func (c Conditions) VisibilityM() float64 { return koschmieder / c.ExtinctionPerM }

// Model predicts the quality of pictures.
type Model struct {
	Camera flight.Camera
	Scene  Scene
	Conditions
}

// A symbol is read when all of its patches, each the size of the smallest
// detail and light or dark at random, are told apart.
const patchesInSymbol = 16

// Quality is the chance that a symbol can be read in a picture taken at a
// setting, over the shakes that the airframe may give.
func (m *Model) Quality(s flight.Setting) float64 {
	shakeMps := s.AltitudeM * (0.01*m.Scene.WindMps + 0.002*s.SpeedMps)
	alongM, shakeM := m.ExposureS*s.SpeedMps, m.ExposureS*shakeMps
	view := m.from(s.AltitudeM)
	if shakeM < m.Camera.DetailM/8 {
		return view.readable(math.Hypot(alongM, shakeM), shakeM)
	}
	// Three-point Gauss-Hermite quadrature on each axis.
	shakeM *= math.Sqrt(3)
	across := func(alongM float64) float64 { return (2*view.readable(alongM, 0) + view.readable(alongM, shakeM)) / 3 }
	return (across(alongM-shakeM) + 4*across(alongM) + across(alongM+shakeM)) / 6
}

// QualityWithSmear is Quality for a picture whose smear is known.
func (m *Model) QualityWithSmear(heightM, smearPx float64) float64 {
	return m.from(heightM).readable(smearPx*m.Camera.ResolutionM(heightM), 0)
}

// A view is how a patch looks from one height, before any smear.
type view struct {
	detailM      float64
	blurVariance float64 // In patches squared.
	signal       float64 // Half the contrast, over the noise of one reading.
}

func (m *Model) from(heightM float64) view {
	pixels := m.Camera.DetailM / m.Camera.ResolutionM(max(heightM, 0.1))
	// Brightness is in reflectances, as if undimmed: haze only adds a veil.
	veil := m.Scene.Airlight * math.Expm1(min(30, m.ExtinctionPerM*heightM))
	mean := m.Scene.GroundReflectance + veil
	// A reading is the patch's middle half, interpolated between pixels.
	pixelsRead := math.Hypot(1.55, 0.53*pixels)
	return view{
		detailM:      m.Camera.DetailM,
		blurVariance: (m.SoftnessPx*m.SoftnessPx+1.0/12+1.0/6)/(pixels*pixels) + 1.0/48,
		signal:       m.Scene.DetailContrast / 2 / mean / max(m.Noise, 1e-4) * pixelsRead,
	}
}

// readable adds up the ways in which a patch can be misread: blur lets in its
// eight neighbours, each light or dark, and noise does the rest.
func (v view) readable(alongM, acrossM float64) float64 {
	leak := func(smearM float64) float64 {
		smear := smearM / v.detailM
		return tail(0.5 / math.Sqrt(v.blurVariance+smear*smear/12))
	}
	x, y := leak(acrossM), leak(alongM)
	own, beside, ahead := (1-2*x)*(1-2*y), x*(1-2*y), y*(1-2*x)
	spread := math.Hypot(1/v.signal, cornerSpread*x*y)
	var wrong float64
	for i, chanceBeside := range [...]float64{0.25, 0.5, 0.25} {
		for j, chanceAhead := range [...]float64{0.25, 0.5, 0.25} {
			margin := own + neighbourShare*2*(float64(i-1)*beside+float64(j-1)*ahead)
			wrong += chanceBeside * chanceAhead * tail(margin/spread)
		}
	}
	return math.Pow(1-wrong, patchesInSymbol)
}

var (
	neighbourShare = 0.85
	cornerSpread   = 2.0
)

// tail is the chance that a standard normal exceeds z.
func tail(z float64) float64 {
	if z > 6 {
		return 0
	}
	return math.Erfc(z/math.Sqrt2) / 2
}
