package gazebo

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"

	"harrier/algo/srgb"
	"harrier/worlds"
	"harrier/worlds/camera"
	"harrier/worlds/gazebo/link"
)

// A darkroom turns Gazebo's frames, which are sharp and clear in any weather, into photographs.
type darkroom struct {
	// rgb is the frame of the present moment, once it has been asked for.
	rgb         []byte
	reflectance []float32
	frame       *image.Gray
	room        camera.Darkroom
	rng         *rand.Rand
}

func newDarkroom(site *worlds.Site, seed uint64) darkroom {
	width, height := site.Camera.Geometry.WidthPx, site.Camera.Geometry.HeightPx
	return darkroom{
		reflectance: make([]float32, width*height),
		frame:       image.NewGray(image.Rect(0, 0, width, height)),
		rng:         rand.New(rand.NewPCG(seed, 6)),
	}
}

// Shoot implements worlds.World. Markers are read from the very pixels that
// the nodes are shown, so it develops them all whoever will look.
func (w *World) Shoot(shot *camera.Shot, _ bool) (worlds.Picture, error) {
	if err := w.render(); err != nil {
		return worlds.Picture{}, err
	}
	w.develop(shot)
	identified := w.read(shot)
	return worlds.Picture{Frame: w.frame, Reads: func(marker int) bool { return slices.Contains(identified, marker) }}, nil
}

// render fills reflectance with what Gazebo's camera sees now.
func (w *World) render() error {
	if w.rgb != nil {
		return nil
	}
	reply, err := w.ask(link.Request{Shoot: true})
	if err != nil {
		return err
	}
	if len(reply.RGB) != 3*len(w.reflectance) {
		return fmt.Errorf("a frame from Gazebo has %d bytes, not %d", len(reply.RGB), 3*len(w.reflectance))
	}
	w.rgb = reply.RGB
	for i := range w.reflectance {
		pixel := w.rgb[3*i:][:3]
		w.reflectance[i] = srgb.Luminance(srgb.Linear8[pixel[0]], srgb.Linear8[pixel[1]], srgb.Linear8[pixel[2]])
	}
	return nil
}

// develop repeats the frame's outermost pixels into the margin that the blur draws on.
func (d *darkroom) develop(shot *camera.Shot) {
	shot.MeanReflectance = camera.Mean(d.reflectance)
	d.room.Load(shot)
	negative, bounds := d.room.Negative(d.frame.Rect)
	width, height, margin := d.frame.Rect.Dx(), d.frame.Rect.Dy(), -bounds.Min.X
	for y := range bounds.Dy() {
		from, to := d.reflectance[max(0, min(y-margin, height-1))*width:][:width], negative[y*bounds.Dx():]
		copy(to[margin:], from)
		for x := range margin {
			to[x], to[margin+width+x] = from[0], from[width-1]
		}
	}
	d.room.Develop(d.frame, d.rng)
}

// read returns the markers that are identified in the frame. Each is looked
// for from the aircraft's height above that marker, which a slope changes.
func (w *World) read(shot *camera.Shot) (identified []int) {
	seen := *shot
	for i, m := range w.site.Markers {
		seen.State.HeightM = shot.State.Position.Z - w.scene.MarkerElevationM(m)
		if seen.State.HeightM > 0 && m.Window(&seen).In(w.frame.Rect) && m.Read(&seen, w.frame) {
			identified = append(identified, i)
		}
	}
	return identified
}
