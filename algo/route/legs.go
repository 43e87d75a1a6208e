package route

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"harrier/algo/number"
)

// This file gives the velocity wanted in each phase.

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
	// Any more slack leaves a dip in the frontier that every later line inherits.
	slackM := 0.02 * w.sideM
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
	// A last strip is finished only if that is quick, or it is worth finishing.
	const quickS = 10
	if s.album.enough && leftM > quickS*m.speedMps {
		s.Return()
		return m.velocity
	}
	if leftM <= 0 || s.progress.stalled(s.state.Time, leftM) {
		// The pictures of the last few metres are not in yet.
		last := s.config.footprint(Picture{Position: grid.ToLocal(point(m.position)), HeightM: s.heightAfterM(0), Yaw: grid.Angle})
		last.AlongM += 4 * grid.ColumnM
		s.album.expect(last)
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
	// The line ends at the speed of a half circle onto the next.
	speed := min(m.speedMps, m.brakingMps(leftM, math.Sqrt(m.accelerationMps2*w.acrossM/2)))
	lean := maxSlope / math.Hypot(1, maxSlope) * speed
	sideways = number.Clamp(sideways, -1.3*lean, lean)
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
