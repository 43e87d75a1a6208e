// Package judge scores a simulated survey. It alone knows where the markers
// are, and nothing that flies sees its results.
package judge

import (
	"image"
	"math"
	"math/rand/v2"

	"harrier/algo/srgb"
	"harrier/worlds/camera"
	"harrier/worlds/ground"
)

// A marker is Cells by Cells squares, half of them dark and half light.
const (
	Cells            = 4
	DarkReflectance  = 0.1
	LightReflectance = 0.3
)

// Marker lies square to the compass, centred on X and Y.
type Marker struct {
	X, Y, CellM float64
	// Pattern has a bit set for each light cell, row by row from the south-west.
	Pattern uint16
}

// NewMarker returns a marker with a random pattern.
func NewMarker(xM, yM, cellM float64, rng *rand.Rand) Marker {
	m := Marker{X: xM, Y: yM, CellM: cellM}
	for _, cell := range rng.Perm(Cells * Cells)[:Cells*Cells/2] {
		m.Pattern |= 1 << cell
	}
	return m
}

// Light reports whether a cell is light.
func (m Marker) Light(column, row int) bool { return m.Pattern>>(row*Cells+column)&1 == 1 }

// Window returns the pixels of a shot that hold the marker.
func (m Marker) Window(s *camera.Shot) image.Rectangle {
	u, v := s.Project(m.X, m.Y)
	sin, cos := math.Sincos(s.State.Yaw)
	reach := Cells/2*m.CellM/s.Geometry.ResolutionM(s.State.HeightM)*(math.Abs(sin)+math.Abs(cos)) + 1
	return image.Rect(int(math.Floor(u-reach)), int(math.Floor(v-reach)), int(math.Ceil(u+reach)), int(math.Ceil(v+reach)))
}

// Paint lays the marker over the reflectance of a view, giving each pixel the
// share of each cell that its area covers.
func (m Marker) Paint(dst []float32, v ground.View) {
	pixel := math.Hypot(v.StepX, v.StepY) / m.CellM
	// overlap gives the first cell under a pixel, and the share of the pixel that lies on it.
	overlap := func(centre float64) (int, float64) {
		start := centre/m.CellM + Cells/2 - pixel/2
		first := math.Floor(start)
		return int(first), min(1, (first+1-start)/pixel)
	}
	for row := range v.Height {
		x, y := v.RowStart(row)
		for i := range v.Width {
			column, onColumn := overlap(x + float64(i)*v.StepX - m.X)
			course, onCourse := overlap(y + float64(i)*v.StepY - m.Y)
			if column < -1 || column >= Cells || course < -1 || course >= Cells {
				continue
			}
			out := &dst[row*v.Width+i]
			under := float64(*out)
			south := onColumn*m.cell(column, course, under) + (1-onColumn)*m.cell(column+1, course, under)
			north := onColumn*m.cell(column, course+1, under) + (1-onColumn)*m.cell(column+1, course+1, under)
			*out = float32(onCourse*south + (1-onCourse)*north)
		}
	}
}

func (m Marker) cell(column, row int, outside float64) float64 {
	switch {
	case uint(column) >= Cells || uint(row) >= Cells:
		return outside
	case m.Light(column, row):
		return LightReflectance
	}
	return DarkReflectance
}

// Read reports whether every cell is read rightly from a picture that holds
// the marker's window: the middle half of each cell is sampled bilinearly and
// set against the marker's mean.
func (m Marker) Read(s *camera.Shot, picture *image.Gray) bool {
	u0, v0 := s.Project(m.X, m.Y)
	eastU, eastV := s.Project(m.X+m.CellM, m.Y)
	eastU, eastV = eastU-u0, eastV-v0
	// About a sample to a pixel, so that every pixel of the middle half counts.
	samples := max(3, int(math.Ceil(math.Hypot(eastU, eastV)/2)))
	var level [Cells * Cells]float64
	var mean float64
	for cell := range level {
		for k := range samples * samples {
			east := float64(cell%Cells) - Cells/2 + 0.25 + (float64(k%samples)+0.5)/float64(2*samples)
			north := float64(cell/Cells) - Cells/2 + 0.25 + (float64(k/samples)+0.5)/float64(2*samples)
			level[cell] += bilinear(picture, u0+east*eastU+north*eastV, v0+east*eastV-north*eastU)
		}
		mean += level[cell] / float64(len(level))
	}
	for cell, value := range level {
		if value > mean != m.Light(cell%Cells, cell/Cells) {
			return false
		}
	}
	return true
}

func bilinear(picture *image.Gray, u, v float64) float64 {
	left, top := math.Floor(u-0.5), math.Floor(v-0.5)
	fu, fv := u-0.5-left, v-0.5-top
	pix := picture.Pix[picture.PixOffset(int(left), int(top)):]
	at := func(i int) float64 { return float64(srgb.Linear8[pix[i]]) }
	return (1-fv)*((1-fu)*at(0)+fu*at(1)) + fv*((1-fu)*at(picture.Stride)+fu*at(picture.Stride+1))
}

// Render develops the marker's window of the shot that the darkroom holds.
func (m Marker) Render(s *camera.Shot, g ground.Ground, room *camera.Darkroom, rng *rand.Rand) *image.Gray {
	picture := image.NewGray(m.Window(s))
	negative, bounds := room.Negative(picture.Rect)
	view := s.View(bounds, 1)
	g.Fill(negative, view)
	m.Paint(negative, view)
	room.Develop(picture, rng)
	return picture
}
