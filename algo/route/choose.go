package route

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"harrier/algo/coverage"
	"harrier/algo/field"
)

// choose picks the next line, starting another round or ending the survey
// when none is left.
func (s *Survey) choose() {
	s.progress = watchdog{}
	for {
		if s.frontier.todo != nil {
			s.album.flush(s.frontier.todo, &s.config)
			if s.Map().Covered() < 1-s.config.Tuning.GapTolerance/2 && s.chooseLine() {
				return
			}
			s.round++
		}
		if s.round > Retries || s.Map().Covered() >= 1-s.config.Tuning.GapTolerance {
			s.Return()
			return
		}
		s.frontier.begin(worthFlying(s.Map(), s.config.Tuning.GapTolerance), s.config.swath(s.plannedHeightM()))
	}
}

// worthFlying is a map without its smallest gaps, up to most of the tolerance.
func worthFlying(m *coverage.Map, tolerance float64) *coverage.Map {
	m = m.Clone()
	gaps, spareM2 := m.Pieces(), 0.7*tolerance*m.TotalM2()
	slices.SortStableFunc(gaps, func(a, b coverage.Gap) int { return cmp.Compare(a.AreaM2, b.AreaM2) })
	for _, gap := range gaps {
		if spareM2 -= gap.AreaM2; spareM2 < 0 {
			break
		}
		m.Remove(gap)
	}
	return m
}

const (
	// What a line costs later, if it cuts the ground in two or sweeps it from
	// the other side.
	cutS, flipS = 40, 10
	// specksTolerated is how many of the largest specks fit in the tolerance.
	specksTolerated = 6
)

// chooseLine picks the line that can be begun soonest.
func (s *Survey) chooseLine() bool {
	todo, w := s.frontier.todo, s.config.swath(s.plannedHeightM())
	if s.round == 0 {
		// Specks wait until it is known whether they are worth a flight.
		speckM2 := min(todo.TotalM2()*s.config.Tuning.GapTolerance/specksTolerated, s.motion.turnM()*w.acrossM)
		for _, gap := range todo.Pieces() {
			if gap.AreaM2 < speckM2 {
				todo.Remove(gap)
			}
		}
	}
	s.todoM2 = todo.LeftM2()
	type option struct {
		line  line
		entry r2.Vec
		costS float64
	}
	var options []option
	for _, l := range s.frontier.lines(w, s.motion.turnM()) {
		for _, l := range []line{l, l.reversed()} {
			o := option{line: l, entry: l.entry(todo, w)}
			o.costS = s.motion.joinS(o.entry, float64(l.forward))
			if l.cuts {
				o.costS += cutS
			}
			if l.side != s.line.side {
				o.costS += flipS
			}
			options = append(options, o)
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.costS, b.costS) })
	least := math.Inf(1)
	for _, o := range options {
		if o.costS >= least {
			break
		}
		corners, ok := s.air.path(s.motion.position, o.entry)
		detourM := pathM(s.motion.position, corners, o.entry) - distance(s.motion.position, o.entry)
		if cost := o.costS + detourM/s.motion.speedMps; ok && cost < least {
			least, s.line, s.corners, s.phase = cost, o.line, corners, Turn
		}
	}
	return !math.IsInf(least, 1)
}

// leaveLine moves on from a line. One that gained nothing is not tried again
// in this round, which is why every round ends.
func (s *Survey) leaveLine() {
	todo := s.frontier.todo
	s.album.flush(todo, &s.config)
	if todo.LeftM2() > s.todoM2-todo.ColumnM*todo.ColumnM {
		w := s.config.swath(s.state.HeightM)
		for i, st := range s.line.stations {
			column := &todo.Columns[s.line.first+i*s.line.forward]
			*column = column.Without(mirror(field.Span{Lo: st.floorM, Hi: st.base(w) + w.acrossM}, s.line.side))
		}
	}
	s.choose()
}

// watchdog notices a leg of the flight that has stopped getting shorter.
type watchdog struct {
	leastM float64
	since  time.Time
}

func (w *watchdog) stalled(now time.Time, leftM float64) bool {
	const patience = 45 * time.Second
	if w.since.IsZero() || leftM < w.leastM-1 {
		w.leastM, w.since = leftM, now
	}
	return now.Sub(w.since) > patience
}
