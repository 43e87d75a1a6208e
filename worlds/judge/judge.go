package judge

import (
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/paulmach/orb"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/worlds/camera"
)

// A survey has passed when it reaches both shares.
const (
	PassIdentified   = 0.95
	PassPhotographed = 0.995
)

// BenchmarkMarkers is how many markers lie on the benchmark's field.
const BenchmarkMarkers = 2000

// Scatter lays markers at random on a field.
func Scatter(f *field.Field, count int, cellM float64, rng *rand.Rand) []Marker {
	markers := make([]Marker, count)
	for i, p := range Points(f, count, rng) {
		markers[i] = NewMarker(p.X(), p.Y(), cellM, rng)
	}
	return markers
}

// Points draws places at random on a field.
func Points(f *field.Field, count int, rng *rand.Rand) []orb.Point {
	bound := f.Area.Bound()
	points := make([]orb.Point, 0, count)
	for len(points) < count {
		p := orb.Point{bound.Left() + rng.Float64()*(bound.Right()-bound.Left()), bound.Bottom() + rng.Float64()*(bound.Top()-bound.Bottom())}
		if f.Contains(p) {
			points = append(points, p)
		}
	}
	return points
}

// A Reader reports whether a marker, by its index, is identified in one
// photograph that holds it. It is safe for concurrent use.
type Reader func(marker int) bool

// Photo is a photograph that was kept.
type Photo struct {
	*camera.Shot
	Reads Reader
}

// Score is the judge's verdict. Each figure is a share, from 0 to 1.
type Score struct {
	Identified, Photographed float64
	// Overlapped is the share of the field that lies in the middle of a
	// photograph, clear of the margins that the least overlaps ask for.
	Overlapped float64
}

// Passed reports whether the survey did its job.
func (s Score) Passed() bool {
	return s.Identified >= PassIdentified && s.Photographed >= PassPhotographed
}

// Judge reads each marker once, from the kept photograph that holds it and
// whose centre is nearest.
func Judge(f *field.Field, limits flight.Limits, markers []Marker, kept []Photo) Score {
	album := newAlbum(kept)
	var identified, next atomic.Int64
	var readers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		readers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(markers); i = int(next.Add(1)) - 1 {
				if photo := album.nearest(markers[i]); photo != nil && photo.Reads(i) {
					identified.Add(1)
				}
			}
		})
	}
	readers.Wait()

	const probes = 20000
	score := Score{Identified: float64(identified.Load()) / float64(len(markers))}
	var photographed, overlapped float64
	for _, p := range Points(f, probes, rand.New(rand.NewPCG(4, 4))) {
		inside, central := album.holds(p, limits)
		photographed, overlapped = photographed+inside, overlapped+central
	}
	score.Photographed, score.Overlapped = photographed/probes, overlapped/probes
	return score
}

// An album finds the photographs that may hold a point, through a grid.
type album struct {
	cellM float64
	cells map[[2]int][]*Photo
}

func newAlbum(photos []Photo) album {
	reachM := func(p *Photo) float64 { return math.Hypot(p.Geometry.FootprintM(p.State.HeightM)) / 2 }
	a := album{cellM: 1, cells: map[[2]int][]*Photo{}}
	for i := range photos {
		a.cellM = max(a.cellM, reachM(&photos[i])/2)
	}
	for i := range photos {
		at, reach := photos[i].State.Position, reachM(&photos[i])
		low, high := a.cell(at.X-reach, at.Y-reach), a.cell(at.X+reach, at.Y+reach)
		for x := low[0]; x <= high[0]; x++ {
			for y := low[1]; y <= high[1]; y++ {
				a.cells[[2]int{x, y}] = append(a.cells[[2]int{x, y}], &photos[i])
			}
		}
	}
	return a
}

func (a album) cell(xM, yM float64) [2]int {
	return [2]int{int(math.Floor(xM / a.cellM)), int(math.Floor(yM / a.cellM))}
}

func (a album) nearest(m Marker) *Photo {
	var found *Photo
	least := math.Inf(1)
	for _, p := range a.cells[a.cell(m.X, m.Y)] {
		if d := math.Hypot(m.X-p.State.Position.X, m.Y-p.State.Position.Y); d < least && m.Window(p.Shot).In(p.Frame()) {
			found, least = p, d
		}
	}
	return found
}

// holds gives 1 for a point in a photograph, and 1 for a point in its middle.
func (a album) holds(p orb.Point, limits flight.Limits) (inside, central float64) {
	for _, photo := range a.cells[a.cell(p.X(), p.Y())] {
		u, v := photo.Project(p.X(), p.Y())
		across, along := math.Abs(2*u/float64(photo.Geometry.WidthPx)-1), math.Abs(2*v/float64(photo.Geometry.HeightPx)-1)
		if across <= 1-limits.SideOverlap && along <= 1-limits.ForwardOverlap {
			return 1, 1
		}
		if across <= 1 && along <= 1 {
			inside = 1
		}
	}
	return inside, 0
}
