package route

import (
	"math"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"
)

func vec(p orb.Point) r2.Vec   { return r2.Vec{X: p[0], Y: p[1]} }
func point(v r2.Vec) orb.Point { return orb.Point{v.X, v.Y} }

func length(v r2.Vec) float64      { return math.Sqrt(r2.Norm2(v)) }
func distance(a, b r2.Vec) float64 { return length(r2.Sub(a, b)) }
func heading(v r2.Vec) float64     { return math.Atan2(v.Y, v.X) }

// atMost shortens v to a length, if it is longer.
func atMost(v r2.Vec, limit float64) r2.Vec {
	if size := length(v); size > limit {
		return r2.Scale(limit/size, v)
	}
	return v
}
