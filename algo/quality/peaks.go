package quality

import (
	"math"
	"sync"
)

// peaks marks the cells that crop rows, furrows or roof tiles have raised.
// Along any direction the spectrum of other ground only falls, but for the
// ripples of a long smear, which stay below the mean of their ring.
type peaks [maxCells]bool

// neighbours lists, for each cell, those into which a peak in it would leak.
var neighbours = sync.OnceValue(func() (near [][]uint8) {
	near = make([][]uint8, len(cells))
	const reach = 4.0 / tilePx
	for k, a := range cells {
		for j, b := range cells {
			cos := math.Abs(math.Cos(float64(a.direction-b.direction) * math.Pi / directions))
			if a.f2+b.f2-2*math.Sqrt(a.f2*b.f2)*cos < reach*reach {
				near[k] = append(near[k], uint8(j))
			}
		}
	}
	return near
})

func (p *peaks) find(s *spectrum) {
	const rise = 1.5
	*p = peaks{}
	var last, beforeLast [directions]float64
	var ringPower, ringCells [rings]float64
	for k := range cells {
		ringPower[cells[k].ring] += s.power[k]
		ringCells[cells[k].ring]++
	}
	for k := range cells { // from the inner rings outwards
		d, ring := cells[k].direction, cells[k].ring
		if last[d] == 0 || s.power[k] <= rise*max(last[d], beforeLast[d]) {
			last[d], beforeLast[d] = s.power[k], last[d]
		} else if s.power[k]*ringCells[ring] > ringPower[ring] && !s.coloured(k) {
			for _, j := range neighbours()[k] {
				p[j] = true
			}
		}
	}
}
