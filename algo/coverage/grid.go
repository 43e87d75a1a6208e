package coverage

import (
	"math"

	"github.com/paulmach/orb"
)

// Grid is a raster of square cells over a map, in the map's frame.
type Grid struct {
	// Corner is the outer corner of cell 0, in the local frame.
	Corner        orb.Point
	CellM         float64
	Width, Height int
	bottomM       float64
}

// Grid returns a raster with no more than so many cells on its longer side.
func (m *Map) Grid(cells int) Grid {
	b := m.outline.Bound()
	width, height := b.Right()-b.Left(), b.Top()-b.Bottom()
	cell := max(width, height) / float64(cells)
	count := func(sideM float64) int { return max(1, int(math.Round(sideM/cell))) }
	return Grid{Corner: m.ToLocal(b.Min), CellM: cell, Width: count(width), Height: count(height), bottomM: b.Bottom()}
}

// Paint sets the cells whose middles are not yet covered. They are in rows.
func (m *Map) Paint(g Grid, cells []int8, value int8) {
	for x := range g.Width {
		column := min(len(m.Columns)-1, m.Column(m.LeftM+(float64(x)+0.5)*g.CellM))
		for _, span := range m.Columns[column] {
			from, to := math.Round((span.Lo-g.bottomM)/g.CellM), math.Round((span.Hi-g.bottomM)/g.CellM)
			for y := max(0, int(from)); y < min(g.Height, int(to)); y++ {
				cells[y*g.Width+x] = value
			}
		}
	}
}
