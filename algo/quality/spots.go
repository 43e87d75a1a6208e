package quality

import (
	"cmp"
	"math"
	"slices"

	"harrier/algo/srgb"
)

const (
	// spotPx is the side of a spot: enough pixels to average most noise away.
	spotPx = 4
	// A region has spotsAcross² spots, and is a candidate for one tile.
	spotsAcross = 4
	maxRegions  = 192
	// The regions are grouped into at most this many zones of the picture.
	zonesAcross, zonesDown = 4, 3
)

// spots is a first look at a picture: small squares spread evenly over it,
// which give its tones and show where its detail is.
type spots struct {
	// Each spot's luminance, and its brightest colour.
	light, bright []float32
	// darkest is the darkest colour of any spot in each zone, or +Inf.
	darkest [zonesAcross * zonesDown]float32
	// tiles has the middle of each region, the most detailed first.
	tiles []tile
}

func (s *spots) take(f *Frame, windowPx int) {
	s.light, s.bright, s.tiles = s.light[:0], s.bright[:0], s.tiles[:0]
	for i := range s.darkest {
		s.darkest[i] = float32(math.Inf(1))
	}
	pitch := max(windowPx, tilePx)
	columns, rows := f.width/pitch, f.height/pitch
	if shrink := math.Sqrt(maxRegions / float64(columns*rows)); shrink < 1 {
		columns = min(max(int(float64(columns)*shrink), 1), maxRegions)
		rows = min(rows, maxRegions/columns)
	}
	for j := range rows {
		for i := range columns {
			w, h := f.width/columns, f.height/rows
			x, y := i*w, j*h
			if windowPx > 0 {
				x, y, w, h = x/pitch*pitch, y/pitch*pitch, pitch, pitch
			}
			s.takeRegion(f, x, y, w, h, &s.darkest[j*zonesDown/rows*zonesAcross+i*zonesAcross/columns])
		}
	}
	slices.SortFunc(s.tiles, func(a, b tile) int { return cmp.Compare(b.detail, a.detail) })
}

func (s *spots) takeRegion(f *Frame, left, top, width, height int, darkest *float32) {
	t := tile{x: left + (width-tilePx)/2, y: top + (height-tilePx)/2}
	for j := range spotsAcross {
		for i := range spotsAcross {
			r, g, b := f.spot(left+centred(i, spotsAcross, width, spotPx), top+centred(j, spotsAcross, height, spotPx))
			s.light, s.bright = append(s.light, srgb.Luminance(r, g, b)), append(s.bright, max(r, g, b))
			*darkest = min(*darkest, r, g, b)
		}
	}
	t.detail = detail(f, t)
	s.tiles = append(s.tiles, t)
}

// detail is a tile's sum of squared steps between points 6 px apart: a scale
// that a smear mostly spares, so that choosing by it does not favour one.
func detail(f *Frame, t tile) (sum float32) {
	const pitch, n = 6, tilePx / 6
	var pair [2]float32
	var above [n]float32
	for j := range n {
		var left float32
		for i := range n {
			f.row(t.x+2+i*pitch, t.y+2+j*pitch, pair[:])
			v := pair[0] + pair[1]
			if i > 0 && j > 0 {
				sum += (v-left)*(v-left) + (v-above[i])*(v-above[i])
			}
			left, above[i] = v, v
		}
	}
	return sum
}

// moments gives the spots' mean luminance, their variance, and the variance
// of the regions' means.
func (s *spots) moments() (mean, variance, betweenRegions float64) {
	for region := range slices.Chunk(s.light, spotsAcross*spotsAcross) {
		var local float64
		for _, v := range region {
			local += float64(v) / float64(len(region))
			variance += float64(v) * float64(v)
		}
		mean += local
		betweenRegions += local * local
	}
	regions := float64(len(s.tiles))
	mean /= regions
	return mean, variance/float64(len(s.light)) - mean*mean, betweenRegions/regions - mean*mean
}

// centred is where a run of size pixels starts when it is centred in the i-th
// of n equal parts of length.
func centred(i, n, length, size int) int {
	return max(0, min(((2*i+1)*length/n-size)/2, length-size))
}
