package pilot

import (
	"math"

	"harrier/algo/flight"
)

// feel finds the reference by feedback, when a detector gives a quality and
// nothing says what limits it. It moves speed and altitude together, which
// helps against haze and against smear alike.
type feel struct {
	// pace runs from 0, the lowest and slowest, to 1.
	pace    float64
	started bool
}

func (f *feel) reference(c *Config, o *Observation) reference {
	const (
		gainPerS = 0.1
		// lead keeps the pace near what is flown, so that it does not wind up.
		lead = 0.15
	)
	l := c.Limits
	flown := math.Log(max(o.State.HeightM, 1)/l.MinAltitudeM) / max(math.Log(l.MaxAltitudeM/l.MinAltitudeM), 1e-9)
	if !f.started {
		f.pace, f.started = flown, true
	}
	// Quality has little room above the target, so that room counts for more.
	excess := o.Quality - c.Scene.TargetQuality
	if excess > 0 {
		excess *= 0.2 / (1 - c.Scene.TargetQuality)
	}
	f.pace = max(0, min(f.pace+gainPerS*c.Camera.PeriodS*excess, flown+lead, 1))
	between := func(low, high float64) float64 { return low * math.Pow(high/low, f.pace) }
	r := reference{Setting: flight.Setting{SpeedMps: between(l.MinSpeedMps, l.MaxSpeedMps), AltitudeM: between(l.MinAltitudeM, l.MaxAltitudeM)}}
	if o.Blank {
		// Smear does not make a picture blank, and crawling would only prolong a lake or a fog bank.
		r.SpeedMps = l.NominalSpeedMps
	}
	return r
}
