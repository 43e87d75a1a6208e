package quality

import (
	"bytes"
	"context"
	_ "embed" // for the peer's script
	"fmt"
	"image"
	"image/draw"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"harrier/algo/quality"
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
		frame, err := quality.NewFrame("rgb8", t.Width, t.Height, 3*t.Width, false, data)
		if err != nil {
			return nil, err
		}
		var measure quality.Spectral
		var preview [quality.PreviewWidth * quality.PreviewHeight]float32
		t.MeasureMs = medianMs(repeats, func() { measure.Measure(&frame, quality.Hints{}) })
		t.PreviewMs = medianMs(repeats, func() { quality.Preview(&frame, &preview) })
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

func (t *Timing) timeOpenCV(ctx context.Context, data []byte, repeats int) error {
	peer := exec.CommandContext(ctx, "/usr/bin/python3", "-c", openCVScript, strconv.Itoa(t.Width), strconv.Itoa(t.Height), strconv.Itoa(repeats))
	var complaint strings.Builder
	peer.Stdin, peer.Stderr = bytes.NewReader(data), &complaint
	out, err := peer.Output()
	if err != nil {
		return fmt.Errorf("timing OpenCV, which needs Debian's python3-opencv: %w\n%s", err, &complaint)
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

func medianMs(repeats int, work func()) float64 {
	times := make([]time.Duration, repeats)
	for i := range times {
		start := time.Now()
		work()
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[repeats/2].Seconds() * 1000
}
