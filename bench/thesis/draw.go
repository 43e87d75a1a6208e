package thesis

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

var inks = [...]color.NRGBA{{0, 90, 160, 255}, {213, 94, 0, 255}, {230, 180, 60, 255}, {0, 140, 100, 255}}

// Draw writes the graphs to a folder, as graph1.png and so on.
func (r Result) Draw(dir string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	for i, g := range r.Graphs {
		if err := g.draw(filepath.Join(dir, fmt.Sprintf("graph%d.png", i+1))); err != nil {
			return err
		}
	}
	return nil
}

func (g Graph) draw(path string) error {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Legend.Top = g.Title, g.XLabel, true
	for i, c := range g.Curves {
		if c.CI95 != nil {
			below := g.points(c, -1)
			slices.Reverse(below)
			band, err := plotter.NewPolygon(append(g.points(c, 1), below...))
			if err != nil {
				return err
			}
			pale := inks[i]
			pale.A = 50
			band.Color, band.Width = pale, 0
			p.Add(band)
		}
		line, err := plotter.NewLine(g.points(c, 0))
		if err != nil {
			return err
		}
		line.Color = inks[i]
		p.Add(line)
		p.Legend.Add(c.Name, line)
	}
	// Leave room for the legend above the curves.
	p.Y.Max += 0.09 * float64(len(g.Curves)) * (p.Y.Max - p.Y.Min)
	return p.Save(18*vg.Centimeter, 9*vg.Centimeter, path)
}

// points is the curve, moved up by that many half-widths of its interval.
func (g Graph) points(c Curve, shift float64) plotter.XYs {
	points := make(plotter.XYs, len(c.Y))
	for i, y := range c.Y {
		if shift != 0 {
			y += shift * c.CI95[i]
		}
		points[i] = plotter.XY{X: float64(i * g.XStep), Y: y}
	}
	return points
}
