// Package guard keeps goals and velocity setpoints safe, whatever asked for
// them. It does not learn, reads no clock and allocates nothing in flight.
package guard

import (
	"math"
	"time"

	"harrier/algo/flight"
	"harrier/algo/number"
)

const (
	// MissedPeriods is how many periods an input may miss before it is stale.
	MissedPeriods = 3
	// holdSlackM is how far the aircraft may stray before the altitude to hold
	// follows it: room to brake, without fighting a pilot who has moved it.
	holdSlackM = 2
)

// Stale reports whether an input last seen at that time has missed three
// periods. One never seen is stale, and so is one seen before the clock went back.
func Stale(now, seen time.Time, periodS float64) bool {
	ageS := now.Sub(seen).Seconds()
	return seen.IsZero() || ageS < 0 || ageS > MissedPeriods*periodS
}

// Guard is the state machine. Give it every picture with Observe, and pass
// requests through Goal or Velocity.
type Guard struct {
	config   Config
	pictures window
	descent  descent
	stopped  bool // the visibility has been below the minimum

	heldM    float64 // the altitude to hold; NaN until one is known
	goal     flight.Setting
	goalAt   time.Time
	rising   bool // the speed goal is on its way up, and the dead band must not stop it short
	command  flight.Vec
	movingAt time.Time
}

// New returns a guard that has seen nothing yet, and so holds.
func New(config Config) (*Guard, error) {
	g := &Guard{heldM: math.NaN()}
	if err := g.Configure(config); err != nil {
		return nil, err
	}
	return g, nil
}

// Configure changes the settings in flight. After an error the old ones stand.
func (g *Guard) Configure(config Config) error {
	if err := config.Validate(); err != nil {
		return err
	}
	g.config = config
	return nil
}

// Reset lifts a stop for low visibility and forgets earlier descents and
// requests. It is for an operator who starts again.
func (g *Guard) Reset() {
	*g = Guard{config: g.config, pictures: g.pictures, heldM: g.heldM}
}

// TakeOver forgets earlier descents and requests, and the altitude to hold. It
// is for when someone else has been flying.
func (g *Guard) TakeOver() {
	*g = Guard{config: g.config, pictures: g.pictures, stopped: g.stopped, heldM: math.NaN()}
}

// Stopped reports whether low visibility has stopped the survey.
func (g *Guard) Stopped() bool { return g.stopped }

// LowestM is the lowest altitude that a goal can have.
func (g *Guard) LowestM() float64 {
	low, _ := g.config.band()
	return low.heightM
}

// Observe takes the verdict on a picture that has just arrived. One that is
// not a number counts as missed.
func (g *Guard) Observe(now time.Time, p Picture) {
	if !number.Finite(p.Quality, p.Transmission, p.Contrast, p.VisibilityM) {
		return
	}
	g.pictures.add(now, p)
}

// tooThick reports a visibility below the minimum. A whiteout may have none
// to measure, and is below any. A camera on the ground sees nothing either.
func (g *Guard) tooThick(heightM float64) bool {
	p := &g.pictures.typical
	return g.pictures.full() && (p.VisibilityM > 0 || p.Blank) && p.VisibilityM < g.config.MinVisibilityM &&
		heightM > g.config.Limits.MinAltitudeM/2
}

// bounds is what the aircraft may do at one moment.
type bounds struct {
	hold      Reason // why requests are set aside, or None
	low, high altitudeBound
}

// advance moves the state machine on to now. stale is the caller's word on
// the inputs that only it can see.
func (g *Guard) advance(now time.Time, s flight.State, stale Reason) bounds {
	c := &g.config
	known := usable(s, stale)
	b := bounds{hold: stale}
	if Stale(now, g.pictures.seen, c.Camera.PeriodS) {
		b.hold = max(b.hold, StalePictures)
	}
	if !known {
		b.hold = max(b.hold, StaleOdometry)
	}
	if g.stopped = g.stopped || known && g.tooThick(s.HeightM); g.stopped {
		b.hold = LowVisibility
	}
	barred := g.descentBarred(s)
	switch {
	case !known:
	case math.IsNaN(g.heldM), b.hold == None && barred == None:
		g.heldM = s.HeightM
	default:
		g.heldM = number.Clamp(g.heldM, s.HeightM-holdSlackM, s.HeightM+holdSlackM)
	}

	b.low, b.high = c.band()
	if b.hold != None {
		return b
	}
	marginM := min(s.HeightMarginM, (b.high.heightM-b.low.heightM)/2)
	b.low.heightM, b.high.heightM = b.low.heightM+marginM, b.high.heightM-marginM
	lowestM, why := g.descent.limit(now, s.HeightM, g.pictures.typical, c)
	b.low.raise(min(lowestM, b.high.heightM), why)
	b.low.raise(s.HeightM-c.StepM, DescentStep)
	if barred != None {
		b.low.raise(g.heldM, barred)
	}
	return b
}

func usable(s flight.State, stale Reason) bool {
	return stale != StaleOdometry && number.Finite(s.HeightM, s.Position.X, s.Position.Y, s.SpeedMps())
}

func (g *Guard) descentBarred(s flight.State) Reason {
	switch {
	case !s.HeightValid:
		return NoHeight
	case g.config.NeedsFloor && g.config.FloorM == 0:
		return NoFloor
	}
	return None
}

// speedCap is the fastest speed allowed at a height, and why.
func (g *Guard) speedCap(heightM float64, hold Reason) (float64, Reason) {
	l := &g.config.Limits
	capMps, why := l.MaxSpeedMps, Envelope
	if overlap := max(g.config.overlapSpeedMps(heightM), l.MinSpeedMps); overlap < capMps {
		capMps, why = overlap, ForwardOverlap
	}
	if hold != None && l.NominalSpeedMps < capMps {
		return l.NominalSpeedMps, hold
	}
	return capMps, why
}

// elapsedS is the time since an earlier request, held between 0 and limitS so
// that a clock that jumps grants no large change.
func elapsedS(now, then time.Time, limitS float64) float64 {
	return number.Clamp(now.Sub(then).Seconds(), 0, limitS)
}
