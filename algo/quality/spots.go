package quality

import (
	"cmp"
	"math"
	"slices"
)

const (
	// spotPx is the side of a spot: enough pixels to average most noise away.
	spotPx = 4
	// A region has spotsAcross² spots, and is a candidate for one tile.
	spotsAcross = 4
	maxRegions  = 192
)

// spots is a first look at a picture: small squares spread evenly over it,
// which give its tones and show where its detail is.
type spots struct {
	light, dark []float32 // each spot's luminance and its darkest colour
	regions     []tile
	// regionLight is each region's mean luminance.
	regionLight []float32
}

func (s *spots) take(f *Frame, windowPx int) {
	s.light, s.dark, s.regions, s.regionLight = s.light[:0], s.dark[:0], s.regions[:0], s.regionLight[:0]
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
			s.takeRegion(f, x, y, w, h)
		}
	}
	slices.SortFunc(s.regions, func(a, b tile) int { return cmp.Compare(b.detail, a.detail) })
}

func (s *spots) takeRegion(f *Frame, left, top, width, height int) {
	var light float32
	for j := range spotsAcross {
		for i := range spotsAcross {
			x, y := (left+centred(i, spotsAcross, width, spotPx))&^1, (top+centred(j, spotsAcross, height, spotPx))&^1
			var r, g, b float32
			for dy := range spotPx {
				for dx := range spotPx {
					pr, pg, pb := f.colour(x+dx, y+dy)
					r, g, b = r+pr, g+pg, b+pb
				}
			}
			const n = spotPx * spotPx
			s.light = append(s.light, luminance(r, g, b)/n)
			s.dark = append(s.dark, min(r, g, b)/n)
			light += luminance(r, g, b) / n
		}
	}
	s.regionLight = append(s.regionLight, light/(spotsAcross*spotsAcross))
	t := tile{x: left + (width-tilePx)/2, y: top + (height-tilePx)/2}
	t.detail = detail(f, t)
	s.regions = append(s.regions, t)
}

// detail is a tile's mean squared step between points 6 px apart: a scale
// that a smear mostly spares, so that choosing by it does not favour one.
func detail(f *Frame, t tile) float32 {
	const pitch, n = 6, tilePx / 6
	var line [2]float32
	var above [n]float32
	var sum float32
	for j := range n {
		var left float32
		for i := range n {
			f.row(t.x+2+i*pitch, t.y+2+j*pitch, line[:])
			v := line[0] + line[1]
			if i > 0 && j > 0 {
				sum += (v-left)*(v-left) + (v-above[i])*(v-above[i])
			}
			left, above[i] = v, v
		}
	}
	return sum
}

func meanAndVariance(values []float32) (mean, variance float64) {
	for _, v := range values {
		mean += float64(v)
		variance += float64(v) * float64(v)
	}
	n := float64(len(values))
	mean /= n
	return mean, max(0, variance/n-mean*mean)
}
