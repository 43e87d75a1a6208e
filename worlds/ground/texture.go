package ground

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// A raster is a square of values that repeats. Its side is a power of two.
type raster struct {
	shift uint
	pix   []float32
}

func newRaster(side int) raster {
	return raster{uint(bits.TrailingZeros(uint(side))), make([]float32, side*side)}
}

func (r *raster) side() int { return 1 << r.shift }

// Places on a raster are fixed-point texels, which step and wrap cheaply.
const fractionBits = 24

func fixed(texels float64) int { return int(texels * (1 << fractionBits)) }

// at interpolates bilinearly; texel (0, 0) is centred on the origin.
func (r *raster) at(x, y int) float32 {
	const unit = 1 << fractionBits
	shift := r.shift & 63
	mask := 1<<shift - 1
	fx, fy := float32(x&(unit-1))*(1.0/unit), float32(y&(unit-1))*(1.0/unit)
	x, y = x>>fractionBits, y>>fractionBits
	left, right := x&mask, (x+1)&mask
	upper, lower := (y&mask)<<shift, ((y+1)&mask)<<shift
	a, b := r.pix[upper+left], r.pix[lower+left]
	a += (r.pix[upper+right] - a) * fx
	b += (r.pix[lower+right] - b) * fx
	return a + (b-a)*fy
}

// A texture is a raster and its halvings, down to a single texel.
type texture struct {
	texelM float64
	levels []raster
}

func newTexture(finest raster, texelM float64) texture {
	t := texture{texelM, []raster{finest}}
	for fine := finest; fine.side() > 1; {
		side := fine.side()
		coarse := newRaster(side / 2)
		for i, value := range fine.pix {
			coarse.pix[(i>>fine.shift)/2*(side/2)+(i&(side-1))/2] += value / 4
		}
		t.levels, fine = append(t.levels, coarse), coarse
	}
	return t
}

// A walk steps along a row of pixels, in the texels of one level.
type walk struct {
	level        int
	x, y, dx, dy int
}

// walk starts at a point, on the coarsest level whose texels are no larger
// than the view's pixels.
func (t *texture) walk(v View, xM, yM float64) walk {
	_, exponent := math.Frexp(math.Hypot(v.StepX, v.StepY) / t.texelM)
	level := max(0, min(exponent-1, len(t.levels)-1))
	perM := 1 / (t.texelM * float64(int(1)<<level))
	return walk{level, fixed(xM*perM - 0.5), fixed(yM*perM - 0.5), fixed(v.StepX * perM), fixed(v.StepY * perM)}
}

// fractal returns noise of zero mean and unit variance, as on natural ground:
// each octave has persistence times the amplitude of the next coarser one.
func fractal(side, coarsest int, persistence float32, rng *rand.Rand) raster {
	sum := newRaster(coarsest / 2)
	for amplitude := float32(1); sum.side() < side; amplitude *= persistence {
		next := newRaster(sum.side() * 2)
		for i := range next.pix {
			x, y := i&(next.side()-1), i>>next.shift
			next.pix[i] = sum.at(fixed(float64(x)/2-0.25), fixed(float64(y)/2-0.25)) + amplitude*(rng.Float32()-0.5)
		}
		sum = next
	}
	var total, squares float64
	for _, value := range sum.pix {
		total += float64(value)
		squares += float64(value * value)
	}
	mean := total / float64(len(sum.pix))
	deviation := math.Sqrt(squares/float64(len(sum.pix)) - mean*mean)
	for i, value := range sum.pix {
		sum.pix[i] = (value - float32(mean)) / float32(deviation)
	}
	return sum
}
