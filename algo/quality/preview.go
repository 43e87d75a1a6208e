package quality

// The size of a preview.
const (
	PreviewWidth  = 64
	PreviewHeight = 48
)

// binSamples is the most pixels read along each side of a preview's bin.
const binSamples = 20

// Preview fills dst, row by row, with the picture's mean linear light in
// 64×48 bins. A bin of up to 20×20 pixels is read whole. Of a larger one, 400
// pixels spread over all of it are read, so the cost does not grow further.
func Preview(f *Frame, dst *[PreviewWidth * PreviewHeight]float32) {
	clear(dst[:])
	cell := f.cellPx()
	if f.width < cell || f.height < cell {
		return
	}
	var (
		columnSpace [PreviewWidth * binSamples]int32
		rowSpace    [binSamples]int32
		light       [PreviewWidth * binSamples]float32
		ends        [PreviewWidth + 1]int
	)
	columns := columnSpace[:0]
	for i := range PreviewWidth {
		columns = appendSamples(columns, i, PreviewWidth, f.width, cell)
		ends[i+1] = len(columns)
	}
	for j := range PreviewHeight {
		bins := dst[j*PreviewWidth:][:PreviewWidth]
		rows := appendSamples(rowSpace[:0], j, PreviewHeight, f.height, cell)
		clear(light[:])
		for _, y := range rows {
			f.addColumns(int(y), columns, light[:len(columns)])
		}
		for i := range bins {
			for _, v := range light[ends[i]:ends[i+1]] {
				bins[i] += v
			}
			bins[i] /= float32(len(rows) * (ends[i+1] - ends[i]))
		}
	}
}

// appendSamples adds the places to read in the i-th of n equal parts of
// length. They come in whole cells, so that a Bayer mosaic's colours count
// alike in every bin, and unevenly, so that crop rows do not beat with them.
func appendSamples(places []int32, i, n, length, cell int) []int32 {
	cells := length / cell
	first := min((i*cells+n/2)/n, cells-1)
	size := max(((i+1)*cells+n/2)/n-first, 1)
	count := min(size, binSamples/cell)
	for k := range count {
		from, to := k*size/count, (k+1)*size/count
		chosen := first + from + k*k*7%binSamples*(to-from)/binSamples
		for c := range cell {
			places = append(places, int32(chosen*cell+c))
		}
	}
	return places
}
