// Package quality measures what one picture shows: its smear, softness, noise
// and haze. It reads a bounded sample of the pixels, so a 20-megapixel frame
// costs little more than a small one.
package quality

import (
	"math"

	"harrier/algo/plugin"
)

// Measure is the "quality measure" kind of plugin. One value serves one
// goroutine, so it may keep its working space between calls.
type Measure interface {
	Measure(f *Frame, hints Hints) Reading
}

// Measures holds the quality measures by name.
var Measures = plugin.NewRegistry[func() Measure]("quality measure")

// DefaultMeasure is the name of Spectral.
const DefaultMeasure = "spectral"

func init() { Measures.Register(DefaultMeasure, func() Measure { return new(Spectral) }) }

// Hints is what the aircraft knows beside the pixels. The zero value is
// nothing.
type Hints struct {
	// SmearPx is the smear expected from exposure and speed, and TravelRad its
	// direction, from the picture's x axis (right) towards its y axis (down).
	// They say where the search starts, and do not pull the result.
	SmearPx, TravelRad float64
	// WindowPx, if not zero, says that the picture is a mosaic of unrelated
	// squares of this side, which is at least 48 and even.
	WindowPx int
}

// Reading is what one picture shows. Light is linear throughout.
type Reading struct {
	// Quality is 0 to 1, and rises with the signal-to-noise ratio of a detail
	// three pixels wide after haze, softness and smear.
	Quality float64
	// BlurPx is the length of the smear.
	BlurPx Estimate
	// SoftnessPx is the σ of the Gaussian blur that is alike in all directions.
	SoftnessPx Estimate
	// Transmission is the share of the ground's light that the haze lets by.
	// One grey picture cannot tell haze from ground with nothing dark on it.
	Transmission float64
	// Noise is a pixel's standard deviation, as a share of Brightness.
	Noise float64
	// Contrast is the picture's standard deviation, less noise, as a share of
	// Brightness.
	Contrast float64
	// Brightness is the mean luminance, 0 to 1.
	Brightness float64
	// Blank is set, and Quality is 0, when the picture shows no ground at all:
	// it is black, white, even, nothing but noise, or under MinSidePx.
	Blank bool
}

// Estimate is a figure and its standard error, which is large over plain
// ground. Average over frames with weights 1/Err².
type Estimate struct{ Value, Err float64 }

// unknown is the estimate from a picture that shows nothing.
var unknown = Estimate{Err: maxSmearPx}

// MinSidePx is the least width and height that can be measured.
const MinSidePx = tilePx

// Spectral fits a model of ground, optics, smear and noise to the power
// spectrum of the picture's most detailed tiles, and takes the haze from its
// darkest tones. The zero value is ready, and allocates only while its first
// pictures grow its working space.
type Spectral struct {
	spots    spots
	spectrum spectrum
	fitter   fitter
}

// Measure implements the plugin.
func (s *Spectral) Measure(f *Frame, hints Hints) Reading {
	r := Reading{BlurPx: unknown, SoftnessPx: unknown, Blank: true}
	if s.spots.take(f, hints.WindowPx); len(s.spots.regions) == 0 {
		return r
	}
	mean, variance := meanAndVariance(s.spots.light)
	r.Brightness = mean
	const black, white = 0.002, 0.97
	if mean < black || mean > white || variance < 1e-10 {
		return r
	}
	s.spectrum.take(f, s.spots.regions[:min(len(s.spots.regions), int(T["tiles"]))])
	s.fitter.fit(&s.spectrum, f.layout.family == bayer, hints)
	m := &s.fitter.here.model

	// Shot noise has a variance in proportion to the light, and the tiles may
	// be brighter or darker than the picture.
	noise2 := math.Exp(m[logNoise]-m[noiseFall]/6) * mean / max(s.spectrum.mean, black)
	r.Noise = math.Sqrt(noise2) / mean
	r.Contrast = math.Sqrt(max(0, variance-noise2/(spotPx*spotPx))) / mean
	const garbage = 0.6
	if r.Noise > garbage || s.even(m) {
		return r
	}
	r.Blank = false
	r.BlurPx = s.smear()
	r.SoftnessPx = root(m[softness2], s.fitter.variance(model{softness2: 1}))
	r.Transmission = transmission(&s.spots, mean)
	r.Quality = overall(r)
	return r
}

// even is whether the picture has no more in it than its noise explains.
func (s *Spectral) even(m *model) bool {
	_, between := meanAndVariance(s.spots.regionLight)
	noise2 := math.Exp(m[logNoise])
	const regionPixels = spotPx * spotPx * spotsAcross * spotsAcross
	return m[logGround] < m[logNoise]-3 && between < 3*noise2/regionPixels
}

func (s *Spectral) smear() Estimate {
	m := &s.fitter.here.model
	length2 := m.smear2()
	sin, cos := math.Sincos(math.Atan2(m[smearSin], m[smearCos]))
	along := s.fitter.variance(model{smearCos: cos, smearSin: sin})
	across := s.fitter.variance(model{smearCos: -sin, smearSin: cos})
	// Error in any direction lengthens a vector, so take that share off.
	return root(math.Sqrt(max(0, length2*length2-across)), along)
}

// root is the estimate of a length from that of its square.
func root(square, variance float64) Estimate {
	square, sd := max(square, 0), math.Sqrt(variance)
	return Estimate{Value: min(math.Sqrt(square), maxSmearPx), Err: min(math.Sqrt(square+sd)-math.Sqrt(square), maxSmearPx)}
}

// overall squashes the signal-to-noise ratio of a small detail into 0 to 1.
// It leaves out the ground's own contrast: plain ground is not a poor picture.
func overall(r Reading) float64 {
	const (
		detailPx = 3
		// Below this, less noise no longer makes a detail easier to read.
		noiseFloor = 0.04
		// The ratio at which the quality is a half.
		half = 4
	)
	// What is left of a square detail's contrast after a Gaussian blur.
	left := func(variance float64) float64 { return math.Erf(detailPx / math.Sqrt(8*variance+1e-9)) }
	soft2 := r.SoftnessPx.Value * r.SoftnessPx.Value
	ratio := r.Transmission * left(soft2) * left(soft2+r.BlurPx.Value*r.BlurPx.Value/12) / math.Hypot(r.Noise, noiseFloor)
	return ratio / (ratio + half)
}
