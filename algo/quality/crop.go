package quality

import (
	"image"

	"harrier/algo/srgb"
)

// Middle copies the middle of the picture, at most of that size, in grey.
func (f *Frame) Middle(width, height int) *image.Gray {
	width, height = min(width, f.width), min(height, f.height)
	crop := image.NewGray(image.Rect(0, 0, width, height))
	line := make([]float32, width)
	for y := range height {
		f.row((f.width-width)/2, (f.height-height)/2+y, line)
		for x, light := range line {
			crop.Pix[y*crop.Stride+x] = srgb.Encode8(light)
		}
	}
	return crop
}
