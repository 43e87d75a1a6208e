package guard

import (
	"math"
	"time"

	"github.com/paulmach/orb"

	"harrier/algo/flight"
	"harrier/algo/number"
)

const (
	// longestStepS bounds the acceleration granted after a gap in the calls.
	longestStepS = 0.5
	// fenceStepM is the finest step in which a path is checked against the
	// fence, and so also the distance kept from it.
	fenceStepM = 0.5
)

// Velocity returns the safe velocity nearest to want, in the east-north-up
// frame, and why it differs. stale is as for Goal. With no position or no
// setpoint to trust, the result is to hover.
func (g *Guard) Velocity(now time.Time, want flight.Vec, s flight.State, stale Reason) (flight.Vec, Reason) {
	if !number.Finite(math.Hypot(want.X, want.Y), want.Z) {
		want = flight.Vec{}
		if stale == None {
			stale = NotANumber
		}
	}
	b := g.advance(now, s, stale)
	if !usable(s, stale) {
		g.command, g.movingAt = flight.Vec{}, now
		return g.command, b.hold
	}
	if stale == StaleSetpoint {
		want = flight.Vec{}
	}
	if g.movingAt.IsZero() {
		g.command = s.Velocity // take over smoothly
	}
	v, horizontalWhy := g.horizontal(want, s, b.hold, elapsedS(now, g.movingAt, longestStepS))
	var verticalWhy Reason
	v.Z, verticalWhy = g.vertical(want.Z, s, b)
	g.command, g.movingAt = v, now
	return v, max(b.hold, horizontalWhy, verticalWhy)
}

func (g *Guard) horizontal(want flight.Vec, s flight.State, hold Reason, stepS float64) (flight.Vec, Reason) {
	why := None
	capMps, capWhy := g.speedCap(s.HeightM, hold)
	want, capped := shorten(want, capMps)
	if capped {
		why = capWhy
	}
	change, capped := shorten(flight.Vec{X: want.X - g.command.X, Y: want.Y - g.command.Y}, g.config.Limits.AccelerationMps2*stepS)
	if capped {
		why = max(why, Rate)
	}
	// Slowing down is allowed at once.
	v, _ := shorten(flight.Vec{X: g.command.X + change.X, Y: g.command.Y + change.Y}, math.Hypot(want.X, want.Y))
	if v, capped = shorten(v, g.fenceSpeedMps(s, v)); capped {
		why = Fence
	}
	return v, why
}

// fenceSpeedMps is the fastest that the aircraft may be sent along v.
func (g *Guard) fenceSpeedMps(s flight.State, v flight.Vec) float64 {
	c := &g.config
	at := s.Position
	if here := c.Fence.ClearanceM(orb.Point{at.X, at.Y}); here < fenceStepM {
		// On the fence or outside it, the only way is slowly inwards.
		if step, _ := shorten(v, fenceStepM); c.Fence.ClearanceM(orb.Point{at.X + step.X, at.Y + step.Y}) > here {
			return c.Limits.MinSpeedMps
		}
		return 0
	}
	// Momentum may be carrying the aircraft elsewhere than it is sent. It has
	// half the allowance, so that following the command does not trip it.
	if g.stoppableMps(at, s.Velocity, c.ResponseS/2) < s.SpeedMps() && s.SpeedMps() > c.Limits.MinSpeedMps {
		return 0
	}
	return g.stoppableMps(at, v, c.ResponseS)
}

// stoppableMps is the fastest speed along v from which the aircraft stops
// inside the fence. It looks no farther than v itself needs.
func (g *Guard) stoppableMps(from, v flight.Vec, responseS float64) float64 {
	speed, braking := min(math.Hypot(v.X, v.Y), 2*g.config.Limits.MaxSpeedMps), g.config.Limits.AccelerationMps2
	heading := math.Atan2(v.Y, v.X)
	north, east := math.Sincos(heading)
	for freeM := 0.0; freeM < speed*responseS+speed*speed/(2*braking); {
		clearanceM := g.config.Fence.ClearanceM(orb.Point{from.X + east*freeM, from.Y + north*freeM})
		if clear := clearanceM >= fenceStepM; !clear {
			return approachMps(max(freeM-fenceStepM, 0), braking, responseS)
		}
		freeM += clearanceM
	}
	return math.Inf(1)
}

func (g *Guard) vertical(wantMps float64, s flight.State, b bounds) (float64, Reason) {
	c := &g.config
	toward := func(heightM float64) float64 {
		gapM := heightM - s.HeightM
		return math.Copysign(approachMps(math.Abs(gapM), c.Limits.AccelerationMps2, c.ResponseS), gapM)
	}
	v, why := wantMps, None
	if b.hold != None {
		// Outside the band, holding means going no farther out.
		v = toward(number.Clamp(g.heldM, min(b.low.heightM, s.HeightM), max(b.high.heightM, s.HeightM)))
	} else {
		if limit := toward(b.high.heightM); v > limit {
			v, why = limit, b.high.why
		}
		// The lower bound comes last: where the two conflict, stay high.
		if limit := toward(b.low.heightM); v < limit {
			v, why = limit, b.low.why
		}
	}
	if s.HeightM >= b.high.heightM {
		v = min(v, 0)
	}
	if barred := g.descentBarred(s); barred != None && v < 0 {
		return 0, barred
	}
	if limited := number.Clamp(v, -c.Limits.DescentMps, c.Limits.ClimbMps); limited != v {
		return limited, max(why, Rate)
	}
	return v, why
}

// approachMps is the speed v from which an aircraft stops in gapM, after
// carrying on for responseS: the root of v·responseS + v²/(2·braking) = gapM.
func approachMps(gapM, brakingMps2, responseS float64) float64 {
	lost := brakingMps2 * responseS
	return math.Sqrt(lost*lost+2*brakingMps2*gapM) - lost
}

// shorten returns the horizontal part of v, no longer than limit, and whether
// that changed it by more than rounding.
func shorten(v flight.Vec, limit float64) (flight.Vec, bool) {
	length := math.Hypot(v.X, v.Y)
	if length <= limit {
		return flight.Vec{X: v.X, Y: v.Y}, false
	}
	return flight.Vec{X: v.X / length * limit, Y: v.Y / length * limit}, length > limit+1e-6
}
