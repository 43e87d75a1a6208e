package field

import (
	"math"

	"github.com/paulmach/orb"
)

// Origin is the place on the Earth of the local frame's (0, 0).
type Origin struct{ LatitudeDeg, LongitudeDeg float64 }

// The WGS 84 ellipsoid.
const (
	equatorRadiusM = 6378137.0
	flattening     = 1 / 298.257223563
	eccentricity2  = flattening * (2 - flattening)
	radian         = math.Pi / 180
)

// Local projects longitude and latitude, in degrees, onto the plane that
// touches the ellipsoid at the origin.
func (o Origin) Local(lonLat orb.Point) orb.Point {
	sin0, cos0 := math.Sincos(o.LatitudeDeg * radian)
	sin, cos := math.Sincos(lonLat[1] * radian)
	sinLon, cosLon := math.Sincos((lonLat[0] - o.LongitudeDeg) * radian)
	n0, n := normalRadiusM(sin0), normalRadiusM(sin)
	outward, up := n*cos*cosLon-n0*cos0, (n*sin-n0*sin0)*(1-eccentricity2)
	if outward*cos0+up*sin0 < -equatorRadiusM {
		// The far side of the Earth would fold back onto the plane.
		return orb.Point{0, math.Pi * equatorRadiusM}
	}
	return orb.Point{n * cos * sinLon, up*cos0 - outward*sin0}
}

// Geographic is the inverse of Local.
func (o Origin) Geographic(p orb.Point) orb.Point {
	lonLat := orb.Point{o.LongitudeDeg, o.LatitudeDeg}
	for range 6 { // each step gains two digits within MaxExtentM
		q := o.Local(lonLat)
		lonLat[0] += (p[0] - q[0]) / (equatorRadiusM * radian * math.Cos(lonLat[1]*radian))
		lonLat[1] += (p[1] - q[1]) / (equatorRadiusM * radian)
	}
	lonLat[0] = math.Remainder(lonLat[0], 360)
	return lonLat
}

func normalRadiusM(sinLatitude float64) float64 {
	return equatorRadiusM / math.Sqrt(1-eccentricity2*sinLatitude*sinLatitude)
}
