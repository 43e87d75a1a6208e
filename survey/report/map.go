package report

import (
	"fmt"
	"html/template"
	"image"
	"image/color"
	"math"
	"strings"

	"github.com/paulmach/orb"

	"harrier/algo/coverage"
	"harrier/algo/number"
	"harrier/survey/logbook"
)

const (
	// mapSide is the longer side of a map, in pixels.
	mapSide = 600
	// The scale has a strip of this height above the map.
	scaleBarPx = 16
	// A longer track is thinned to this many points.
	maxTrackPoints = 3000
	// The track has this many colours, from the lowest height to the highest.
	heightBands = 6
	// Unusable pictures within a square of this side share one mark.
	markPx = 8
)

// The colours of the ground, which page.css repeats in the legend.
const (
	outside = iota
	covered
	spoiled
	missed
)

var groundColours = color.Palette{
	outside: color.Transparent,
	covered: color.RGBA{0xd7, 0xec, 0xd2, 0xff},
	spoiled: color.RGBA{0xfb, 0xd0, 0x7a, 0xff},
	missed:  color.RGBA{0xef, 0x8a, 0x84, 0xff},
}

// An atlas is one map for each flight, all of the same ground.
type atlas struct {
	Width, Height   int
	LowM, HighM     float64
	ScaleM, ScalePx float64
	Outline, Fence  string
	Maps            []flightMap
	bound           orb.Bound
	metresPerPx     float64
}

type flightMap struct {
	Title    string
	Ground   template.URL
	Track    [heightBands]string
	Unusable string
	Start    orb.Point
}

// A visit is a sample whose place is known.
type visit struct {
	*logbook.Sample
	coverage.Footprint
}

func visits(f *logbook.Flight) []visit {
	found := make([]visit, 0, len(f.Samples))
	for i := range f.Samples {
		if s := &f.Samples[i].State; number.Finite(s.Position.X, s.Position.Y, s.Yaw, s.HeightM) {
			acrossM, alongM := f.Camera.FootprintM(max(0, s.HeightM))
			found = append(found, visit{&f.Samples[i], coverage.Footprint{Centre: orb.Point{s.Position.X, s.Position.Y}, Yaw: s.Yaw, AcrossM: acrossM, AlongM: alongM}})
		}
	}
	return found
}

func drawMaps(flights []*logbook.Flight) (*atlas, error) {
	tracks := make([][]visit, len(flights))
	for i, f := range flights {
		if tracks[i] = visits(f); len(tracks[i]) == 0 {
			return nil, nil
		}
	}
	a := newAtlas(flights[0], tracks)
	for i, f := range flights {
		ground, err := pngURL(a.ground(f, tracks[i]))
		if err != nil {
			return nil, err
		}
		a.Maps = append(a.Maps, flightMap{title(i, f), ground, a.track(tracks[i]), a.unusable(tracks[i]), a.pixel(tracks[i][0].Centre)})
	}
	return a, nil
}

func newAtlas(f *logbook.Flight, tracks [][]visit) *atlas {
	a := &atlas{bound: tracks[0][0].Centre.Bound(), LowM: math.Inf(1), HighM: math.Inf(-1)}
	marginM := 10.0
	for _, track := range tracks {
		for _, v := range track {
			a.bound = a.bound.Extend(v.Centre)
			a.LowM, a.HighM = min(a.LowM, math.Round(v.State.HeightM)), max(a.HighM, math.Round(v.State.HeightM))
			marginM = max(marginM, v.AcrossM/2)
		}
	}
	if f.Field != nil {
		a.bound = a.bound.Union(f.Field.Area.Bound())
	}
	a.bound = a.bound.Pad(marginM)
	widthM, lengthM := a.bound.Right()-a.bound.Left(), a.bound.Top()-a.bound.Bottom()
	a.metresPerPx = max(widthM, lengthM) / mapSide
	a.bound.Max[1] += scaleBarPx * a.metresPerPx
	// A narrow map is widened, to hold its scale.
	a.Width, a.Height = max(mapSide/3, int(math.Ceil(widthM/a.metresPerPx))), int(math.Ceil(lengthM/a.metresPerPx))+scaleBarPx
	a.ScaleM = roundStep(mapSide / 12 * a.metresPerPx)
	a.ScalePx = math.Round(a.ScaleM / a.metresPerPx)
	if f.Field != nil {
		for _, polygon := range f.Field.Area {
			a.Outline += a.rings(polygon)
		}
		a.Fence = a.rings(f.Field.Fence.Exclusions)
	}
	return a
}

func (a *atlas) pixel(p orb.Point) orb.Point {
	return orb.Point{math.Round((p.X() - a.bound.Left()) / a.metresPerPx), math.Round((a.bound.Top() - p.Y()) / a.metresPerPx)}
}

func (a *atlas) rings(rings []orb.Ring) string {
	var path strings.Builder
	for _, ring := range rings {
		path.WriteString("M")
		for _, p := range ring {
			fmt.Fprintf(&path, "%g %g ", a.pixel(p).X(), a.pixel(p).Y())
		}
	}
	return path.String()
}

// ground colours the field by the best picture of each part. With no field, nothing is missed.
func (a *atlas) ground(f *logbook.Flight, track []visit) image.Image {
	area, unseen := orb.MultiPolygon{a.bound.ToPolygon()}, uint8(outside)
	if f.Field != nil {
		area, unseen = f.Field.Area, missed
	}
	whole := coverage.New(area, 0, a.metresPerPx)
	photographed, good := whole.Clone(), whole.Clone()
	for _, v := range track {
		photographed.Add(v.Footprint)
		if counts(f, v.Sample) {
			good.Add(v.Footprint)
		}
	}
	ground := image.NewPaletted(image.Rect(0, 0, a.Width, a.Height), groundColours)
	for i := range ground.Pix {
		p := orb.Point{a.bound.Left() + (float64(i%a.Width)+0.5)*a.metresPerPx, a.bound.Top() - (float64(i/a.Width)+0.5)*a.metresPerPx}
		switch {
		case !whole.Lacks(p):
		case photographed.Lacks(p):
			ground.Pix[i] = unseen
		case good.Lacks(p):
			ground.Pix[i] = spoiled
		default:
			ground.Pix[i] = covered
		}
	}
	return ground
}

// track returns a path for each band of height.
func (a *atlas) track(track []visit) (paths [heightBands]string) {
	var bands [heightBands]strings.Builder
	stride, before := len(track)/maxTrackPoints+1, -1
	for i := stride; i < len(track); i += stride {
		band := max(0, min(heightBands-1, int(heightBands*(track[i].State.HeightM-a.LowM)/max(heightBands, a.HighM-a.LowM))))
		from, to := a.pixel(track[i-stride].Centre), a.pixel(track[i].Centre)
		if band != before {
			fmt.Fprintf(&bands[band], "M%g %g", from.X(), from.Y())
		}
		fmt.Fprintf(&bands[band], " %g %g", to.X(), to.Y())
		before = band
	}
	for i := range paths {
		paths[i] = bands[i].String()
	}
	return paths
}

func (a *atlas) unusable(track []visit) string {
	var path strings.Builder
	marked := map[[2]int]bool{}
	for _, v := range track {
		p := a.pixel(v.Centre)
		if square := [2]int{int(p.X()) / markPx, int(p.Y()) / markPx}; !v.Usable && !marked[square] {
			marked[square] = true
			fmt.Fprintf(&path, "M%g %gh0", p.X(), p.Y())
		}
	}
	return path.String()
}
