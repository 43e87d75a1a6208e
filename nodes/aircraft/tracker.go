package aircraft

import (
	"time"

	"harrier/algo/flight"
	"harrier/algo/guard"
	"harrier/msgs"
)

const (
	// settling is how long odometry has to behave before it is trusted again.
	settling = time.Second
	// otherClock is a difference between stamp and arrival too large to be a delay.
	otherClock = 10 * time.Second
	// longestDelay is the same, for a difference that arises in flight.
	longestDelay = time.Minute
)

// Tracker turns odometry and ranges into states that can be flown on. Its
// methods take the time on the node's clock, and allocate nothing.
type Tracker struct {
	params  *OdometryParams
	motion  motion
	ground  ground
	history history

	twist   msgs.Vector3
	twistAt time.Time

	skew    time.Duration // the node's clock less the odometry's
	newest  time.Time     // the latest stamp
	heardAt time.Time
	// fault is what was last wrong; "" once odometry has settled.
	fault string
	// doubted is set from a fault until states have agreed for the settling
	// time, counted from runStart.
	doubted  bool
	runStart flight.State

	trusted   flight.State
	trustedAt time.Time
	upright   float64
}

// NewTracker returns a tracker that follows changes to p.
func NewTracker(p *OdometryParams) *Tracker { return &Tracker{params: p} }

func (t *Tracker) patienceS() float64 { return guard.MissedPeriods * t.params.PeriodS }

// Odometry takes a message that has just arrived.
func (t *Tracker) Odometry(now time.Time, m *msgs.Odometry) {
	t.update(now, m.Header.Stamp, &m.Pose.Pose, m.Twist.Twist.Linear)
}

// Twist takes the velocity that goes with the next poses.
func (t *Tracker) Twist(now time.Time, m *msgs.TwistStamped) {
	t.twist, t.twistAt = m.Twist.Linear, now
}

// Pose takes a pose that has just arrived. Without a recent twist it counts as missed.
func (t *Tracker) Pose(now time.Time, m *msgs.PoseStamped) {
	if !guard.Stale(now, t.twistAt, t.params.PeriodS) {
		t.update(now, m.Header.Stamp, &m.Pose, t.twist)
	}
}

func (t *Tracker) update(now time.Time, stamp msgs.Time, pose *msgs.Pose, linear msgs.Vector3) {
	t.heardAt = now
	s, upright, ok := t.params.decode(pose, linear)
	if !ok {
		t.doubt("odometry holds numbers that no aircraft could have")
		return
	}
	if s.Time = stamp.Time(); stamp == (msgs.Time{}) {
		s.Time = now
	}
	if !t.timely(now, s.Time) {
		return
	}
	if fault := t.motion.check(s, t.patienceS()); fault != "" {
		t.doubt(fault)
		return
	}
	if t.doubted {
		if t.runStart.Time.IsZero() {
			t.runStart = s
		}
		if s.Time.Sub(t.runStart.Time) < settling {
			return
		}
		if !t.trustedAt.IsZero() {
			t.ground.bridge(t.trusted, t.runStart)
		}
	}
	s.HeightM = s.Position.Z + t.params.OriginM - t.ground.levelM
	_, s.HeightValid = t.ground.problem(now, t.params)
	if !t.ground.measuredAt.IsZero() {
		s.HeightMarginM = terrainMarginM
	}
	t.trusted, t.trustedAt, t.upright, t.doubted, t.fault = s, now, upright, false, ""
	t.history.add(s)
}

func (t *Tracker) doubt(fault string) {
	t.fault, t.doubted, t.runStart = fault, true, flight.State{}
}

// timely reports whether a stamp is newer than the last and recent enough. It
// follows a clock that was never the node's, or that has been set.
func (t *Tracker) timely(now, stamp time.Time) bool {
	last, delay := t.newest, now.Sub(stamp)
	lateS := (delay - t.skew).Seconds()
	// Lateness is a delay only if it came with no jump in the stamps, is less than a link
	// could hold back, and is not the end of an earlier difference between the clocks.
	set := stamp.Sub(last).Abs() > otherClock || lateS > longestDelay.Seconds() || delay.Abs().Seconds() <= t.patienceS()
	if last.IsZero() || lateS < -t.patienceS() || lateS > t.patienceS() && set {
		if !last.IsZero() {
			t.doubt("odometry's clock has jumped")
		}
		skew := time.Duration(0)
		if delay < 0 || delay > otherClock {
			skew = delay
		}
		t.trusted.Time = t.trusted.Time.Add(t.skew - skew)
		t.skew, t.motion, t.history.count = skew, motion{}, 0
		last, lateS = time.Time{}, (delay - skew).Seconds()
	}
	switch {
	case !stamp.After(last):
		t.fault = "odometry's stamps have stopped or gone back"
	case lateS > t.patienceS():
		t.fault = "odometry arrives late: check the link, the clocks and use_sim_time"
		t.newest = stamp
	default:
		t.newest = stamp
		return true
	}
	return false
}

// Range takes a reading of a range sensor that points down from the body.
func (t *Tracker) Range(now time.Time, m *msgs.Range) {
	if t.params.Height == "odometry" {
		return
	}
	t.ground.ranged = true
	if s, ok := t.State(now); ok {
		t.ground.measure(now, m, s.Position.Z+t.params.OriginM, t.upright)
	}
}

// State returns the latest trusted state, and false when it is stale or
// odometry is in doubt: then nothing may be flown on it or learned from it.
func (t *Tracker) State(now time.Time) (flight.State, bool) {
	return t.trusted, !t.doubted && !guard.Stale(now, t.trustedAt, t.params.PeriodS)
}

// At returns the state at a stamp of the last ten seconds, such as a
// picture's, and false if odometry was not trusted then or is not now. An
// unset stamp stands for the present.
func (t *Tracker) At(now, stamp time.Time) (flight.State, bool) {
	s, ok := t.State(now)
	if !ok || stamp.IsZero() || stamp.UnixNano() == 0 {
		return s, ok
	}
	return t.history.lookUp(stamp, t.patienceS())
}

// Problem says why the state or its height cannot be trusted, or is "".
func (t *Tracker) Problem(now time.Time) string {
	_, ok := t.State(now)
	switch {
	case ok:
		text, _ := t.ground.problem(now, t.params)
		return text
	case t.params.Source == "pose_twist" && guard.Stale(now, t.twistAt, t.params.PeriodS):
		return "waiting for velocities on topic twist"
	case t.params.Source == "pose_twist" && t.heardAt.IsZero():
		return "waiting for poses on topic pose"
	case t.heardAt.IsZero():
		return "waiting for odometry on topic odom"
	case t.fault == "" || guard.Stale(now, t.heardAt, t.params.PeriodS):
		return "odometry has stopped, or is slower than odometry.period_s"
	}
	return t.fault
}
