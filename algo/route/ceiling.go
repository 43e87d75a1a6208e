package route

import (
	"math"
	"time"
)

var (
	ceilRate  = 1.0
	ceilAgeS  = 200.0
	ceilTol   = 1.15
	ceilAnt   = 1.0
	ceilRatio = 1.4
	ceilDoubt = 6.0
)

// ceiling remembers, for each column, the altitude that was asked for when the
// aircraft last passed. Fog that lies in one place is met again on the next
// line, and a climb at its edge would have to be undone at a hover.
type ceiling struct {
	marks  []mark
	column int // where the aircraft is
	// doubtS is how long the goal has been far above the marks.
	doubtS float64
}

type mark struct {
	altitudeM, y float64
	at           time.Time
}

// heightM is the height to fly towards: the goal, less any climb that there
// would be no time to undo.
func (s *Survey) heightM(periodS float64) float64 {
	c, m, grid := &s.ceiling, s.motion, s.Map()
	goalM, now := s.goal.AltitudeM, s.state.Time
	nearM := 2 * s.config.swath(s.state.HeightM).acrossM
	valid := func(k mark) bool {
		return now.Sub(k.at).Seconds() < ceilAgeS && math.Abs(k.y-m.position.Y) < nearM
	}
	here := min(len(c.marks)-1, max(0, grid.Column(m.position.X)))
	if old := c.marks[here]; here != c.column && valid(old) && goalM > ceilRatio*old.altitudeM {
		if c.doubtS += math.Abs(float64(here-c.column)) * grid.ColumnM / m.speedMps; c.doubtS > ceilDoubt {
			clear(c.marks)
		}
	} else if here != c.column {
		c.doubtS = 0
	}
	for ; c.column != here; c.column += max(-1, min(1, here-c.column)) {
		c.marks[c.column] = mark{goalM, m.position.Y, now}
	}
	if s.phase != Line && s.phase != Turn {
		return goalM
	}
	// Along the line to its end, and back along the next.
	l, capM := &s.line, goalM
	const stride = 4
	riseM := ceilRate * s.config.Limits.DescentMps * stride * grid.ColumnM / m.speedMps
	at, step, allowM := l.index(here), stride, 0.0
	for at >= 0 && allowM+s.config.Limits.MinAltitudeM < capM {
		if k := c.marks[l.first+at*l.forward]; valid(k) {
			capM = min(capM, ceilTol*k.altitudeM+allowM)
		}
		if at+step >= len(l.stations) {
			step = -stride
		}
		at, allowM = at+step, allowM+riseM
	}
	if ceilAnt == 0 {
		capM = max(capM, min(goalM, s.state.HeightM))
	}
	return capM
}
