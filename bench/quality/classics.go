package quality

import "image"

// tenengrad is the usual measure of focus: the mean squared Sobel gradient,
// here of green.
func tenengrad(p *image.RGBA) float64 {
	var sum int
	for y := 1; y < p.Rect.Dy()-1; y++ {
		for x := 1; x < p.Rect.Dx()-1; x++ {
			at := func(dx, dy int) int { return int(p.Pix[(y+dy)*p.Stride+4*(x+dx)+1]) }
			falling, rising := at(1, 1)-at(-1, -1), at(1, -1)-at(-1, 1)
			gx, gy := falling+rising+2*(at(1, 0)-at(-1, 0)), falling-rising+2*(at(0, 1)-at(0, -1))
			sum += gx*gx + gy*gy
		}
	}
	return float64(sum) / float64(p.Rect.Dx()*p.Rect.Dy())
}

// darkChannel is the usual measure of haze (He, Sun and Tang, 2009): the mean,
// over patches of 15×15 pixels, of the darkest colour in each.
func darkChannel(p *image.RGBA) float64 {
	const side = 15
	var sum, patches float64
	for top := 0; top+side <= p.Rect.Dy(); top += side {
		for left := 0; left+side <= p.Rect.Dx(); left += side {
			darkest := uint8(255)
			for y := range side {
				for _, code := range p.Pix[p.PixOffset(left, top+y):][:4*side] {
					darkest = min(darkest, code)
				}
			}
			sum, patches = sum+float64(darkest), patches+1
		}
	}
	return sum / patches
}
