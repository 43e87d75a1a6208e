package quality

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"math/rand/v2"

	"harrier/algo/srgb"
	"harrier/formats/picture"
	"harrier/worlds/camera"
	"harrier/worlds/scenario"
)

// weather is what is done to a photograph.
type weather struct {
	smearPx, smearRad, transmission, gain, opticsSigmaPx float64
	levelled                                             bool
}

// drawWeather gives half of the pictures the simulator's optics, on top of the
// photograph's own, and the rest none to speak of.
func drawWeather(rng *rand.Rand) weather {
	return weather{
		smearPx:       8 * rng.Float64(),
		smearRad:      math.Pi * rng.Float64(),
		transmission:  0.2 + 0.8*rng.Float64(),
		gain:          math.Pow(8, rng.Float64()),
		opticsSigmaPx: []float64{0.45, scenario.StandardCamera.OpticsSigmaPx}[rng.IntN(2)],
	}
}

// scene is the reflectance of some ground in red, green and blue.
type scene struct {
	bounds image.Rectangle
	planes [3][]float32
}

// readScene takes a photograph's linear light as reflectance.
func readScene(file string) (scene, error) {
	photograph, err := picture.Read(file)
	if err != nil {
		return scene{}, err
	}
	const leastPx = 96
	size := photograph.Bounds().Size()
	if min(size.X, size.Y) < leastPx {
		return scene{}, fmt.Errorf("%s: a photograph needs at least %d pixels a side", file, leastPx)
	}
	rgba := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(rgba, rgba.Rect, photograph, photograph.Bounds().Min, draw.Src)
	s := scene{bounds: rgba.Rect}
	for c := range s.planes {
		s.planes[c] = make([]float32, size.X*size.Y)
		for i := range s.planes[c] {
			s.planes[c][i] = srgb.Linear8[rgba.Pix[4*i+c]]
		}
	}
	return s, nil
}

// photograph takes the scene with the simulator's camera, a colour at a time.
func (s scene) photograph(w weather, rng *rand.Rand) *image.RGBA {
	sin, cos := math.Sincos(w.smearRad)
	shot := camera.Shot{
		Model: camera.Model{Camera: scenario.StandardCamera},
		Gain:  w.gain, Transmission: w.transmission, SmearX: w.smearPx * cos, SmearY: w.smearPx * sin,
	}
	shot.OpticsSigmaPx = w.opticsSigmaPx
	for _, plane := range s.planes {
		shot.MeanReflectance += camera.Mean(plane) / 3
	}
	if w.levelled {
		// Under automatic exposure, only the ratio of haze to ground matters.
		const usualReflectance = 0.18
		shot.Airlight *= shot.MeanReflectance / usualReflectance
	}
	var room camera.Darkroom
	room.Load(&shot)
	// The margin leaves room for the longest smear.
	window := s.bounds.Inset(8)
	colour := image.NewGray(image.Rectangle{Max: window.Size()})
	taken := image.NewRGBA(colour.Rect)
	for c, plane := range s.planes {
		negative, bounds := room.Negative(window)
		for y := range bounds.Dy() {
			copy(negative[y*bounds.Dx():][:bounds.Dx()], plane[(bounds.Min.Y+y)*s.bounds.Dx()+bounds.Min.X:])
		}
		room.Develop(colour, rng)
		for i, code := range colour.Pix {
			taken.Pix[4*i+c], taken.Pix[4*i+3] = code, 255
		}
	}
	return taken
}
