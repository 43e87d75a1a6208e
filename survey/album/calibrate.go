package album

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"sort"
	"strings"
	"time"

	"harrier/algo/flight"
	"harrier/algo/sight"
)

// Calibration is what the operator has shown to be good enough.
type Calibration struct {
	// Camera has the pictures' size. Its DetailM is the smallest detail that
	// can be read in every one of them.
	Camera flight.Camera
	// PixelsPerDetail holds the resolution to that of the pictures, since they
	// say nothing of a coarser one.
	PixelsPerDetail float64
	Accepted        []Accepted

	heightM float64
}

// Accepted is a picture, and the smallest detail that can be read in it.
type Accepted struct {
	Picture
	DetailM float64
}

// The details that are tried, in pixels, in steps of 1%.
const finestPx, detailStep, detailSteps = 1, 1.01, 400

// Calibrate finds the demand that the worst of some acceptable pictures just
// meets. They were taken by one camera, of a known field of view, at one height.
func Calibrate(pictures []Picture, camera flight.Camera, scene sight.Scene, heightM float64) (Calibration, error) {
	c := Calibration{Camera: camera, heightM: heightM}
	c.Camera.DetailM = 0
	for i, p := range pictures {
		switch first := pictures[0]; {
		case p.Err != nil:
			return c, p.Err
		case p.Blank:
			return c, fmt.Errorf("%s shows no ground, so it cannot say what is good enough", p.File)
		case p.Size != first.Size:
			return c, fmt.Errorf("%s has %d×%d pixels and %s has %d×%d: give pictures from one camera",
				p.File, p.Size.X, p.Size.Y, first.File, first.Size.X, first.Size.Y)
		case i == 0:
			c.Camera.WidthPx, c.Camera.HeightPx = p.Size.X, p.Size.Y
		}
	}
	// One picture cannot tell haze from plain ground, nor be sure of a smear over
	// it. To doubt both errs towards a demand that is too high, which costs only time.
	clearest := slices.MaxFunc(pictures, func(a, b Picture) int { return cmp.Compare(a.Transmission, b.Transmission) })
	for _, p := range pictures {
		p.Preview, p.Transmission = clearest.Preview, clearest.Transmission
		p.BlurPx.Value = max(0, p.BlurPx.Value-p.BlurPx.Err)
		detailM, ok := smallestDetailM(p, c.Camera, scene, heightM)
		if !ok {
			return c, fmt.Errorf("%s is too poor for any detail to be read in it: leave it out", p.File)
		}
		c.Accepted = append(c.Accepted, Accepted{p, detailM})
		c.Camera.DetailM = max(c.Camera.DetailM, detailM)
	}
	// The margin covers what the judgement of one picture varies by.
	const margin = 1.05
	c.Camera.DetailM = math.Ceil(margin*c.Camera.DetailM*1e4) / 1e4
	c.PixelsPerDetail = math.Floor(100*c.Camera.DetailM/c.Camera.ResolutionM(heightM)) / 100
	return c, nil
}

// smallestDetailM asks the eye that flies, once it has got used to pictures
// such as this one.
func smallestDetailM(p Picture, camera flight.Camera, scene sight.Scene, heightM float64) (float64, bool) {
	// Any speed serves, since the eye infers the exposure that gives the smear.
	const speedMps, settling = 10, 30
	eye := sight.Eye{Camera: camera, Scene: scene}
	seen := sight.Picture{
		State:   flight.State{Time: time.Unix(0, 0), Velocity: flight.Vec{X: speedMps}, HeightM: heightM, HeightValid: true},
		Reading: p.Reading, Preview: p.Preview,
	}
	detailM := func(step int) float64 {
		return finestPx * math.Pow(detailStep, float64(step)) * camera.ResolutionM(heightM)
	}
	usable := func(step int) bool {
		eye.Camera.DetailM = detailM(step)
		return eye.See(seen).Quality >= scene.UsableQuality
	}
	for range settling {
		usable(0)
	}
	step := sort.Search(detailSteps, usable)
	return detailM(step), step < detailSteps
}

// Print writes a ROS parameter file for all the nodes.
func (c Calibration) Print(out io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "# The smallest detail that can be read in each accepted picture, from %g m,\n# taking the haze to be that of the clearest:\n", c.heightM)
	for _, a := range c.Accepted {
		fmt.Fprintf(&text, "#   %.4f m  %q\n", a.DetailM, a.File)
	}
	fmt.Fprintf(&text, `/**:
  ros__parameters:
    camera:
      width_px: %d
      height_px: %d
      fov_deg: %.2f
      detail_m: %.4f
    guard:
      pixels_per_detail: %.2f
`, c.Camera.WidthPx, c.Camera.HeightPx, c.Camera.FovDeg, c.Camera.DetailM, c.PixelsPerDetail)
	_, err := io.WriteString(out, text.String())
	return err
}
