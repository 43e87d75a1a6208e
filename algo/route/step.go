package route

import (
	"math"
	"time"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"harrier/algo/coverage"
	"harrier/algo/flight"
)

// takeOffShare is the share of the lowest altitude below which the aircraft
// only climbs.
const takeOffShare = 0.8

// Step returns the command for the next period. It allocates only when it
// chooses a line.
func (s *Survey) Step(state flight.State, goal flight.Setting, period time.Duration) Command {
	s.observe(state, goal)
	if state.HeightM < takeOffShare*s.config.Limits.MinAltitudeM && s.phase != Done {
		s.progress = watchdog{}
		return s.command(r2.Vec{}, period.Seconds())
	}
	if s.phase < Returning {
		s.passUnseen()
		s.review()
		s.goal.AltitudeM = s.underCeiling()
	}
	var wanted r2.Vec
	switch s.phase {
	case Waiting:
		wanted = s.wait()
	case Transit, Turn:
		wanted = s.approach(period.Seconds())
	case Line:
		wanted = s.follow()
	case Returning:
		wanted = s.goHome()
	}
	return s.command(wanted, period.Seconds())
}

// Hover is a step that brings the aircraft to a stop. The next Step chooses
// its line afresh.
func (s *Survey) Hover(state flight.State, period time.Duration) Command {
	s.observe(state, flight.Setting{SpeedMps: s.config.Limits.NominalSpeedMps, AltitudeM: state.HeightM})
	s.interrupted, s.progress = true, watchdog{}
	return s.command(r2.Vec{}, period.Seconds())
}

func (s *Survey) observe(state flight.State, goal flight.Setting) {
	limits, m := &s.config.Limits, s.Map()
	position := vec(m.ToMap(orb.Point{state.Position.X, state.Position.Y}))
	velocity := vec(m.ToMap(orb.Point{state.Velocity.X, state.Velocity.Y}))
	if s.state.Time.IsZero() {
		s.motion.velocity, s.yaw, s.interrupted = velocity, state.Yaw-m.Angle, true
	}
	if !s.homeSet {
		s.home, s.homeSet = position, true
	}
	s.state = state
	s.goal = flight.Setting{
		SpeedMps:  clamp(min(goal.SpeedMps, s.config.OverlapSpeedMps(state.HeightM)), limits.MinSpeedMps, limits.MaxSpeedMps),
		AltitudeM: clamp(goal.AltitudeM, limits.MinAltitudeM, limits.MaxAltitudeM),
	}
	// Behind a first-order lag, this point moves at exactly the commanded
	// velocity, so it is the one to steer.
	s.motion.position = r2.Add(position, r2.Scale(s.config.Tuning.ResponseS, velocity))
	s.motion.speedMps, s.motion.accelerationMps2 = s.goal.SpeedMps, limits.AccelerationMps2
	// An aircraft that is held back, by wind or by the guard, is not left behind.
	leadMps := limits.AccelerationMps2 * (s.config.Tuning.ResponseS + 0.5)
	s.motion.velocity = r2.Add(velocity, atMost(r2.Sub(s.motion.velocity, velocity), leadMps))
}

// heightAfterM is the height to expect after a time.
func (s *Survey) heightAfterM(timeS float64) float64 {
	change := clamp(s.goal.AltitudeM-s.state.HeightM, -s.config.Limits.DescentMps*timeS, s.config.Limits.ClimbMps*timeS)
	return max(s.state.HeightM+change, s.config.Limits.MinAltitudeM/2)
}

// plannedHeightM is the height at which the next line will be begun.
func (s *Survey) plannedHeightM() float64 {
	if s.weather.waiting() {
		return s.goal.AltitudeM
	}
	return s.heightAfterM(math.Sqrt(s.motion.turnM()))
}

// byCorners is the velocity along the way round the fence, until the target
// is in sight.
func (s *Survey) byCorners(target r2.Vec) (r2.Vec, bool) {
	for len(s.corners) > 0 {
		next := target
		if len(s.corners) > 1 {
			next = s.corners[1]
		}
		if !s.air.clear(s.motion.position, next) && distance(s.motion.position, s.corners[0]) > s.air.marginM/2 {
			return s.motion.towards(s.corners[0], s.motion.brakingMps(s.air.marginM, 0)), true
		}
		s.corners = s.corners[1:]
	}
	return r2.Vec{}, false
}

// approach flies to the line's entry.
func (s *Survey) approach(periodS float64) r2.Vec {
	m, ahead := s.motion, float64(s.line.forward)
	w := s.config.swath(s.plannedHeightM())
	entry := s.line.entry(s.Map(), w)
	if s.progress.stalled(s.state.Time, pathM(m.position, s.corners, entry)) {
		s.leaveLine()
		return m.velocity
	}
	wanted, detour := s.byCorners(entry)
	if detour || distance(m.position, entry) > m.joinM() {
		if !detour {
			wanted = m.towards(entry, m.speedMps)
		}
		if detour || distance(m.position, entry) > m.joinM()+w.acrossM {
			s.phase = Transit
		}
		s.face(m.velocity)
		return wanted
	}
	s.phase = Turn
	slackM := slackK * w.sideM
	slackS := math.Sqrt(2 * slackM / m.accelerationMps2)
	acceleration, timeS := m.join(entry, ahead, slackS)
	off := entry.Y - m.position.Y
	beside := math.Abs(off) < slackM+1 && math.Abs(off-m.velocity.Y*math.Abs(m.velocity.Y)/(2*m.accelerationMps2)) < slackM+1
	if timeS < 0.5 || beside && (entry.X-m.position.X)*ahead > -s.Map().ColumnM && m.velocity.X*ahead > -1 {
		s.phase, s.progress = Line, watchdog{}
		return s.follow()
	}
	if s.face(m.velocity); timeS < 2*settleS {
		s.yaw = heading(r2.Vec{X: ahead})
	}
	return atMost(r2.Add(m.velocity, r2.Scale(periodS/planShare, acceleration)), m.speedMps)
}

// follow flies the line as far from the covered ground as leaves no gap, now
// or at any point ahead.
func (s *Survey) follow() r2.Vec {
	m, l, grid := s.motion, &s.line, s.Map()
	ahead, w := float64(l.forward), s.config.swath(s.heightAfterM(0))
	_, end := l.extent(grid, w)
	leftM := (end - m.position.X) * ahead
	if leftM <= 0 || s.progress.stalled(s.state.Time, leftM) {
		// The pictures of the last few metres are not in yet.
		s.album.expect(coverage.Footprint{
			Centre: grid.ToLocal(point(m.position)), Yaw: grid.Angle,
			AcrossM: w.acrossM + 2*w.sideM, AlongM: w.alongM + 2*w.frontM + 4*grid.ColumnM,
		})
		s.leaveLine()
		return m.velocity
	}

	const lookaheadS, strideS = 14.0, 0.5
	alongMps := max(m.velocity.X*ahead, m.speedMps/2)
	y, sideways := m.position.Y*l.side, math.Inf(1)
	for t := 0.0; t < lookaheadS; t += strideS {
		from, to := l.index(grid.Column(m.position.X+ahead*alongMps*t)), l.index(grid.Column(m.position.X+ahead*alongMps*(t+strideS)))
		then, track := s.config.swath(s.heightAfterM(t+s.config.Tuning.ResponseS)), math.Inf(1)
		for _, st := range l.stations[from : to+1] {
			track = min(track, st.track(then))
		}
		sideways = min(sideways, m.sidewaysMps(track-y, min(t, leftM/alongMps)))
	}
	speed := min(m.speedMps, m.brakingMps(leftM, math.Sqrt(endK*m.accelerationMps2*w.acrossM)))
	lean := maxSlope / math.Hypot(1, maxSlope) * speed
	sideways = clamp(sideways, -1.3*lean, lean)
	wanted := r2.Vec{X: ahead * math.Sqrt(speed*speed-sideways*sideways), Y: sideways * l.side}
	s.yaw = heading(r2.Vec{X: ahead * alongMps, Y: m.velocity.Y})
	return wanted
}

// wait hovers at the line's entry.
func (s *Survey) wait() r2.Vec {
	entry := s.line.entry(s.Map(), s.config.swath(s.plannedHeightM()))
	if wanted, detour := s.byCorners(entry); detour {
		return wanted
	}
	s.yaw = heading(r2.Vec{X: float64(s.line.forward)})
	return s.motion.towards(entry, 0)
}

func (s *Survey) goHome() r2.Vec {
	const arrivedM, stoppedMps = 2, 0.5
	if s.interrupted {
		s.corners, _ = s.air.path(s.motion.position, s.home)
		s.interrupted = false
	}
	leftM := pathM(s.motion.position, s.corners, s.home)
	if leftM < arrivedM+s.air.marginM && s.state.SpeedMps() < stoppedMps || s.progress.stalled(s.state.Time, leftM) {
		s.phase = Done
	}
	s.face(s.motion.velocity)
	if wanted, detour := s.byCorners(s.home); detour {
		return wanted
	}
	return s.motion.towards(s.home, 0)
}

// face turns the nose along a velocity, unless it is too slow to have a direction.
func (s *Survey) face(velocity r2.Vec) {
	if length(velocity) > 1 {
		s.yaw = heading(velocity)
	}
}

// command moves the velocity towards the one wanted, as far as the fence and
// the aircraft allow.
func (s *Survey) command(wanted r2.Vec, periodS float64) Command {
	const heightGain, yawGain = 1.0, 2.5 // 1/s
	m, limits := s.motion, &s.config.Limits
	reach := func(v r2.Vec) r2.Vec {
		return r2.Add(m.velocity, atMost(r2.Sub(v, m.velocity), m.accelerationMps2*periodS))
	}
	velocity := reach(wanted)
	if s.air.near(m) {
		if velocity = reach(s.air.slide(m, wanted)); !s.air.canStop(m, velocity) {
			velocity = reach(r2.Vec{})
		}
	}
	velocity = atMost(velocity, limits.MaxSpeedMps)
	s.motion.velocity = velocity

	climb := clamp(heightGain*(s.goal.AltitudeM-s.state.HeightM), -limits.DescentMps, limits.ClimbMps)
	if !s.state.HeightValid || s.phase == Done {
		climb = 0
	}
	local, yawRate := s.Map().ToLocal(point(velocity)), s.config.Tuning.YawRateDegps*math.Pi/180
	return Command{
		Velocity:     flight.Vec{X: local[0], Y: local[1], Z: climb},
		YawRateRadps: clamp(yawGain*math.Remainder(s.yaw+s.Map().Angle-s.state.Yaw, 2*math.Pi), -yawRate, yawRate),
	}
}
