package quality

import (
	"context"
	_ "embed" // for the peer's script
	"fmt"
	"image"
	"image/draw"
	"math/rand/v2"
	"slices"
	"strconv"

	"harrier/algo/quality"
	"harrier/bench/timing"
	"harrier/formats/picture"
)

//go:embed opencv.py
var openCVScript string

// Timing is the median time for one raw rgb8 frame.
type Timing struct {
	Width     int     `json:"width"`
	Height    int     `json:"height"`
	MeasureMs float64 `json:"measure_ms"`
	PreviewMs float64 `json:"preview_ms"`
	// OpenCVMs is for the usual recipe, Laplacian(grey, CV_64F).var(), and
	// OpenCVTunedMs for 16-bit integers and meanStdDev.
	OpenCVMs      float64 `json:"opencv_ms"`
	OpenCVTunedMs float64 `json:"opencv_tuned_ms"`
}

// Time times the default measure beside OpenCV, on frames tiled from the first
// photograph below dir. The frames are smeared by 4 px, which takes the fit's
// longest path.
func Time(ctx context.Context, dir string, repeats int) ([]Timing, error) {
	spoilt, err := samplePicture(dir, 1)
	if err != nil {
		return nil, err
	}
	var timings []Timing
	for _, t := range []Timing{{Width: 640, Height: 480}, {Width: 1920, Height: 1080}, {Width: 5472, Height: 3648}} {
		data := rgb8(tiled(spoilt, t.Width, t.Height))
		if err := t.timeOurs(data, repeats); err != nil {
			return nil, err
		}
		if err := t.timeOpenCV(ctx, data, repeats); err != nil {
			return nil, err
		}
		timings = append(timings, t)
	}
	return timings, nil
}

// samplePicture spoils the first photograph below dir.
func samplePicture(dir string, seed uint64) (*image.RGBA, error) {
	files, err := picture.FilesIn(dir)
	if err != nil {
		return nil, err
	}
	ground, err := readScene(files[0])
	if err != nil {
		return nil, err
	}
	return ground.photograph(weather{smearPx: 4, smearRad: 1, transmission: 0.7, gain: 2, opticsSigmaPx: 0.7}, rand.New(rand.NewPCG(seed, 1))), nil
}

func (t *Timing) timeOurs(data []byte, repeats int) error {
	frame, err := quality.NewFrame("rgb8", t.Width, t.Height, 3*t.Width, false, data)
	if err != nil {
		return err
	}
	var measure quality.Spectral
	var preview [quality.PreviewWidth * quality.PreviewHeight]float32
	t.MeasureMs = timing.QuickMs(repeats, func() { measure.Measure(&frame, quality.Hints{}) })
	t.PreviewMs = timing.QuickMs(repeats, func() { quality.Preview(&frame, &preview) })
	return nil
}

// timeOpenCV takes a raw rgb8 frame or a JPEG.
func (t *Timing) timeOpenCV(ctx context.Context, data []byte, repeats int) error {
	out, err := timing.Python(ctx, "python3-opencv", openCVScript, data, strconv.Itoa(t.Width), strconv.Itoa(t.Height), strconv.Itoa(repeats))
	if err != nil {
		return err
	}
	_, err = fmt.Sscan(string(out), &t.OpenCVMs, &t.OpenCVTunedMs)
	return err
}

// tiled repeats a picture over a frame.
func tiled(p *image.RGBA, width, height int) *image.RGBA {
	frame := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := 0; y < height; y += p.Rect.Dy() {
		for x := 0; x < width; x += p.Rect.Dx() {
			draw.Draw(frame, p.Rect.Add(image.Pt(x, y)), p, image.Point{}, draw.Src)
		}
	}
	return frame
}

func rgb8(p *image.RGBA) []byte {
	data := make([]byte, 0, len(p.Pix)/4*3)
	for pixel := range slices.Chunk(p.Pix, 4) {
		data = append(data, pixel[:3]...)
	}
	return data
}
