package sight

import "math"

// A shutter infers the exposure time from the smear, for a camera that reports
// none. Its averages are in seconds.
type shutter struct {
	length average
	// cos and sin resolve the length by twice its angle to the direction of travel.
	cos, sin average
	// hidden is how much could go unseen in pictures so faint.
	hidden average
}

// add takes a picture whose ground moved by pxPerS, and the smear expected of it.
func (s *shutter) add(p Picture, pxPerS, expectedPx, spreadPx float64) {
	const (
		kept = 0.96
		// Smear that is hard to measure reads short, and one wild figure must count for little.
		readsShort, wildPx = 1.06, 1.5
		// grainPx is the error of the measurement in the boldest picture.
		grainPx = 1
	)
	blur := p.Reading.BlurPx
	weight := pxPerS * pxPerS / (blur.Err*blur.Err + spreadPx*spreadPx + 0.1)
	exposureS := min(readsShort*blur.Value, expectedPx+max(wildPx, 2*spreadPx)) / pxPerS
	sin, cos := math.Sincos(2 * (p.Reading.BlurRad + math.Atan2(p.State.Velocity.Y, p.State.Velocity.X) - p.State.Yaw))
	s.length.add(exposureS, weight, kept)
	s.cos.add(exposureS*cos, weight, kept)
	s.sin.add(exposureS*sin, weight, kept)
	s.hidden.add(math.Sqrt(max(0, blur.Err*blur.Err-grainPx*grainPx))/pxPerS, weight, kept)
}

// exposureS is the mean, as far as the smears line up. The ground's grain passes
// for a short smear, but points every way, where travel keeps to one.
func (s *shutter) exposureS() float64 {
	const (
		priorWeight = 1 / (0.01 * 0.01)
		// Shake scatters true smears too, but leaves at least this share of them in line.
		leastAligned = 0.7
	)
	aligned := math.Hypot(s.cos.with(0, priorWeight), s.sin.with(0, priorWeight))
	return min(s.length.with(0, priorWeight), aligned/leastAligned+s.hidden.with(0, priorWeight))
}
