package ground

import "math/rand/v2"

// Cover is one of the countryside's kinds of surface.
type Cover int

// The covers that have a swatch.
const (
	Meadow   Cover = meadow
	Crop     Cover = cropSlanted
	Stubble  Cover = stubble
	Ploughed Cover = ploughed
	Wood     Cover = wood
	Water    Cover = water
	Road     Cover = road
)

// SwatchSide is the side of a swatch, in texels of TexelM.
const SwatchSide = 2 * grainSide

// Swatch returns the reflectance of a square of the cover that repeats without
// a seam, row by row, for a renderer that lays its own parcels.
func (c Cover) Swatch() []float32 {
	const mottleSide = 32
	k, rng := covers[c], rand.New(rand.NewPCG(1, uint64(c)))
	grain, mottle := k.grainRaster(rng), fractal(mottleSide, 4, 0.9, rng)
	swatch := make([]float32, SwatchSide*SwatchSide)
	for i := range swatch {
		x, y := fixed(float64(i%SwatchSide)), fixed(float64(i/SwatchSide))
		patch := mottle.at(x*mottleSide/SwatchSide, y*mottleSide/SwatchSide)
		swatch[i] = float32(k.darkest+k.lightest) / 2 * max(0.1, 1+float32(k.mottle)*patch) * grain.at(x, y)
	}
	return swatch
}
