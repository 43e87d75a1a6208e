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
//   - The contrast. Where the range is far wider than that, the ground is dark
//     beside the few bright things on it, and the same veil means less haze.
type Tones [4]float64

// HazeWeights turn Tones into the log odds of transmission. They are fitted
// to hazed aerial photographs by `harrier bench quality --ground DIR`, which
// prints them.
var HazeWeights = Tones{-1.56, -1.48, 1.57, -0.72}

// Transmission is the estimate under the given weights.
func (t Tones) Transmission(weights Tones) float64 {
	var odds float64
	for i := range t {
		odds += t[i] * weights[i]
	}
	return 1 / (1 + math.Exp(-odds))
}

// tones spoils s.bright.
func (s *spots) tones(mean, contrast float64) Tones {
	var veil, zones float64
	for _, darkest := range s.darkest {
		if darkest <= 1 {
			veil, zones = veil+float64(darkest), zones+1
		}
	}
	// The very brightest spots may be glints.
	for range len(s.bright) / 1000 {
		s.bright[slices.Index(s.bright, slices.Max(s.bright))] = 0
	}
	span := float64(slices.Max(s.bright)-slices.Min(s.darkest[:])) / mean
	const least = 0.005 // keeps the logs finite
	return Tones{1, math.Log(veil/zones/mean + 4*least), math.Log(span + least), math.Log(contrast + least)}
}
