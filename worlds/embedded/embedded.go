// Package embedded is the simulator that needs Go alone. It renders only the
// pixels that someone will look at: a few windows for the nodes, and one round
// each marker for the judge.
package embedded

import (
	"image"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/worlds"
	"harrier/worlds/camera"
	"harrier/worlds/ground"
	"harrier/worlds/helicopter"
)

// A frame is a mosaic of windows of WindowPx, one from each cell of a grid
// over the picture.
const (
	WindowPx                   = 48
	windowsAcross, windowsDown = 4, 3
)

// A preview has this many bins across, each the mean of samples by samples.
const previewBins, previewSamples = 64, 3

// World is a helicopter over level ground.
type World struct {
	site     *worlds.Site
	ground   ground.Ground
	aircraft *helicopter.Helicopter
	// seeds gives one seed to each photograph, so that a marker's noise does
	// not depend on what else was rendered.
	seeds *rand.Rand

	room          camera.Darkroom
	window, frame *image.Gray
	preview       *image.Gray16
	fine, binned  []float32
}

// Open starts a hover at a height over the field's starting corner. The seed
// chooses the part of the site's ground that the field lies on.
func Open(site *worlds.Site, heightM float64, seed uint64) *World {
	start, geometry := site.Field.Start(), site.Camera.Geometry
	rows := max(1, previewBins*geometry.HeightPx/geometry.WidthPx)
	const spreadM = 20_000
	seeds := rand.New(rand.NewPCG(seed, 5))
	return &World{
		site:     site,
		ground:   ground.Shifted(site.Ground, spreadM*seeds.Float64(), spreadM*seeds.Float64()),
		aircraft: helicopter.Hovering(r3.Vec{X: start.X(), Y: start.Y(), Z: heightM}, 0),
		seeds:    seeds,
		window:   image.NewGray(image.Rect(0, 0, WindowPx, WindowPx)),
		frame:    image.NewGray(image.Rect(0, 0, windowsAcross*WindowPx, windowsDown*WindowPx)),
		preview:  image.NewGray16(image.Rect(0, 0, previewBins, rows)),
		fine:     make([]float32, previewBins*rows*previewSamples*previewSamples),
		binned:   make([]float32, previewBins*rows),
	}
}

// Step implements worlds.World.
func (w *World) Step(dt time.Duration, command *helicopter.Command, wind r3.Vec) (helicopter.State, float64, error) {
	w.aircraft.Step(dt, command, wind)
	return w.aircraft.State, w.aircraft.Position.Z, nil
}

var rooms = sync.Pool{New: func() any { return new(camera.Darkroom) }}

// Shoot implements worlds.World.
func (w *World) Shoot(shot *camera.Shot, pixels bool) (worlds.Picture, error) {
	const meteringColumns = 12
	seed := w.seeds.Uint64()
	shot.Mispoint(rand.New(rand.NewPCG(seed, math.MaxUint64)))
	shot.Meter(w.ground, meteringColumns)
	picture := worlds.Picture{Reads: func(marker int) bool {
		room := rooms.Get().(*camera.Darkroom)
		defer rooms.Put(room)
		room.Load(shot)
		m := w.site.Markers[marker]
		return m.Read(shot, m.Render(shot, w.ground, room, rand.New(rand.NewPCG(seed, uint64(marker)+1))))
	}}
	if pixels {
		rng := rand.New(rand.NewPCG(seed, 0))
		w.printWindows(shot, rng)
		w.printPreview(shot, rng)
		picture.Frame, picture.Preview = w.frame, w.preview
	}
	return picture, nil
}

// printWindows places the windows at random, without regard to the markers.
func (w *World) printWindows(shot *camera.Shot, rng *rand.Rand) {
	w.room.Load(shot)
	cell := image.Pt(shot.Geometry.WidthPx/windowsAcross, shot.Geometry.HeightPx/windowsDown)
	for i := range windowsAcross * windowsDown {
		column, row := i%windowsAcross, i/windowsAcross
		at := image.Pt(column*cell.X+rng.IntN(max(1, cell.X-WindowPx)), row*cell.Y+rng.IntN(max(1, cell.Y-WindowPx)))
		negative, bounds := w.room.Negative(w.window.Rect.Add(at))
		w.ground.Fill(negative, shot.View(bounds, 1))
		w.room.Develop(w.frame.SubImage(w.window.Rect.Add(image.Pt(column, row).Mul(WindowPx))).(*image.Gray), rng)
	}
}

func (w *World) printPreview(shot *camera.Shot, rng *rand.Rand) {
	binPx := float64(shot.Geometry.WidthPx) / previewBins
	view := shot.View(shot.Frame(), binPx/previewSamples)
	view.Width, view.Height = previewBins*previewSamples, w.preview.Rect.Dy()*previewSamples
	w.ground.Fill(w.fine, view)
	clear(w.binned)
	for row := range view.Height {
		bins := w.binned[row/previewSamples*previewBins:][:previewBins]
		for i, reflectance := range w.fine[row*view.Width:][:view.Width] {
			bins[i/previewSamples] += reflectance / (previewSamples * previewSamples)
		}
	}
	shot.Bin(w.preview.Pix, w.binned, int(binPx*binPx), rng)
}

// Close implements worlds.World.
func (w *World) Close() error { return nil }
