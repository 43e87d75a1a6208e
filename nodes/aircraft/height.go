package aircraft

import (
	"math"
	"time"

	"harrier/algo/flight"
	"harrier/algo/guard"
	"harrier/msgs"
)

const (
	// groundSmoothingS keeps a hedge or one stray echo from moving the aircraft.
	groundSmoothingS = 1
	// terrainMarginM is how far the aircraft falls behind a slope of 9% at 15 m/s,
	// through that smoothing and its own response.
	terrainMarginM = 3
	// stuckM is a climb or descent over which a working range sensor's reading
	// changes. It is less than that margin, since the error grows until then.
	stuckM = 2
	// unseenMps is how fast the height may have changed while odometry was not trusted.
	unseenMps = 3
	// leastUpright is the cosine of the greatest tilt at which a range still measures the ground below.
	leastUpright = 0.7
)

// ground follows the ground's height in the odometry's frame, so that the
// height above it has the odometry's rate and survives a gap in the ranges.
type ground struct {
	levelM     float64
	ranged     bool // a range sensor has been heard
	measuredAt time.Time
	vouchedAt  time.Time // when a range last agreed with levelM or set it

	reading  float32 // the latest range
	readingZ float64 // the height in the odometry's frame when it was first given
}

// measure takes a range from an aircraft at heightZ in the odometry's frame.
func (g *ground) measure(now time.Time, m *msgs.Range, heightZ, upright float64) {
	if m.Range != g.reading {
		g.reading, g.readingZ = m.Range, heightZ
	}
	switch echo := m.Range > 0 && m.Range >= m.MinRange && m.Range < m.MaxRange; {
	case upright < leastUpright:
	case echo && math.Abs(heightZ-g.readingZ) > stuckM:
		// Believed, a stuck sensor would let the aircraft descend for ever.
	case echo:
		share := 1.0
		if !g.measuredAt.IsZero() {
			share = 1 - math.Exp(-now.Sub(g.measuredAt).Abs().Seconds()/groundSmoothingS)
		}
		g.levelM += share * (heightZ - float64(m.Range)*upright - g.levelM)
		g.measuredAt, g.vouchedAt = now, now
	case m.Range >= m.MaxRange && m.MaxRange > 0 && heightZ-g.levelM > 0.9*float64(m.MaxRange)*upright:
		// No echo is right when the ground is out of reach. Lower down it
		// means fog, water or a fault.
		g.vouchedAt = now
	}
}

// bridge keeps the height continuous across a reset of the estimator, from
// the last trusted state to the first of the next trusted run. There is no
// telling which side of the jump was right, and to believe a height that is
// too great is to fly into the ground.
func (g *ground) bridge(before, after flight.State) {
	shiftM := unexplained(before, after).Z
	toleranceM := jumpM + unseenMps*after.Time.Sub(before.Time).Abs().Seconds()
	switch {
	case g.measuredAt.IsZero() && math.Abs(g.levelM+shiftM) < toleranceM:
		g.levelM = 0 // it is back where it began
	case math.Abs(shiftM) > toleranceM:
		g.levelM += shiftM
	}
}

// problem says what is wrong with the height, or is "", and whether a descent
// can rely on it.
func (g *ground) problem(now time.Time, p *OdometryParams) (text string, valid bool) {
	switch ranging := p.Height == "range" || p.Height == "auto" && g.ranged; {
	case ranging && guard.Stale(now, g.vouchedAt, p.PeriodS):
		return "no valid reading on topic range: the height above ground is not trusted", false
	case !ranging && g.levelM < 0:
		return "odometry's height has jumped down and there is no range sensor: the height above ground is not trusted", false
	case !ranging && g.levelM > 0:
		// Whichever side of the jump was right, the aircraft is no lower than this says.
		return "odometry's height has jumped up and there is no range sensor: flying on the height from before", true
	}
	return "", true
}
