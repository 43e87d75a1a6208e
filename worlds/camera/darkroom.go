package camera

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas/blas32"

	"harrier/algo/srgb"
)

// maxSmearPx bounds the work on a picture that is ruined in any case.
const maxSmearPx = 48

// A Darkroom develops the windows of one shot after another, reusing its
// memory. It is not safe for concurrent use.
type Darkroom struct {
	shot             *Shot
	margin           int
	kernel           []float32
	across, down     []float32
	negative, smooth []float32
}

// Load makes ready for a shot: the point-spread function is the optics'
// Gaussian, drawn along the smear.
func (d *Darkroom) Load(s *Shot) {
	length := math.Hypot(s.SmearX, s.SmearY)
	cut := min(1, maxSmearPx/length)
	x, y := s.SmearX*cut, s.SmearY*cut
	// The negative holds means over pixels, which have 1/12 of the blur's variance already.
	sigma := math.Sqrt(max(s.OpticsSigmaPx*s.OpticsSigmaPx-1.0/12, 0.04))
	d.shot, d.margin = s, int(math.Ceil(3*sigma+max(math.Abs(x), math.Abs(y))/2))
	side := 2*d.margin + 1
	d.kernel = zeroed(d.kernel, side*side)
	steps := int(2*length*cut) + 2
	for step := range steps {
		along := (float64(step)+0.5)/float64(steps) - 0.5
		d.across = gaussian(d.across, d.margin, along*x, sigma)
		d.down = gaussian(d.down, d.margin, along*y, sigma)
		for row, weight := range d.down {
			axpy(weight, d.across, d.kernel[row*side:][:side])
		}
	}
	faint := slices.Max(d.kernel) / 2000
	var sum float32
	for i, weight := range d.kernel {
		if weight < faint {
			d.kernel[i] = 0
		}
		sum += d.kernel[i]
	}
	for i := range d.kernel {
		d.kernel[i] /= sum
	}
}

// Negative returns the memory for the reflectance under a window, and the
// bounds that it stands for: the window with a margin for the blur.
func (d *Darkroom) Negative(window image.Rectangle) ([]float32, image.Rectangle) {
	bounds := window.Inset(-d.margin)
	d.negative = zeroed(d.negative, bounds.Dx()*bounds.Dy())
	return d.negative, bounds
}

// Develop prints the filled negative into dst, which has the window's size.
func (d *Darkroom) Develop(dst *image.Gray, rng *rand.Rand) {
	width, height := dst.Rect.Dx(), dst.Rect.Dy()
	stride, side := width+2*d.margin, 2*d.margin+1
	d.smooth = zeroed(d.smooth, (height-1)*stride+width)
	for i, weight := range d.kernel {
		if weight > 0 {
			axpy(weight, d.negative[i/side*stride+i%side:][:len(d.smooth)], d.smooth)
		}
	}
	sensor, coded := d.shot.sensor(), gammaTable()
	for row := range height {
		noise := normals(width, rng)
		out := dst.Pix[row*dst.Stride:][:width]
		for i, reflectance := range d.smooth[row*stride:][:width] {
			level := sensor.record(reflectance, noise[i])
			out[i] = uint8(coded[int(level*(gammaSteps-1)+0.5)&(gammaSteps-1)] + 0.5)
		}
	}
}

// Bin prints reflectances that each stand for the mean of many pixels, as
// big-endian 16-bit values.
func (s *Shot) Bin(dst []byte, reflectance []float32, pixelsEach int, rng *rand.Rand) {
	sensor, coded := s.sensor(), gammaTable()
	quieter := float32(1 / math.Sqrt(float64(pixelsEach)))
	for i, noise := range normals(len(reflectance), rng) {
		place := sensor.record(reflectance[i], noise*quieter) * (gammaSteps - 1)
		below := min(int(place), gammaSteps-2)
		value := uint16(257*(coded[below]+(coded[below+1]-coded[below])*(place-float32(below))) + 0.5)
		dst[2*i], dst[2*i+1] = byte(value>>8), byte(value)
	}
}

// A sensor maps reflectance to a share of the full well.
type sensor struct{ slope, veil, shotVariance, readVariance float32 }

func (s *Shot) sensor() sensor {
	veil := (1 - s.Transmission) * s.Airlight
	exposure := midGrey / max(1e-6, s.Transmission*s.MeanReflectance+veil)
	well := s.FullWellE / s.Gain
	return sensor{
		float32(exposure * s.Transmission), float32(exposure * veil),
		float32(1 / well), float32(s.ReadNoiseE * s.ReadNoiseE / (well * well)),
	}
}

func (s sensor) record(reflectance, normal float32) float32 {
	level := s.slope*reflectance + s.veil
	level += normal * float32(math.Sqrt(float64(level*s.shotVariance+s.readVariance)))
	if level < 0 {
		return 0
	}
	if level > 1 {
		return 1
	}
	return level
}

const gammaSteps = 1 << 13

// gammaTable gives the coded value, 0 to 255, of each step of linear light.
var gammaTable = sync.OnceValue(func() *[gammaSteps]float32 {
	var table [gammaSteps]float32
	for i := range table {
		table[i] = float32(255 * srgb.Encode(float64(i)/(gammaSteps-1)))
	}
	return &table
})

// Drawing a normal for each pixel would take most of a simulated flight's
// time, so each row reads a long table from a random place.
var normalTable = sync.OnceValue(func() []float32 {
	rng := rand.New(rand.NewPCG(2, 2))
	table := make([]float32, 1<<17)
	for i := range table {
		table[i] = float32(rng.NormFloat64())
	}
	return table
})

func normals(count int, rng *rand.Rand) []float32 {
	table := normalTable()
	return table[rng.IntN(len(table)-count):][:count]
}

func gaussian(dst []float32, radius int, centre, sigma float64) []float32 {
	dst = dst[:0]
	for i := -radius; i <= radius; i++ {
		z := (float64(i) - centre) / sigma
		dst = append(dst, float32(math.Exp(-min(z*z/2, 30))))
	}
	return dst
}

func axpy(a float32, x, y []float32) {
	blas32.Implementation().Saxpy(len(x), a, x, 1, y, 1)
}

func zeroed(buffer []float32, length int) []float32 {
	buffer = slices.Grow(buffer[:0], length)[:length]
	clear(buffer)
	return buffer
}
