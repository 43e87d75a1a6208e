package scene

import (
	"image"
	"image/png"
	"io"

	"harrier/algo/srgb"
	"harrier/worlds/ground"
	"harrier/worlds/judge"
)

// A colour is linear red, green and blue.
type colour [3]float64

// hue returns the colour of those proportions that has a given luminance.
func hue(r, g, b, luminance float64) colour {
	scale := luminance / srgb.Luminance(r, g, b)
	return colour{scale * r, scale * g, scale * b}
}

// A material is a matt colour, which multiplies the swatch of a cover if it is Textured.
type material struct {
	Colour   colour
	Textured bool
	Cover    ground.Cover
}

var (
	darkCell  = material{Colour: hue(1, 1, 1, judge.DarkReflectance)}
	lightCell = material{Colour: hue(1, 1, 1, judge.LightReflectance)}
	concrete  = material{Colour: hue(1, 1, 1, 0.35)}
	wall      = material{Colour: hue(1, 0.9, 0.7, 0.45)}
	roof      = material{Colour: hue(1, 0.4, 0.3, 0.15)}
	bark      = material{Colour: hue(1, 0.6, 0.3, 0.05)}
	leaves    = material{Colour: colour{0.7, 1, 0.7}, Textured: true, Cover: ground.Wood}
)

var coverHues = map[ground.Cover]colour{
	ground.Meadow:   hue(0.7, 1, 0.35, 1),
	ground.Crop:     hue(0.8, 1, 0.3, 1),
	ground.Stubble:  hue(1, 0.85, 0.45, 1),
	ground.Ploughed: hue(1, 0.65, 0.4, 1),
	ground.Wood:     hue(0.55, 1, 0.35, 1),
	ground.Water:    hue(0.5, 0.85, 1, 1),
	ground.Road:     hue(1, 1, 1, 1),
}

func covered(c ground.Cover, shade float64) material {
	return material{Colour: hue(1, 1, 1, shade), Textured: true, Cover: c}
}

func (s *Scene) swatch(c ground.Cover) []float32 {
	if s.Photographs == nil {
		return c.Swatch()
	}
	const apartM = 100
	swatch := make([]float32, ground.SwatchSide*ground.SwatchSide)
	s.Photographs.Fill(swatch, ground.View{Width: ground.SwatchSide, Height: ground.SwatchSide, X: apartM * float64(c), StepX: ground.TexelM})
	return swatch
}

// writeTexture writes a cover's swatch as a PNG file.
func writeTexture(w io.Writer, c ground.Cover, swatch []float32) error {
	const steps = 4096
	var coded [steps + 1][3]uint8
	for i := range coded {
		for channel, share := range coverHues[c] {
			coded[i][channel] = uint8(255*srgb.Encode(min(1, share*float64(i)/steps)) + 0.5)
		}
	}
	texture := image.NewRGBA(image.Rect(0, 0, ground.SwatchSide, ground.SwatchSide))
	for i, reflectance := range swatch {
		copy(texture.Pix[4*i:], coded[int(min(1, reflectance)*steps)][:])
		texture.Pix[4*i+3] = 255
	}
	return (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(w, texture)
}
