package quality

// The size of a preview.
const (
	PreviewWidth  = 64
	PreviewHeight = 48
)

// Preview fills dst, row by row, with the picture's mean linear luminance in
// 64×48 bins. It reads at most the middle 4×4 pixels of each bin, so its cost
// does not grow with the picture.
func Preview(f *Frame, dst *[PreviewWidth * PreviewHeight]float32) {
	if f.width == 0 || f.height == 0 {
		clear(dst[:])
		return
	}
	w, h := f.readable(f.width, PreviewWidth), f.readable(f.height, PreviewHeight)
	var line [spotPx]float32
	for j := range PreviewHeight {
		y := centred(j, PreviewHeight, f.height, h)
		for i := range PreviewWidth {
			x := centred(i, PreviewWidth, f.width, w)
			var sum float32
			for dy := range h {
				f.row(x, y+dy, line[:w])
				sum += line[0] + line[1] + line[2] + line[3]
			}
			dst[j*PreviewWidth+i] = sum / float32(w*h)
		}
	}
}

// readable is how many pixels to read along one side of a bin.
func (f *Frame) readable(length, bins int) int {
	n := min(max(length/bins, 1), spotPx)
	if f.layout.family == bayer {
		// Whole cells only, or the bins would differ in colour.
		n = min(max(n&^1, 2), length)
	}
	return n
}

// centred is where a run of size pixels starts when it is centred in the i-th
// of n equal parts of length.
func centred(i, n, length, size int) int {
	return max(0, min(((2*i+1)*length/n-size)/2, length-size))
}
