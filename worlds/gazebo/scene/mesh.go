package scene

import (
	"bytes"
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
)

// A mesh is flat faces of one material, as the text of a Wavefront OBJ file.
type mesh struct {
	obj             bytes.Buffer
	vertices, faces int
	// grain turns a place on the ground into a place on the texture: its length
	// is repeats to a metre, and its direction that of the texture's rows.
	grain r2.Vec
}

// face adds a convex polygon whose corners run anticlockwise, seen from outside.
func (m *mesh) face(corners ...r3.Vec) {
	normal := r3.Unit(r3.Cross(r3.Sub(corners[1], corners[0]), r3.Sub(corners[2], corners[0])))
	fmt.Fprintf(&m.obj, "vn %.4f %.4f %.4f\n", normal.X, normal.Y, normal.Z)
	m.faces++
	for _, c := range corners {
		at := r2.Vec{X: c.X, Y: c.Y}
		fmt.Fprintf(&m.obj, "v %.3f %.3f %.3f\nvt %.5f %.5f\n", c.X, c.Y, c.Z, r2.Dot(m.grain, at), r2.Cross(m.grain, at))
	}
	m.obj.WriteString("f")
	for range corners {
		m.vertices++
		fmt.Fprintf(&m.obj, " %d/%[1]d/%d", m.vertices, m.faces)
	}
	m.obj.WriteString("\n")
}

// band joins two rings of as many corners, the second above the first.
func (m *mesh) band(lower, upper []r3.Vec) {
	for i := range lower {
		next := (i + 1) % len(lower)
		m.face(lower[i], lower[next], upper[next], upper[i])
	}
}

// ring is a level, regular polygon. With four corners, its sides face the compass points.
func ring(centre r3.Vec, radiusM float64, corners int) []r3.Vec {
	points := make([]r3.Vec, corners)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + 0.5) / float64(corners))
		points[i] = r3.Add(centre, r3.Vec{X: radiusM * cos, Y: radiusM * sin})
	}
	return points
}

// square is level, and faces the compass points.
func square(centre r3.Vec, sideM float64) []r3.Vec { return ring(centre, sideM/math.Sqrt2, 4) }

func above(p r3.Vec, heightM float64) r3.Vec { return r3.Add(p, r3.Vec{Z: heightM}) }
