package msgs

import "math"

// FovDeg is the field of view across the picture. It is 180, or NaN, for a
// camera that has not been calibrated.
func (m *CameraInfo) FovDeg() float64 {
	return 2 * math.Atan(float64(m.Width)/2/m.K[0]) * 180 / math.Pi
}
