package aircraft

import (
	"math"

	"harrier/algo/flight"
	"harrier/algo/pilot"
	"harrier/algo/sight"
	"harrier/msgs"
)

// SightParams are Params with the scene, for the nodes that model pictures.
type SightParams struct {
	Params
	Scene sight.Scene `param:"scene"`
}

// PilotConfig is the pilot's view of these parameters.
func (p *SightParams) PilotConfig() pilot.Config {
	return pilot.Config{Camera: p.Camera, Limits: p.Limits, Scene: p.Scene}
}

// clearestM stands for the visibility of air in which no haze can be measured.
const clearestM = 50_000

// SetConditions writes a verdict's conditions into a message. Observation reads them back.
func SetConditions(m *msgs.CameraQuality, v sight.Verdict, heightM float64) {
	m.Transmission = float32(math.Exp(-v.ExtinctionPerM * heightM))
	m.VisibilityM = float32(min(sight.Koschmieder/v.ExtinctionPerM, clearestM))
	m.VisibilityDoubt, m.VisibilityTrend = float32(v.Haze.Doubt), float32(-v.Haze.TrendPerS)
	m.Noise, m.Airlight, m.ExposureS = float32(v.Noise), float32(v.Airlight), float32(v.ExposureS)
	m.SoftnessPx, m.Clutter, m.ShakeRadps = float32(v.SoftnessPx), float32(v.Clutter), float32(v.ShakeRadps)
}

// Observation joins the verdict on a picture to the state at which it was
// taken. It reports false for numbers that no picture could have.
func Observation(s flight.State, m *msgs.CameraQuality) (pilot.Observation, bool) {
	o := pilot.Observation{State: s, Usable: m.Usable, Blank: m.Blank, Sighted: m.VisibilityM > 0 && m.SoftnessPx > 0}
	o.Quality = float64(m.Quality)
	if !o.Sighted {
		return o, within(m.Quality, 0, 1)
	}
	o.Conditions = sight.Conditions{
		ExtinctionPerM: sight.Koschmieder / float64(m.VisibilityM), Airlight: float64(m.Airlight),
		Noise: float64(m.Noise), ExposureS: float64(m.ExposureS), SoftnessPx: float64(m.SoftnessPx),
		Clutter: float64(m.Clutter), ShakeRadps: float64(m.ShakeRadps),
	}
	o.Haze = sight.Haze{ExtinctionPerM: o.ExtinctionPerM, Doubt: float64(m.VisibilityDoubt), TrendPerS: -float64(m.VisibilityTrend)}
	return o, within(m.Quality, 0, 1) && within(m.VisibilityM, 1, 1e9) && within(m.VisibilityDoubt, 0, 100) &&
		within(m.VisibilityTrend, -100, 100) && within(m.Airlight, 0, 10) && within(m.Noise, 0, 10) && within(m.ExposureS, 0, 10) &&
		within(m.SoftnessPx, 0, 100) && within(m.Clutter, 0, 10) && within(m.ShakeRadps, 0, 10)
}

// ValueOf is the pilot's view of the value node's message, or none if that is not sound.
func ValueOf(m *msgs.Value) pilot.Value {
	v := pilot.Value{Reward: float64(m.Reward), Forecast: float64(m.Value * (1 - m.Gamma))}
	for _, probability := range m.Context {
		v.Certainty = max(v.Certainty, float64(probability))
	}
	if v.Known = within(v.Reward, 0, 1) && within(v.Forecast, -1, 2) && within(v.Certainty, 0, 1.001); !v.Known {
		return pilot.Value{}
	}
	return v
}

// within is false for NaN.
func within[F float32 | float64](x, low, high F) bool { return x >= low && x <= high }
