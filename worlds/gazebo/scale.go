package gazebo

import (
	"fmt"
	"math"
	"slices"

	"harrier/worlds"
	"harrier/worlds/gazebo/scene"
	"harrier/worlds/judge"
	"harrier/worlds/scenario"
)

const (
	// widthPx is the widest picture that software rendering draws quickly.
	widthPx = 640
	// areaShare is how much of a built-in scenario's field is flown.
	areaShare = 0.5
	// maxFieldM bounds the meshes that have to be made and loaded.
	maxFieldM = 5000
	// Markers are no closer than this many of their own widths, which leaves room for trees.
	markerSpacing = 8
)

// Worlds lists the names of the worlds. The first is the default.
func Worlds() []string { return scene.Names() }

// Shorten returns a scenario with a smaller field, and weather that passes as
// much faster, so that a survey meets the same weather at the same stages.
func Shorten(s *scenario.Scenario) *scenario.Scenario {
	short, side := *s, math.Sqrt(areaShare)
	short.WidthM, short.LengthM, short.RepeatS = side*s.WidthM, side*s.LengthM, areaShare*s.RepeatS
	short.Weather, short.Patches = slices.Clone(s.Weather), slices.Clone(s.Patches)
	for i := range short.Weather {
		p := &short.Weather[i]
		p.AtS, p.RampS = areaShare*p.AtS, areaShare*p.RampS
	}
	for i := range short.Patches {
		p := &short.Patches[i]
		p.XM, p.YM, p.RadiusM, p.EdgeM = side*p.XM, side*p.YM, side*p.RadiusM, side*p.EdgeM
	}
	return &short
}

// Adapt fits a site to a world. The camera gets fewer pixels, and the markers
// and exposures grow to match, so that from any height a marker covers as many
// pixels as before and is smeared over as many. Markers that then crowd an
// earlier one are left out.
func Adapt(site *worlds.Site, world string) error {
	landscape, err := scene.Named(world)
	if err != nil {
		return err
	}
	if b := site.Field.Area.Bound(); max(b.Right()-b.Left(), b.Top()-b.Bottom()) > maxFieldM {
		return fmt.Errorf("the field spans %.0f by %.0f m, and Gazebo's limit is %d m a side", b.Right()-b.Left(), b.Top()-b.Bottom(), maxFieldM)
	}
	site.Ranged = landscape.Slope > 0

	geometry := &site.Camera.Geometry
	scale := max(1, float64(geometry.WidthPx)/widthPx)
	geometry.WidthPx, geometry.HeightPx = min(widthPx, geometry.WidthPx), int(math.Round(float64(geometry.HeightPx)/scale))
	geometry.DetailM *= scale
	site.Camera.Slowdown = scale

	var spaced []judge.Marker
	for _, m := range site.Markers {
		m.CellM *= scale
		crowds := func(other judge.Marker) bool {
			return math.Hypot(other.X-m.X, other.Y-m.Y) < markerSpacing*judge.Cells*m.CellM
		}
		if !slices.ContainsFunc(spaced, crowds) {
			spaced = append(spaced, m)
		}
	}
	site.Markers = spaced
	return nil
}
