package quality

import (
	"math"
	"slices"
)

// Tones are the logs of three ratios to a picture's mean, after a constant 1.
// Haze adds an even veil of light, and automatic exposure hides how much.
//
//   - The veil: the darkest colour in each zone (He, Sun and Tang's dark
//     channel, 2009), which haze lifts. Zones let it vary with distance.
//   - The range from the darkest to the brightest colour, which haze narrows.
//   - The excess of the 95th percentile. Where the range is far wider than
//     that, the ground is dark, and the same veil means less haze.
type Tones [4]float64

// HazeWeights turn Tones into the log odds of transmission. They are fitted
// to hazed aerial photographs by `harrier bench quality --ground DIR`, which
// prints them.
var HazeWeights = Tones{-1.2, -1.59, 1.73, -0.92}

// Transmission is the estimate under the given weights.
func (t Tones) Transmission(weights Tones) float64 {
	var odds float64
	for i := range t {
		odds += t[i] * weights[i]
	}
	return 1 / (1 + math.Exp(-odds))
}

// tones reorders s.bright.
func (s *spots) tones(mean float64) Tones {
	var veil, zones float64
	for _, darkest := range s.darkest {
		if darkest <= 1 {
			veil, zones = veil+float64(darkest), zones+1
		}
	}
	// Only the top of the order matters, and nothing below the mean is there.
	n := len(s.bright)
	top := slices.DeleteFunc(s.bright, func(v float32) bool { return float64(v) < mean })
	slices.Sort(top)
	above := func(share float64) float64 {
		if i := len(top) - 1 - int(share*float64(n)); i >= 0 {
			return float64(top[i]) / mean
		}
		return 1
	}
	span := above(0.001) - float64(slices.Min(s.darkest[:]))/mean
	const least = 0.005 // keeps the logs finite
	return Tones{1, math.Log(veil/zones/mean + 4*least), math.Log(span + least), math.Log(above(0.05) - 1 + span/20 + least)}
}
