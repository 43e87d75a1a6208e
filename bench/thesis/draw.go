package thesis

import (
	"fmt"
	"path/filepath"

	"harrier/bench/chart"
)

// Draw writes the graphs to a folder, as graph1.png and so on.
func (r Result) Draw(dir string) error {
	for i, g := range r.Graphs {
		c := chart.Chart{Title: g.Title, X: g.XLabel}
		for _, curve := range g.Curves {
			line := chart.Line{Name: curve.Name, Y: curve.Y, Band: curve.CI95}
			for point := range curve.Y {
				line.X = append(line.X, float64(point*g.XStep))
			}
			c.Lines = append(c.Lines, line)
		}
		if err := c.Save(filepath.Join(dir, fmt.Sprintf("graph%d.png", i+1))); err != nil {
			return err
		}
	}
	return nil
}
