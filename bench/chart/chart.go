// Package chart draws the benchmarks' line charts.
package chart

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

// Chart is some lines on one pair of axes.
type Chart struct {
	Title, X, Y string
	Lines       []Line
}

// Line has a point for each X.
type Line struct {
	Name string
	X, Y []float64
	// Band, if not nil, is half the width of an interval round each Y.
	Band []float64
}

// points is the line, moved up by that many times its band.
func (l Line) points(bands float64) plotter.XYs {
	points := make(plotter.XYs, len(l.X))
	for i := range points {
		points[i] = plotter.XY{X: l.X[i], Y: l.Y[i]}
		if bands != 0 {
			points[i].Y += bands * l.Band[i]
		}
	}
	return points
}

// palette is Okabe and Ito's, which suits colour-blind readers.
var palette = []color.RGBA{{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {213, 94, 0, 255}, {0, 0, 0, 255}}

// Save writes the chart in the format of the path's extension, such as .png or
// .svg, and makes its folder.
func (c Chart) Save(path string) error {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = c.Title, c.X, c.Y
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{225}, color.Gray{225}
	p.Add(grid)
	for i, l := range c.Lines {
		if l.Band != nil {
			ink, below := palette[i%len(palette)], l.points(-1)
			slices.Reverse(below)
			p.Add(&plotter.Polygon{XYs: []plotter.XYs{append(l.points(1), below...)}, Color: color.NRGBA{ink.R, ink.G, ink.B, 50}})
		}
		line, err := plotter.NewLine(l.points(0))
		if err != nil {
			return fmt.Errorf("%s, %s: %w", c.Title, l.Name, err)
		}
		line.Color, line.Width = palette[i%len(palette)], vg.Points(1.3)
		p.Add(line)
		p.Legend.Add(l.Name, line)
	}
	// The legend gets a strip of its own, to the right of the lines.
	p.X.Max += (p.X.Max - p.X.Min) / 4
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return p.Save(22*vg.Centimeter, 10*vg.Centimeter, path)
}
