package route

import (
	"time"

	"gonum.org/v1/gonum/spatial/r2"
)

// weather decides what to do about a run of unusable pictures.
type weather struct {
	unusable int // pictures since the last usable one

	// A wait for the descent began at waitSince, and has had nowhere lower to
	// go since levelSince.
	waitSince, levelSince time.Time
	// waits counts those at waitPlace.
	waitPlace r2.Vec
	waits     int
}

func (w *weather) count(p Picture) {
	if w.unusable++; p.Usable {
		w.unusable = 0
	}
}

func (w *weather) waiting() bool { return !w.waitSince.IsZero() }

// waitTurns is the length of a gap, in radii of a turn, that is worth a wait.
const waitTurns = 0.6

// review starts and ends waits. Flying on while too high to see would leave a
// long gap, so the aircraft goes back to where the pictures failed and waits
// there for its descent.
func (s *Survey) review() {
	w, now := &s.weather, s.state.Time
	if s.interrupted {
		s.interrupted, w.waitSince = false, time.Time{}
		s.choose()
		return
	}
	limits, periodS := &s.config.Limits, s.config.Camera.PeriodS
	descentS := (s.state.HeightM - s.goal.AltitudeM) / limits.DescentMps
	descending := descentS > periodS && s.state.HeightValid
	if w.waiting() {
		if descending {
			w.levelSince = now
		}
		longestS := 2 * (limits.MaxAltitudeM - limits.MinAltitudeM) / limits.DescentMps
		if w.unusable == 0 || now.Sub(w.levelSince).Seconds() > 4*periodS || now.Sub(w.waitSince).Seconds() > longestS {
			w.waitSince = time.Time{}
			s.choose()
		}
		return
	}
	if w.unusable < 2 || !descending || s.phase == Transit {
		return
	}
	size := s.config.swath(s.state.HeightM)
	gapM := (float64(s.album.blind)*periodS+descentS)*s.motion.speedMps - size.alongM - 2*size.frontM
	if gapM < waitTurns*s.motion.turnM() {
		return
	}
	if distance(w.waitPlace, s.motion.position) > s.motion.joinM()+size.alongM {
		w.waitPlace, w.waits = s.motion.position, 0
	}
	if w.waits++; w.waits > 1+Retries {
		return
	}
	w.waitSince, w.levelSince = now, now
	s.album.forgetBlind()
	if s.choose(); s.phase < Returning {
		s.phase = Waiting
	}
}
