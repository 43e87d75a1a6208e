package quality

import (
	"math"
	"slices"
)

// noiseFloor bounds the noise from above by the plainest patches of a picture:
// texture comes and goes, and noise is everywhere.
type noiseFloor struct{ patches []float32 }

// find returns the bound on the noise's variance over the brightness.
func (n *noiseFloor) find(f *Frame, tiles []tile) float64 {
	n.patches = n.patches[:0]
	for _, t := range tiles {
		// Clipping takes the noise away.
		if variance, light := patch(f, t.x+tilePx/2, t.y+tilePx/2); light > black && light < 0.8 && variance > 0 {
			n.patches = append(n.patches, variance/light)
		}
	}
	if len(n.patches) < len(tiles)/4 {
		return math.Inf(1)
	}
	slices.Sort(n.patches)
	// A fifth of the patches of pure noise fall below this share of its
	// variance: χ² with 16 degrees of freedom.
	const fifth = 11.15 / 16
	return float64(n.patches[len(n.patches)/5]) / fifth
}

// patch returns the variance of 16 diagonal Haar details from (x, y), and
// their mean light. A Bayer mosaic is read in one colour.
func patch(f *Frame, x, y int) (variance, light float32) {
	cell := f.cellPx()
	var upper, lower [16]float32
	for row := 0; row < 8*cell; row += 2 * cell {
		f.row(x, y+row, upper[:8*cell])
		f.row(x, y+row+cell, lower[:8*cell])
		for i := 0; i < 8*cell; i += 2 * cell {
			diagonal := (upper[i] - upper[i+cell] - lower[i] + lower[i+cell]) / 2
			variance += diagonal * diagonal / 16
			light += (upper[i] + upper[i+cell] + lower[i] + lower[i+cell]) / 64
		}
	}
	return variance, light
}
