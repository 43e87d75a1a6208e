package aircraft

import (
	"math"
	"time"

	"harrier/algo/flight"
	"harrier/algo/guard"
	"harrier/msgs"
	"harrier/ros"
)

const (
	// SurveyPeriod is the longest usual time between messages on
	// survey_status, and on on_survey.
	SurveyPeriod = time.Second
	// steadySpan is how long the course has to have been straight.
	steadySpan = time.Second
	// turnRadps is a change of course faster than gusts cause on a line.
	turnRadps = 0.15
	// slack is the share of the least speed and altitude that an aircraft on a
	// line keeps, whatever it undershoots by.
	slack = 0.75
)

// survey holds the word of the guide and of the vehicle node on whether the
// aircraft is on a line. Either may be absent.
type survey struct{ guide, vehicle word }

type word struct {
	heardAt time.Time
	off     bool
	since   time.Time // when it last turned from off to on, on the odometry's clock
}

func (w *word) hear(a *Aircraft, on bool) {
	if w.off && on {
		s, _ := a.State()
		w.since = s.Time
	}
	w.off, w.heardAt = !on, a.node.Now()
}

func (w *word) denies(now, at time.Time) bool {
	if guard.Stale(now, w.heardAt, SurveyPeriod.Seconds()) {
		return false
	}
	return w.off || at.Before(w.since) && w.since.Sub(at) < otherClock
}

// FollowSurvey is Follow for a node that calls Surveying. It also subscribes
// to survey_status and on_survey.
func FollowSurvey(n *ros.Node, p *Params) *Aircraft {
	a := Follow(n, p)
	n.Subscribe("survey_status", ros.Sensor, func(m *msgs.SurveyStatus) { a.survey.guide.hear(a, m.Phase == msgs.SurveyStatusLine) })
	n.Subscribe("on_survey", ros.Sensor, func(m *msgs.Bool) { a.survey.vehicle.hear(a, m.Data) })
	return a
}

// Surveying is At for a learner. It reports true only for steady flight along
// a survey line, which may climb or change speed: not for take-off, landing,
// hovering, transit, a turn, or a height that is in doubt.
func (a *Aircraft) Surveying(stamp msgs.Time) (flight.State, bool) {
	now := a.node.Now()
	s, ok := a.At(stamp)
	if !ok || a.survey.guide.denies(now, s.Time) || a.survey.vehicle.denies(now, s.Time) {
		return s, false
	}
	before, ok := a.tracker.At(now, s.Time.Add(-steadySpan))
	return s, ok && steady(before, s, &a.params.Limits)
}

func steady(before, s flight.State, l *flight.Limits) bool {
	u, v := before.Velocity, s.Velocity
	turned := math.Atan2(u.X*v.Y-u.Y*v.X, u.X*v.X+u.Y*v.Y)
	return s.HeightValid && s.HeightM >= slack*l.MinAltitudeM &&
		min(before.SpeedMps(), s.SpeedMps()) >= slack*l.MinSpeedMps &&
		math.Abs(turned) <= turnRadps*steadySpan.Seconds()
}
