package quality

import (
	"math"
	"math/cmplx"
)

// tilePx is the side of the square tiles whose spectrum is taken: three times
// the longest smear that is measured.
const tilePx = 48

// plane is a tile of complex numbers. Two real tiles share one.
type plane [tilePx][tilePx]complex128

var twiddle = func() (w [tilePx]complex128) {
	for k := range w {
		w[k] = cmplx.Rect(1, -2*math.Pi*float64(k)/tilePx)
	}
	return w
}()

// transform replaces p by its discrete Fourier transform, transposed and in
// the order that frequency gives. It is here because gonum's general
// transform, line by line, would take most of the time allowed for a picture.
func (p *plane) transform() {
	p.transformColumns()
	for i := range p {
		for j := range i {
			p[i][j], p[j][i] = p[j][i], p[i][j]
		}
	}
	p.transformColumns()
}

// frequency is the frequency, in cycles a pixel, left at index i.
func frequency(i int) float64 {
	k := i/16 + 3*(i/4%4) + 12*(i%4)
	if k > tilePx/2 {
		k -= tilePx
	}
	return float64(k) / tilePx
}

// transformColumns decimates in frequency by 3, 4 and 4.
func (p *plane) transformColumns() {
	const sin60 = 0.8660254037844386
	for k := range 16 {
		a, b, c := &p[k], &p[k+16], &p[k+32]
		w1, w2 := twiddle[k], twiddle[2*k]
		for i := range a {
			sum, diff := b[i]+c[i], b[i]-c[i]
			mid := a[i] - complex(real(sum)/2, imag(sum)/2)
			turn := complex(sin60*imag(diff), -sin60*real(diff))
			a[i], b[i], c[i] = a[i]+sum, (mid+turn)*w1, (mid-turn)*w2
		}
	}
	for block := 0; block < tilePx; block += 16 {
		for k := range 4 {
			r := p[block+k:]
			butterflies(&r[0], &r[4], &r[8], &r[12], 3*k)
		}
		for k := range 4 {
			r := p[block+4*k:]
			butterflies(&r[0], &r[1], &r[2], &r[3], 0)
		}
	}
}

func butterflies(a, b, c, d *[tilePx]complex128, k int) {
	w1, w2, w3 := twiddle[k], twiddle[2*k], twiddle[3*k]
	for i := range a {
		even, evenDiff := a[i]+c[i], a[i]-c[i]
		odd, oddDiff := b[i]+d[i], b[i]-d[i]
		turn := complex(imag(oddDiff), -real(oddDiff))
		x1, x2, x3 := evenDiff+turn, even-odd, evenDiff-turn
		if k != 0 {
			x1, x2, x3 = x1*w1, x2*w2, x3*w3
		}
		a[i], b[i], c[i], d[i] = even+odd, x1, x2, x3
	}
}
