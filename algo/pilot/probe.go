package pilot

import (
	"math"
	"time"
)

// A probe is a brief dip. In level flight haze cannot be told from plain
// ground, and the estimate of it goes stale; a change of height over the same
// ground measures it afresh.
type probe struct {
	since time.Time // When the last one began.
	// depth is the share of the altitude that it gives up: negative where there
	// is no room below, and 0 when none is under way.
	depth float64
}

const (
	// probeDoubt is the doubt of the best altitude at which a probe is worth its cost in a turn.
	probeDoubt = 0.05
	probeDepth = 0.1
	probeRestS = 30
)

// factor is what to multiply the altitude by.
func (p *probe) factor(c *Config, o *Observation, r reference) float64 {
	ageS := o.State.Time.Sub(p.since).Abs().Seconds()
	// A dip narrows the swath, which costs less in a turn.
	worth := 2 * probeDoubt
	if o.State.SpeedMps() < 0.7*r.SpeedMps {
		worth = probeDoubt
	}
	switch {
	case p.depth != 0 && ageS > math.Abs(p.depth)*r.AltitudeM/c.Limits.DescentMps+c.Camera.PeriodS:
		p.depth = 0
	case p.depth == 0 && ageS > probeRestS*max(1, c.Camera.PeriodS) && r.sensitivity*o.Haze.Doubt > worth &&
		math.Abs(o.State.Velocity.Z) < c.Limits.DescentMps/4:
		p.since, p.depth = o.State.Time, probeDepth
		if r.AltitudeM*(1-probeDepth) < c.Limits.MinAltitudeM {
			p.depth = -2 * probeDepth
		}
	}
	return 1 - p.depth
}
