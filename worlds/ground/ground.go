// Package ground gives the reflectance of the simulated ground: a made-up
// countryside, or real photographs laid as tiles.
package ground

// Ground is an endless surface. It is safe for concurrent use.
type Ground interface {
	// Fill writes the mean reflectance of each pixel of a view, row by row.
	Fill(dst []float32, v View)
}

// View is a grid of square pixels laid on the ground, in metres.
type View struct {
	Width, Height int
	// X and Y are the centre of the first pixel.
	X, Y float64
	// StepX and StepY lead to the next pixel of a row. The next row lies a
	// quarter turn clockwise from that, as in a picture taken from above.
	StepX, StepY float64
}

// RowStart is the centre of the first pixel of a row.
func (v View) RowStart(row int) (x, y float64) {
	return v.X + float64(row)*v.StepY, v.Y - float64(row)*v.StepX
}

// TexelM is the size of the finest detail: one pixel of the benchmark's camera
// at 20 m, so that the ground is never magnified.
const TexelM = 0.0074

// Shifted returns another part of the same ground.
func Shifted(g Ground, xM, yM float64) Ground { return shifted{g, xM, yM} }

type shifted struct {
	Ground
	xM, yM float64
}

func (s shifted) Fill(dst []float32, v View) {
	v.X += s.xM
	v.Y += s.yM
	s.Ground.Fill(dst, v)
}

// hash mixes the coordinates of a cell into 64 random bits (SplitMix64's finaliser).
func hash(i, j, salt int) uint64 {
	z := uint64(i)*0x9e3779b97f4a7c15 + uint64(j)*0xd1b54a32d192ed03 + uint64(salt)*0x8cb92ba72f3d8dd7
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// uniform is a number from 0 to 1 that belongs to a cell.
func uniform(i, j, salt int) float64 { return float64(hash(i, j, salt)>>11) / (1 << 53) }
