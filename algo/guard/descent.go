package guard

import "time"

const (
	// probeShare is the share of its height that the aircraft may give up
	// unjudged: too little to change a picture measurably.
	probeShare = 0.08
	// levelBandM is the descent that tells going down from flying level.
	levelBandM   = 1
	maxDoublings = 4
)

// descent makes each descent earn the next. The last height at which the
// picture was usable, or clearer than before, is proven. Below it the aircraft
// is on trial, and a trial that levels off without a gain is undone.
type descent struct {
	provenM   float64
	reference Picture
	// worsened is set when the picture has got worse during the trial. Fog can
	// thicken faster than the aircraft descends, so the trial is then judged
	// against the worse picture and may go as far again, once.
	worsened bool

	levelM  float64 // the height at levelAt, since when it has not gone down
	levelAt time.Time

	failures int
	undoneAt time.Time
	waitS    float64 // from undoneAt to the next trial; 0 when not waiting
}

// limit returns the lowest height allowed now.
func (d *descent) limit(now time.Time, heightM float64, p Picture, c *Config) (float64, Reason) {
	if heightM < d.levelM-levelBandM || heightM > d.levelM+levelBandM || now.Before(d.levelAt) {
		d.levelM, d.levelAt = heightM, now
	}
	if now.Before(d.undoneAt) {
		d.undoneAt = now
	}
	onTrial := heightM < d.provenM*(1-probeShare)
	// The window has to fill with pictures from the new height.
	settled := now.Sub(d.levelAt).Seconds() > max(windowSize*c.Camera.PeriodS, 3)

	switch {
	case p.Usable:
		d.prove(heightM, p)
	case d.waitS > 0 && now.Sub(d.undoneAt).Seconds() < d.waitS:
		return d.provenM, DescentUndone
	case d.waitS > 0:
		d.waitS, d.provenM, d.reference, d.worsened = 0, heightM, p, false
	case heightM > d.provenM-levelBandM:
		d.provenM, d.reference, d.worsened = max(d.provenM, heightM), p, false
	case d.reference.clearerThan(p):
		d.reference, d.worsened = p, onTrial
	case !onTrial:
	case p.clearerThan(d.reference):
		d.prove(heightM, p)
	case settled:
		climbS := (d.provenM - heightM) / c.Limits.ClimbMps
		d.undoneAt, d.waitS = now, climbS+c.RetryS*float64(int(1)<<min(d.failures, maxDoublings))
		d.failures++
		return d.provenM, DescentUndone
	}

	lowestM := d.provenM * (1 - c.TrialShare)
	if d.worsened {
		lowestM *= 1 - c.TrialShare
	}
	return lowestM, DescentUnproven
}

func (d *descent) prove(heightM float64, p Picture) {
	*d = descent{provenM: heightM, reference: p, levelM: d.levelM, levelAt: d.levelAt}
}
