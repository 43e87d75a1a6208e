package mission

import (
	"fmt"
	"math"
	"strings"

	"harrier/algo/flight"
)

// Camera is a camera as its data sheet has it.
type Camera struct {
	Name                         string
	SensorWidthMm, FocalLengthMm float64
	WidthPx, HeightPx            int
	// Portrait says that the picture's height lies across the track.
	Portrait bool
	// MinPeriodS is the least time between pictures; 0 when unknown.
	MinPeriodS float64
}

// Presets are common survey cameras, with the figures of QGroundControl's
// camera list.
var Presets = []Camera{
	{"canon-s100", 7.6, 5.2, 4000, 3000, false, 0},
	{"micasense-rededge", 4.8, 5.5, 1280, 960, false, 0},
	{"parrot-sequoia-rgb", 6.17, 4.9, 4608, 3456, false, 1},
	{"ricoh-gr-ii", 23.7, 18.3, 4928, 3264, false, 0},
	{"sentera-65r", 29.9, 27.4, 9344, 7000, false, 0.3},
	{"sony-a6000-16mm", 23.5, 16, 6000, 4000, false, 1},
	{"sony-a7r-iv-35mm", 35.7, 35, 9504, 6336, false, 1},
	{"sony-rx1r-ii", 35.9, 35, 7952, 5304, false, 1},
	{"yuneec-e90", 13.3056, 8.29, 5472, 3648, false, 1.3},
}

// Preset finds a camera by name.
func Preset(name string) (Camera, error) {
	var names []string
	for _, c := range Presets {
		if strings.EqualFold(c.Name, strings.Join(strings.Fields(name), "-")) {
			return c, nil
		}
		names = append(names, c.Name)
	}
	return Camera{}, fmt.Errorf("unknown camera %q: choose one of %s", name, strings.Join(names, ", "))
}

func (c Camera) apply(to *flight.Camera) {
	to.WidthPx, to.HeightPx = c.WidthPx, c.HeightPx
	if c.Portrait {
		to.WidthPx, to.HeightPx = c.HeightPx, c.WidthPx
	}
	acrossMm := c.SensorWidthMm * float64(to.WidthPx) / float64(c.WidthPx)
	to.FovDeg = 2 * math.Atan(acrossMm/2/c.FocalLengthMm) * 180 / math.Pi
	to.PeriodS = max(to.PeriodS, c.MinPeriodS)
}

// Settings is how a survey was planned to be flown. What is zero was not said.
type Settings struct {
	Camera Camera
	// The overlaps are shares.
	SideOverlap, ForwardOverlap float64
	AltitudeM                   float64
}

// Validate reports a camera or an overlap that cannot be flown.
func (s Settings) Validate() error {
	const mostOverlap, leastPx, mostPx = 0.95, 16, 20_000
	for _, overlap := range []float64{s.SideOverlap, s.ForwardOverlap} {
		if !(overlap >= 0 && overlap <= mostOverlap) {
			return fmt.Errorf("an overlap of %g%% is not between 0 and %g%%", 100*overlap, 100*mostOverlap)
		}
	}
	c := s.Camera
	ratio := c.SensorWidthMm / c.FocalLengthMm
	if c != (Camera{}) && (!(ratio > 0.02 && ratio < 20) || min(c.WidthPx, c.HeightPx) < leastPx || max(c.WidthPx, c.HeightPx) > mostPx) {
		return fmt.Errorf("no survey camera has %d×%d pixels on a sensor %g mm wide behind a %g mm lens",
			c.WidthPx, c.HeightPx, c.SensorWidthMm, c.FocalLengthMm)
	}
	return nil
}

// Apply puts the camera and the overlaps in place of the given ones. With a
// camera, the altitude stands for a ground resolution, which is then the
// coarsest allowed.
func (s Settings) Apply(camera *flight.Camera, limits *flight.Limits) {
	if s.SideOverlap > 0 {
		limits.SideOverlap = s.SideOverlap
	}
	if s.ForwardOverlap > 0 {
		limits.ForwardOverlap = s.ForwardOverlap
	}
	if s.Camera == (Camera{}) {
		return
	}
	s.Camera.apply(camera)
	if s.AltitudeM > 0 {
		limits.MaxAltitudeM = max(limits.MinAltitudeM, min(limits.MaxAltitudeM, s.AltitudeM))
	}
}
