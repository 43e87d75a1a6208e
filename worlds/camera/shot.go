// Package camera is the one model of weather and camera that both simulators
// share. It turns the reflectance of the ground into the pixels that an
// aircraft would record: haze, exposure, smear, optics and noise.
package camera

import (
	"image"
	"math"
	"math/rand/v2"

	"harrier/algo/flight"
	"harrier/worlds/ground"
	"harrier/worlds/scenario"
)

const (
	luxSeconds    = 20   // Exposure at gain 1, times the light.
	heldExposureS = 1e-3 // Gain rises to hold this exposure,
	maxGain       = 8    // up to this, and then the exposure lengthens.
	midGrey       = 0.18 // Automatic exposure brings the mean here.
)

// Model is a camera as it truly is.
type Model struct {
	Geometry flight.Camera
	scenario.Camera
	// Slowdown lengthens every exposure, so that a camera with pixels that many
	// times coarser has the same smear in pixels. Zero is as 1.
	Slowdown float64
}

// Shot is everything about one photograph but its pixels.
type Shot struct {
	Model
	State           flight.State
	ExposureS, Gain float64
	Transmission    float64
	// SmearX and SmearY are in pixels, rightwards and downwards.
	SmearX, SmearY float64
	// MeanReflectance is that of the whole frame, which automatic exposure
	// meters. Whoever renders the ground sets it before Develop.
	MeanReflectance float64
}

// Expose is what automatic exposure chooses in that light.
func (m Model) Expose(lightLux float64) (exposureS, gain float64) {
	gain = max(1, min(maxGain, luxSeconds/lightLux/heldExposureS))
	return max(1, m.Slowdown) * luxSeconds / lightLux / gain, gain
}

// Shoot exposes a photograph, drawing the airframe's shake from rng.
func (m Model) Shoot(state flight.State, w scenario.Weather, rng *rand.Rand) Shot {
	s := Shot{Model: m, State: state, Transmission: math.Exp(-3 * state.HeightM / w.VisibilityM)}
	s.ExposureS, s.Gain = m.Expose(w.LightLux)
	shakeMps := state.HeightM * (0.01*w.WindMps + 0.002*state.SpeedMps())
	right, back := s.toPicture(state.Velocity.X, state.Velocity.Y)
	s.SmearX = s.ExposureS * (right + shakeMps*rng.NormFloat64()/s.resolutionM())
	s.SmearY = s.ExposureS * (back + shakeMps*rng.NormFloat64()/s.resolutionM())
	return s
}

// Mispoint moves and turns the view as a gimbal's error does. The angles are
// small, so the change of perspective is left out.
func (s *Shot) Mispoint(rng *rand.Rand) {
	rad := s.PointingDeg * math.Pi / 180
	s.State.Position.X += s.State.HeightM * rad * rng.NormFloat64()
	s.State.Position.Y += s.State.HeightM * rad * rng.NormFloat64()
	s.State.Yaw += rad * rng.NormFloat64()
}

func (s *Shot) resolutionM() float64 { return s.Geometry.ResolutionM(s.State.HeightM) }

// toPicture turns a vector on the ground into pixels rightwards and downwards.
func (s *Shot) toPicture(eastM, northM float64) (right, down float64) {
	sin, cos := math.Sincos(s.State.Yaw)
	r := s.resolutionM()
	return (eastM*sin - northM*cos) / r, -(eastM*cos + northM*sin) / r
}

// Frame is the bounds of the whole picture.
func (s *Shot) Frame() image.Rectangle {
	return image.Rect(0, 0, s.Geometry.WidthPx, s.Geometry.HeightPx)
}

// Project returns where a point of the ground lies in the picture, whose first
// pixel spans 0 to 1.
func (s *Shot) Project(xM, yM float64) (u, v float64) {
	u, v = s.toPicture(xM-s.State.Position.X, yM-s.State.Position.Y)
	return u + float64(s.Geometry.WidthPx)/2, v + float64(s.Geometry.HeightPx)/2
}

// View lays a window of the picture on the ground, in pixels binned that many to a side.
func (s *Shot) View(window image.Rectangle, binning float64) ground.View {
	sin, cos := math.Sincos(s.State.Yaw)
	r := s.resolutionM()
	right := (float64(window.Min.X) + binning/2 - float64(s.Geometry.WidthPx)/2) * r
	ahead := (float64(s.Geometry.HeightPx)/2 - float64(window.Min.Y) - binning/2) * r
	return ground.View{
		Width:  int(math.Round(float64(window.Dx()) / binning)),
		Height: int(math.Round(float64(window.Dy()) / binning)),
		X:      s.State.Position.X + right*sin + ahead*cos,
		Y:      s.State.Position.Y - right*cos + ahead*sin,
		StepX:  binning * r * sin,
		StepY:  -binning * r * cos,
	}
}

// Meter sets MeanReflectance from a coarse look at the ground in the frame.
func (s *Shot) Meter(g ground.Ground, columns int) {
	view := s.View(s.Frame(), float64(s.Geometry.WidthPx)/float64(columns))
	cells := make([]float32, view.Width*view.Height)
	g.Fill(cells, view)
	s.MeanReflectance = Mean(cells)
}

// Mean is the mean of some reflectances.
func Mean(reflectance []float32) float64 {
	var sum float64
	for _, value := range reflectance {
		sum += float64(value)
	}
	return sum / float64(len(reflectance))
}
