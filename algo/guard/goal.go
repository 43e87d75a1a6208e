package guard

import (
	"math"
	"time"

	"harrier/algo/flight"
	"harrier/algo/number"
)

// Goal returns the safe setting nearest to want, and why it differs. stale is
// None, or names an input of the caller's that is stale: StaleOdometry if that
// is one of them, and then s is ignored. The guard watches the pictures itself.
//
// The result is inside the envelope whatever the arguments. Until an altitude
// is known, its altitude is the highest allowed.
func (g *Guard) Goal(now time.Time, want flight.Setting, s flight.State, stale Reason) (flight.Setting, Reason) {
	if !number.Finite(want.SpeedMps, want.AltitudeM) {
		want = flight.Setting{SpeedMps: math.Inf(1)}
		if stale == None {
			stale = NotANumber
		}
	}
	b := g.advance(now, s, stale)
	altitudeM, altitudeWhy := g.altitudeGoal(want.AltitudeM, b)
	speedMps, speedWhy := g.speedGoal(now, want.SpeedMps, altitudeM, s, b.hold)
	g.goal, g.goalAt, g.rising = flight.Setting{SpeedMps: speedMps, AltitudeM: altitudeM}, now, speedWhy == Rate
	return g.goal, max(b.hold, altitudeWhy, speedWhy)
}

func (g *Guard) altitudeGoal(wantM float64, b bounds) (float64, Reason) {
	low, high := min(b.low.heightM, b.high.heightM), b.high.heightM
	switch lastM := g.goal.AltitudeM; {
	case math.IsNaN(g.heldM):
		return high, b.hold
	case b.hold != None:
		return number.Clamp(g.heldM, low, high), b.hold
	case wantM < low:
		return low, b.low.why
	case wantM > high:
		return high, b.high.why
	case wantM != lastM && math.Abs(wantM-lastM) < g.config.AltitudeDeadBandM &&
		low < min(wantM, lastM) && max(wantM, lastM) < high: // a limit can always be reached exactly
		return lastM, DeadBand
	}
	return wantM, None
}

// speedGoal limits only rises: slowing down is always allowed at once.
func (g *Guard) speedGoal(now time.Time, wantMps, altitudeM float64, s flight.State, hold Reason) (float64, Reason) {
	l := &g.config.Limits
	lowerM := altitudeM
	if g.heldM < lowerM {
		lowerM = g.heldM
	}
	capMps, why := g.speedCap(lowerM, hold)
	lastMps, riseMps := g.goal.SpeedMps, l.AccelerationMps2*elapsedS(now, g.goalAt, g.config.Camera.PeriodS)
	switch {
	case g.goalAt.IsZero() && hold == None:
		lastMps = max(l.NominalSpeedMps, s.SpeedMps())
	case g.goalAt.IsZero():
		lastMps = l.NominalSpeedMps
	case hold != None:
		// What slowed the aircraft may still be there, unseen.
		riseMps = 0
	}

	speedMps := number.Clamp(wantMps, l.MinSpeedMps, capMps)
	switch rise := speedMps - lastMps; {
	case rise > 0 && rise < g.config.SpeedDeadBandMps && speedMps < capMps && lastMps >= l.MinSpeedMps && !g.rising:
		return lastMps, DeadBand
	case rise > riseMps:
		return max(lastMps+riseMps, l.MinSpeedMps), Rate
	case wantMps > capMps:
		return speedMps, why
	case wantMps < l.MinSpeedMps:
		return speedMps, Envelope
	}
	return speedMps, None
}
