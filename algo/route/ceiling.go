package route

import (
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	// markLife is long enough to fly a line there and back.
	markLife = 200 * time.Second
	// markSlack keeps a goal that merely wavers from being held down.
	markSlack = 1.15
	// A goal clearedRatio times the marks' for clearedS shows that the weather
	// has lifted, and did not belong to the place.
	clearedRatio, clearedS = 1.4, 6
)

// ceiling remembers, for each column, the altitude that was asked for when the
// aircraft last passed. Fog that lies in one place is met again on the next
// line, and arriving too high would mean descending at a hover.
type ceiling struct {
	marks  []mark
	column int // where the aircraft is
	// aboveS is how long the goal has been far above the marks.
	aboveS float64
	// proven says that pictures have once been lost where the marks foretold
	// it. Until then the weather is taken to be the same everywhere.
	proven bool
}

type mark struct {
	altitudeM, y float64
	at           time.Time
}

// beside reports whether a mark is recent, and from a neighbouring line.
func (s *Survey) beside(k mark, w swath) bool {
	return s.state.Time.Sub(k.at) < markLife && math.Abs(k.y-s.motion.position.Y) < 2*w.acrossM
}

func (s *Survey) columnAt(p r2.Vec) int {
	return min(len(s.ceiling.marks)-1, max(0, s.Map().Column(p.X)))
}

// markGoal leaves the goal on the columns passed since the last step.
func (s *Survey) markGoal(w swath) {
	c, grid := &s.ceiling, s.Map()
	here := s.columnAt(s.motion.position)
	for ; c.column != here; c.column += max(-1, min(1, here-c.column)) {
		if old := c.marks[c.column]; !s.beside(old, w) || s.goal.AltitudeM < clearedRatio*old.altitudeM {
			c.aboveS = 0
		} else if c.aboveS += grid.ColumnM / s.motion.speedMps; c.aboveS > clearedS {
			clear(c.marks)
		}
		c.marks[c.column] = mark{s.goal.AltitudeM, s.motion.position.Y, s.state.Time}
	}
}

// underCeiling is the goal's altitude, lowered to leave time to descend to the
// marks along this line and back along the next. So it is never below an
// altitude that the planner has asked for a line away.
func (s *Survey) underCeiling() float64 {
	const stride = 4 // columns
	l, grid, limits := &s.line, s.Map(), &s.config.Limits
	w, altitudeM := s.config.swath(s.state.HeightM), s.goal.AltitudeM
	if s.markGoal(w); s.phase != Line && s.phase != Turn {
		return altitudeM
	}
	at, step := l.index(s.ceiling.column), stride
	for descentM := 0.0; at >= 0 && limits.MinAltitudeM+descentM < altitudeM; at += step {
		if k := s.ceiling.marks[l.first+at*l.forward]; s.beside(k, w) {
			altitudeM = min(altitudeM, markSlack*k.altitudeM+descentM)
		}
		if at+step >= len(l.stations) {
			step = -stride
		}
		descentM += limits.DescentMps * stride * grid.ColumnM / s.motion.speedMps
	}
	if s.weather.unusable >= 2 && altitudeM < min(s.goal.AltitudeM, s.state.HeightM) {
		s.ceiling.proven = true
	}
	if !s.ceiling.proven {
		return s.goal.AltitudeM
	}
	return altitudeM
}
