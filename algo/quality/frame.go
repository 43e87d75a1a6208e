package quality

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"slices"
	"strings"

	"harrier/algo/srgb"
)

// Frame is a view of a picture's bytes that converts only the pixels asked
// for. Pixels are taken to be gamma-coded as sRGB, unless they are a sensor's
// 10 or 12 bits in 16, which are linear. The zero Frame is an empty picture.
type Frame struct {
	width, height int
	step          int
	data          []byte
	layout        layout
	twelveBit     bool
	// planar holds the chroma of a decoded JPEG, whose luma is in data.
	planar *image.YCbCr
}

type family uint8

const (
	grey family = iota
	rgb
	bayer
	yuv422
)

// layout says where a pixel's samples lie.
type layout struct {
	family family
	bytes  int // from one pixel to the next
	// at is the byte offsets of red, green and blue; of luma alone for grey;
	// of the first luma, Cb and Cr in a pair for yuv422; and for bayer the
	// column and row of red in a cell.
	at [3]int
	// wide samples have 16 bits, and high is the offset of their high byte.
	wide bool
	high int
}

// layouts is keyed by the names in sensor_msgs/image_encodings.hpp.
var layouts = map[string]layout{
	"mono8":        {family: grey, bytes: 1},
	"8uc1":         {family: grey, bytes: 1},
	"mono16":       {family: grey, bytes: 2, wide: true},
	"rgb8":         {family: rgb, bytes: 3, at: [3]int{0, 1, 2}},
	"bgr8":         {family: rgb, bytes: 3, at: [3]int{2, 1, 0}},
	"8uc3":         {family: rgb, bytes: 3, at: [3]int{2, 1, 0}},
	"rgba8":        {family: rgb, bytes: 4, at: [3]int{0, 1, 2}},
	"bgra8":        {family: rgb, bytes: 4, at: [3]int{2, 1, 0}},
	"rgb16":        {family: rgb, bytes: 6, at: [3]int{0, 2, 4}, wide: true},
	"bgr16":        {family: rgb, bytes: 6, at: [3]int{4, 2, 0}, wide: true},
	"rgba16":       {family: rgb, bytes: 8, at: [3]int{0, 2, 4}, wide: true},
	"bgra16":       {family: rgb, bytes: 8, at: [3]int{4, 2, 0}, wide: true},
	"bayer_rggb8":  {family: bayer, bytes: 1, at: [3]int{0, 0}},
	"bayer_grbg8":  {family: bayer, bytes: 1, at: [3]int{1, 0}},
	"bayer_gbrg8":  {family: bayer, bytes: 1, at: [3]int{0, 1}},
	"bayer_bggr8":  {family: bayer, bytes: 1, at: [3]int{1, 1}},
	"bayer_rggb16": {family: bayer, bytes: 2, at: [3]int{0, 0}, wide: true},
	"bayer_grbg16": {family: bayer, bytes: 2, at: [3]int{1, 0}, wide: true},
	"bayer_gbrg16": {family: bayer, bytes: 2, at: [3]int{0, 1}, wide: true},
	"bayer_bggr16": {family: bayer, bytes: 2, at: [3]int{1, 1}, wide: true},
	"yuyv":         {family: yuv422, bytes: 2, at: [3]int{0, 1, 3}},
	"yuv422_yuy2":  {family: yuv422, bytes: 2, at: [3]int{0, 1, 3}},
	"uyvy":         {family: yuv422, bytes: 2, at: [3]int{1, 0, 2}},
	"yuv422":       {family: yuv422, bytes: 2, at: [3]int{1, 0, 2}},
}

// NewFrame views the fields of a sensor_msgs/Image. It keeps data, and step is
// the length of a row in bytes, padding included.
func NewFrame(encoding string, width, height, step int, bigEndian bool, data []byte) (Frame, error) {
	l, ok := layouts[strings.ToLower(encoding)]
	if !ok {
		return Frame{}, fmt.Errorf("unknown image encoding %q: use one of %s", encoding, strings.Join(slices.Sorted(maps.Keys(layouts)), ", "))
	}
	if width <= 0 || height <= 0 {
		return Frame{}, fmt.Errorf("the image is empty: %d×%d pixels", width, height)
	}
	if step/l.bytes < width {
		return Frame{}, fmt.Errorf("a step of %d bytes is too short for %d %s pixels", step, width, encoding)
	}
	// The last row need not be padded.
	if rest := len(data) - width*l.bytes; rest < 0 || rest/step < height-1 {
		return Frame{}, fmt.Errorf("%d bytes are too few for %d rows of %d", len(data), height, step)
	}
	if l.wide && !bigEndian {
		l.high = 1
	}
	return view(l, width, height, step, data), nil
}

func view(l layout, width, height, step int, data []byte) Frame {
	f := Frame{width: width, height: height, step: step, data: data, layout: l, twelveBit: l.wide && width*height > 0}
	const probes = 16
	for i := 0; f.twelveBit && i < probes*probes; i++ {
		f.twelveBit = data[i/probes*height/probes*step+i%probes*width/probes*l.bytes+l.high] < 1<<4
	}
	return f
}

// FromImage views a decoded picture. It copies only the rare kinds, such as
// paletted ones, that have no ROS encoding.
func FromImage(picture image.Image) Frame {
	size := picture.Bounds().Size()
	as := func(encoding string, step int, data []byte) Frame {
		return view(layouts[encoding], size.X, size.Y, step, data)
	}
	switch p := picture.(type) {
	case *image.Gray:
		return as("mono8", p.Stride, p.Pix)
	case *image.Gray16:
		return as("mono16", p.Stride, p.Pix)
	case *image.RGBA:
		return as("rgba8", p.Stride, p.Pix)
	case *image.NRGBA:
		return as("rgba8", p.Stride, p.Pix)
	case *image.RGBA64:
		return as("rgba16", p.Stride, p.Pix)
	case *image.NRGBA64:
		return as("rgba16", p.Stride, p.Pix)
	case *image.YCbCr:
		f := as("mono8", p.YStride, p.Y)
		f.planar = p
		return f
	}
	copied := image.NewRGBA(picture.Bounds())
	draw.Draw(copied, copied.Rect, picture, copied.Rect.Min, draw.Src)
	return FromImage(copied)
}

// Size is the picture's width and height in pixels.
func (f *Frame) Size() (width, height int) { return f.width, f.height }

// cellPx is the distance between pixels of the same colour.
func (f *Frame) cellPx() int {
	if f.layout.family == bayer {
		return 2
	}
	return 1
}

// sample is the light of the sample that starts at data[i].
func (f *Frame) sample(i int) float32 {
	if !f.layout.wide {
		return srgb.Linear8[f.data[i]]
	}
	code := float32(f.data[i+f.layout.high])*256 + float32(f.data[i+1-f.layout.high])
	if f.twelveBit {
		return min(code/(1<<12-1), 1)
	}
	code /= 257
	below := min(int(code), 254)
	return srgb.Linear8[below] + (code-float32(below))*(srgb.Linear8[below+1]-srgb.Linear8[below])
}

// row fills dst with the luminance of the pixels from (x, y) rightwards. A
// Bayer mosaic gives each pixel's own colour, so that its noise stays white.
func (f *Frame) row(x, y int, dst []float32) {
	l := &f.layout
	start := y*f.step + x*l.bytes
	if l.family == yuv422 {
		start += l.at[0]
	}
	switch {
	case l.bytes == 1:
		for i, code := range f.data[start:][:len(dst)] {
			dst[i] = srgb.Linear8[code]
		}
	case l.family == rgb && !l.wide:
		data, r, b, bytes := f.data[start:], l.at[0], l.at[2], l.bytes
		for i := range dst {
			p := i * bytes
			dst[i] = srgb.Luminance(srgb.Linear8[data[p+r]], srgb.Linear8[data[p+1]], srgb.Linear8[data[p+b]])
		}
	case l.family == rgb:
		for i := range dst {
			dst[i] = srgb.Luminance(f.colour(x+i, y))
		}
	default:
		for i := range dst {
			dst[i] = f.sample(start + i*l.bytes)
		}
	}
}

// addColumns adds to sums the light at the listed columns of a row. Green
// stands for a colour pixel, at a third of the cost of its luminance.
func (f *Frame) addColumns(y int, columns []int32, sums []float32) {
	l, start := &f.layout, y*f.step
	switch l.family {
	case rgb:
		start += l.at[1]
	case yuv422:
		start += l.at[0]
	}
	data, bytes, sums := f.data[start:], l.bytes, sums[:len(columns)]
	if l.wide {
		for i, x := range columns {
			sums[i] += f.sample(start + int(x)*bytes)
		}
		return
	}
	for i, x := range columns {
		sums[i] += srgb.Linear8[data[int(x)*bytes]]
	}
}

// colour is the linear red, green and blue at (x, y), which must have its
// whole 2×2 cell inside the picture.
func (f *Frame) colour(x, y int) (r, g, b float32) {
	l := &f.layout
	at := func(x, y int) int { return y*f.step + x*l.bytes }
	fromYCbCr := func(luma, cb, cr uint8) (r, g, b float32) {
		r8, g8, b8 := color.YCbCrToRGB(luma, cb, cr)
		return srgb.Linear8[r8], srgb.Linear8[g8], srgb.Linear8[b8]
	}
	i := at(x, y)
	switch {
	case l.family == rgb:
		return f.sample(i + l.at[0]), f.sample(i + l.at[1]), f.sample(i + l.at[2])
	case l.family == bayer:
		x, y = x&^1+l.at[0], y&^1+l.at[1]
		return f.sample(at(x, y)), (f.sample(at(x^1, y)) + f.sample(at(x, y^1))) / 2, f.sample(at(x^1, y^1))
	case l.family == yuv422:
		pair := at(x&^1, y)
		return fromYCbCr(f.data[i+l.at[0]], f.data[pair+l.at[1]], f.data[pair+l.at[2]])
	case f.planar != nil:
		c := f.planar.COffset(f.planar.Rect.Min.X+x, f.planar.Rect.Min.Y+y)
		return fromYCbCr(f.data[i], f.planar.Cb[c], f.planar.Cr[c])
	}
	v := f.sample(i)
	return v, v, v
}

// spot is the mean linear red, green and blue of the spotPx² pixels from
// about (x, y). It starts on an even pixel, to hold whole cells of colour.
func (f *Frame) spot(x, y int) (r, g, b float32) {
	x, y = x&^1, y&^1
	l := &f.layout
	for dy := range spotPx {
		row := f.data[(y+dy)*f.step+x*l.bytes:]
		switch {
		case l.family == grey && !l.wide && f.planar == nil:
			g += srgb.Linear8[row[0]] + srgb.Linear8[row[1]] + srgb.Linear8[row[2]] + srgb.Linear8[row[3]]
			r, b = g, g
		case l.family == rgb && !l.wide:
			for p := 0; p < spotPx*l.bytes; p += l.bytes {
				r, g, b = r+srgb.Linear8[row[p+l.at[0]]], g+srgb.Linear8[row[p+1]], b+srgb.Linear8[row[p+l.at[2]]]
			}
		default:
			for dx := range spotPx {
				pr, pg, pb := f.colour(x+dx, y+dy)
				r, g, b = r+pr, g+pg, b+pb
			}
		}
	}
	const pixels = spotPx * spotPx
	return r / pixels, g / pixels, b / pixels
}
