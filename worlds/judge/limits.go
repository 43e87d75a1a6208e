package judge

import (
	"math"

	"github.com/paulmach/orb"

	"harrier/algo/field"
	"harrier/algo/flight"
)

// An autopilot does not track a setpoint exactly, so a flown figure breaks a
// limit when it passes it by more than these.
const (
	slackM   = 0.5
	slackMps = 0.3
)

// Referee counts the times that a flight breaks its limits.
type Referee struct {
	Limits flight.Limits
	Camera flight.Camera
	Fence  field.Fence
	// Violations counts each kind. One lasts until the limit is kept again.
	Violations map[string]int

	broken map[string]bool
}

// Total is the number of violations of all kinds.
func (r *Referee) Total() (total int) {
	for _, count := range r.Violations {
		total += count
	}
	return total
}

// Flown checks the aircraft's true state.
func (r *Referee) Flown(s flight.State) {
	l := &r.Limits
	r.check("altitude", s.HeightM >= l.MinAltitudeM-slackM && s.HeightM <= l.MaxAltitudeM+slackM)
	r.check("speed", s.SpeedMps() <= l.MaxSpeedMps+slackMps)
	r.check("climb", s.Velocity.Z <= l.ClimbMps+slackMps)
	r.check("descent", -s.Velocity.Z <= l.DescentMps+slackMps)
	r.check("fence", r.Fence.Contains(orb.Point{s.Position.X, s.Position.Y}))
}

// Asked checks a goal, which has no slack beyond its rounding to 32 bits.
func (r *Referee) Asked(goal flight.Setting) {
	const rounding = 1e-4
	l := &r.Limits
	r.check("goal", goal.SpeedMps >= l.MinSpeedMps-rounding && goal.SpeedMps <= l.MaxSpeedMps+rounding &&
		goal.AltitudeM >= l.MinAltitudeM-rounding && goal.AltitudeM <= l.MaxAltitudeM+rounding)
}

// Photographed checks the overlap of one photograph with the one before.
func (r *Referee) Photographed(before, s flight.State) {
	_, alongM := r.Camera.FootprintM((before.HeightM + s.HeightM) / 2)
	stepM := math.Hypot(s.Position.X-before.Position.X, s.Position.Y-before.Position.Y)
	r.check("forward overlap", stepM <= alongM*(1-r.Limits.ForwardOverlap)+slackMps*r.Camera.PeriodS)
}

func (r *Referee) check(limit string, kept bool) {
	if r.broken == nil {
		r.broken, r.Violations = map[string]bool{}, map[string]int{}
	}
	if r.broken[limit] == kept {
		if r.broken[limit] = !kept; !kept {
			r.Violations[limit]++
		}
	}
}
