package quality

import (
	"image"
	"math"
	"slices"
	"sync"
)

// The spectrum is cut into rings, and each half turn into sectors.
const rings, directions = 12, 12

// ringEdges are where the rings begin, in cycles a tile. Below the first,
// the taper mixes in the tile's mean.
var ringEdges = [rings]float64{1.9, 3.3, 4.6, 6, 7.5, 9.3, 11.3, 13.6, 16.2, 19.2, 23, 28}

// cell is one sector of one ring of the power spectrum.
type cell struct {
	ring, direction int
	bins            float64
	// The means over the cell of fx²+fy², fx²−fy², 2·fx·fy and log|f|.
	f2, cos, sin, logF float64
	// spread2 is the variance of frequency along any one line, from the
	// cell's size and the taper.
	spread2 float64
	// nearCarrier is whether a Bayer mosaic's colour leaks into the cell.
	nearCarrier bool
}

// taper is a Tukey window of mean square 1.
var taper = func() (w [tilePx]float32) {
	const edge = 10
	var power float32
	for i := range w {
		in := min(float64(min(i, tilePx-1-i))+0.5, edge) / edge
		w[i] = float32(1-math.Cos(math.Pi*in)) / 2
		power += w[i] * w[i] / tilePx
	}
	for i := range w {
		w[i] /= float32(math.Sqrt(float64(power)))
	}
	return w
}()

// independence is the share of a tapered tile's bins that count as
// independent: a real tile's spectrum is symmetric, and the taper widens bins.
const independence = 0.5 * 0.7

// maxCells bounds the number of cells, and in cellOf stands for none.
const maxCells = math.MaxUint8

var (
	cells []cell
	// cellOf gives the cell of each bin of a transformed plane.
	cellOf [tilePx][tilePx]uint8
)

// cutCells fills them for the first spectrum, since most commands take none.
var cutCells = sync.OnceFunc(func() {
	const taperSpread2 = 0.3 / (tilePx * tilePx)
	members := make([][]image.Point, rings*directions)
	for i := range tilePx {
		for j := range tilePx {
			fx, fy := frequency(i), frequency(j)
			ring, _ := slices.BinarySearch(ringEdges[:], tilePx*math.Hypot(fx, fy))
			if ring > 0 {
				sector := int(math.Round(math.Atan2(fy, fx)/math.Pi*directions)+directions) % directions
				k := (ring-1)*directions + sector
				members[k] = append(members[k], image.Pt(i, j))
			}
			cellOf[i][j] = maxCells
		}
	}
	for k, bins := range members {
		if len(bins) == 0 {
			continue
		}
		c := cell{ring: k / directions, direction: k % directions, bins: float64(len(bins))}
		var radius float64
		for _, bin := range bins {
			fx, fy := frequency(bin.X), frequency(bin.Y)
			f2 := fx*fx + fy*fy
			c.f2 += f2 / c.bins
			c.cos += (fx*fx - fy*fy) / c.bins
			c.sin += 2 * fx * fy / c.bins
			c.logF += math.Log(f2) / 2 / c.bins
			radius += math.Sqrt(f2) / c.bins
			c.nearCarrier = c.nearCarrier || math.Hypot(math.Remainder(fx, 0.5), math.Remainder(fy, 0.5)) < 0.07 && f2 > 0.1
			cellOf[bin.X][bin.Y] = uint8(len(cells))
		}
		radial, tangential := c.f2-radius*radius, (c.f2-math.Hypot(c.cos, c.sin))/2
		c.spread2 = taperSpread2 + (radial+tangential)/2
		cells = append(cells, c)
	}
})

// spectrum is a weighted mean of tiles' power spectra, scaled so that white
// noise has its variance in every cell.
type spectrum struct {
	power [maxCells + 1]float64
	// tiles is how many equally weighted tiles the mean is worth.
	tiles float64
	// mean is the tiles' brightness, under the same weights.
	mean float64
	// mosaic is whether the tiles are of a Bayer mosaic.
	mosaic bool

	plane  plane
	pixels [2][tilePx][tilePx]float32
}

// tile is a square of the picture, and its weight in the spectrum.
type tile struct {
	x, y   int
	detail float32
}

func (s *spectrum) take(f *Frame, tiles []tile) {
	cutCells()
	clear(s.power[:])
	// Bold tiles are held back, or one road would stand for the whole ground.
	typical := float64(tiles[len(tiles)/2].detail) + 1e-12
	var weights, signal, signal2 float64
	s.mean, s.mosaic = 0, f.layout.family == bayer
	for ; len(tiles) > 0; tiles = tiles[min(2, len(tiles)):] {
		var gain, mean [2]float32
		for k, t := range tiles[:min(2, len(tiles))] {
			weight := 1 / (typical + float64(t.detail))
			gain[k], mean[k] = float32(math.Sqrt(weight)), readTile(f, t, &s.pixels[k])
			share := weight * (float64(t.detail) + typical/2)
			weights, signal, signal2 = weights+weight, signal+share, signal2+share*share
			s.mean += weight * float64(mean[k])
		}
		for y := range s.plane {
			a, b, row := &s.pixels[0][y], &s.pixels[1][y], &s.plane[y]
			ga, gb := gain[0]*taper[y], gain[1]*taper[y]
			for x, w := range &taper {
				row[x] = complex(float64((a[x]-mean[0])*w*ga), float64((b[x]-mean[1])*w*gb))
			}
		}
		// Opposite frequencies share a cell, so the cross terms of the two
		// tiles cancel and their powers add.
		s.plane.transform()
		for j := range tilePx {
			for i := range tilePx {
				z := s.plane[i][j]
				s.power[cellOf[i][j]] += real(z)*real(z) + imag(z)*imag(z)
			}
		}
	}
	for k := range cells {
		s.power[k] /= weights * cells[k].bins * tilePx * tilePx
	}
	s.tiles, s.mean = signal*signal/signal2, s.mean/weights
}

// readTile reads a tile and returns its mean. The four colours of a Bayer
// mosaic are brought to one brightness, which leaves a grey picture.
func readTile(f *Frame, t tile, dst *[tilePx][tilePx]float32) float32 {
	var sums [2][2]float32
	for y := range dst {
		row := &dst[y]
		f.row(t.x, t.y+y, row[:])
		var even, odd float32
		for x := 0; x < tilePx-1; x += 2 {
			even, odd = even+row[x], odd+row[x+1]
		}
		sums[y&1][0] += even
		sums[y&1][1] += odd
	}
	total := sums[0][0] + sums[0][1] + sums[1][0] + sums[1][1]
	if f.layout.family == bayer {
		for y := range dst {
			gains := [2]float32{total / 4 / (sums[y&1][0] + 1e-3), total / 4 / (sums[y&1][1] + 1e-3)}
			for x := range dst[y] {
				dst[y][x] *= gains[x&1]
			}
		}
	}
	return total / (tilePx * tilePx)
}

// coloured reports whether a Bayer mosaic's colour leaks into a cell.
func (s *spectrum) coloured(k int) bool { return s.mosaic && cells[k].nearCarrier }

// strongest is the greatest power in any cell.
func (s *spectrum) strongest() (power float64) {
	for k := range cells {
		if !s.coloured(k) {
			power = max(power, s.power[k])
		}
	}
	return power
}

// outer is the mean power at the highest frequencies, which bounds the noise.
func (s *spectrum) outer() float64 {
	var sum, bins float64
	for k, c := range cells {
		if c.f2 > 0.12 && !c.nearCarrier {
			sum, bins = sum+c.bins*s.power[k], bins+c.bins
		}
	}
	return sum / bins
}
