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
	// BlurRad is its direction, reckoned as Hints.TravelRad is.
	BlurRad float64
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
	floor    noiseFloor
	spectrum spectrum
	fitter   fitter
	tones    Tones
}

const (
	// A picture is blank when its brightness is beyond black or white, or its
	// noise beyond garbage.
	black, white, garbage = 0.002, 0.97, 0.6
	// maxTiles is the most tiles that are taken into the spectrum.
	maxTiles = 40
)

// Measure implements the plugin.
func (s *Spectral) Measure(f *Frame, hints Hints) Reading {
	r := Reading{BlurPx: unknown, SoftnessPx: unknown, Blank: true}
	if s.spots.take(f, hints.WindowPx); len(s.spots.tiles) == 0 {
		return r
	}
	mean, variance, betweenRegions := s.spots.moments()
	r.Brightness = mean
	if mean < black || mean > white || variance < 1e-10 {
		return r
	}
	noise2 := s.fitSpectrum(f, hints) * mean
	r.Noise = math.Sqrt(noise2) / mean
	const spotPixels = spotPx * spotPx
	r.Contrast = math.Sqrt(max(0, variance-noise2/spotPixels)) / mean

	m := &s.fitter.here.model
	even := m[logGround] < m[logNoise]-2 && s.spectrum.strongest() < 5*noise2 &&
		betweenRegions < 3*noise2/(spotPixels*spotsAcross*spotsAcross)
	if even || r.Noise > garbage {
		return r
	}
	r.Blank = false
	r.BlurPx, r.BlurRad = s.smear(), m.smearRad()
	r.SoftnessPx = root(m[softness2], s.fitter.variance(model{softness2: 1}))
	s.tones = s.spots.tones(mean, r.Contrast)
	r.Transmission = s.tones.Transmission(HazeWeights)
	r.Quality = overall(r, m[softness2])
	return r
}

// Tones are those of the last picture that was not blank.
func (s *Spectral) Tones() Tones { return s.tones }

// fitSpectrum fits the model, and returns the noise's variance over the
// brightness: shot noise makes that the same all over a picture.
func (s *Spectral) fitSpectrum(f *Frame, hints Hints) float64 {
	tiles, quiet := s.spots.tiles, math.Inf(1)
	if len(tiles) > maxTiles {
		// Fine texture would pass for noise in the most detailed tiles.
		quiet = s.floor.find(f, tiles)
		tiles = tiles[:maxTiles]
	}
	s.spectrum.take(f, tiles)
	light := max(s.spectrum.mean, black)
	// JPEG strips plain tiles of noise, but only of so much.
	const strippable = 0.1
	s.fitter.fit(&s.spectrum, hints, max(2*quiet, strippable*strippable*light)*light)
	most := min(s.spectrum.outer()/light, 1.3*quiet)
	if s.fitter.narrow {
		// What was stripped from the finest grain is still there at the scale of a detail.
		most *= 3
	}
	return min(math.Exp(s.fitter.here.model[logNoise])/light, most)
}

func (s *Spectral) smear() Estimate {
	m := &s.fitter.here.model
	length2 := m.smear2()
	sin, cos := math.Sincos(2 * m.smearRad())
	along := s.fitter.variance(model{smearCos: cos, smearSin: sin})
	across := s.fitter.variance(model{smearCos: -sin, smearSin: cos})
	// Error in any direction lengthens a vector, so take that share off.
	// Real ground strays from the model in many cells alike, which the fit
	// takes for evidence: its errors are nearly twice what it believes. No number
	// of tiles tells a smear of a pixel, or of two after JPEG, from
	// the ground's own grain.
	grain2 := 1.0
	if s.fitter.narrow {
		grain2 = 4
	}
	return root(math.Sqrt(max(0, length2*length2-across)), 3*along+grain2*grain2)
}

// root is the estimate of a length from that of its square.
func root(square, variance float64) Estimate {
	square, sd := max(square, 0), math.Sqrt(variance)
	return Estimate{Value: min(math.Sqrt(square), maxSmearPx), Err: min(math.Sqrt(square+sd)-math.Sqrt(square), maxSmearPx)}
}

// overall squashes the signal-to-noise ratio of a small detail into 0 to 1.
// It leaves out the ground's own contrast: plain ground is not a poor picture.
// softness2 is below zero for a picture that is sharper than usual.
func overall(r Reading, softness2 float64) float64 {
	const (
		// The variance of the detail, a Gaussian spot three pixels wide.
		detail2 = 1.6
		// Below this, less noise no longer makes a detail easier to read.
		enough = 0.08
		// The ratio at which the quality is a half.
		half = 3
	)
	across := detail2 + max(softness2, -detail2/2)
	along := across + r.BlurPx.Value*r.BlurPx.Value/12
	ratio := r.Transmission * detail2 / math.Sqrt(across*along) / math.Hypot(r.Noise, enough)
	return ratio / (ratio + half)
}
