// Package route flies a survey whose altitude, and so whose swath, is not
// known in advance. Each line is placed along the frontier of the ground
// already covered; when none is left, up to two more rounds go back for gaps.
package route

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"harrier/algo/coverage"
	"harrier/algo/field"
	"harrier/algo/flight"
)

// Retries is how often the aircraft goes back for a gap.
const Retries = 2

// Tuning is the part of a survey's set-up that is the route's own.
type Tuning struct {
	GapTolerance float64 `param:"gap_tolerance" default:"0.004" range:"0,0.5" doc:"Share of the field that may be left in small gaps rather than flown to again."`
	FenceMarginM float64 `param:"fence_margin_m" default:"5" range:"0.5,100" unit:"m" doc:"Distance that lines keep from the fence."`
	ResponseS    float64 `param:"response_s" default:"0.4" range:"0,5" unit:"s" doc:"How long the aircraft's velocity lags a setpoint."`
	YawRateDegps float64 `param:"yaw_rate_degps" default:"60" range:"1,360" unit:"°/s" doc:"Fastest turn of the nose."`
}

// Config is a survey's set-up.
type Config struct {
	Limits flight.Limits
	Camera flight.Camera
	Tuning Tuning
}

func (c *Config) swath(heightM float64) swath {
	across, along := c.Camera.FootprintM(heightM)
	side, forward := c.Limits.SideOverlap, c.Limits.ForwardOverlap
	return swath{across * (1 - side), along * (1 - forward), across * side / 2, along * forward / 2}
}

// OverlapSpeedMps is the fastest speed that keeps the forward overlap at a height.
func (c *Config) OverlapSpeedMps(heightM float64) float64 {
	return c.swath(heightM).alongM / c.Camera.PeriodS
}

// Phase is what the aircraft is doing.
type Phase int

// The phases. Waiting is a hover for pictures to become usable.
const (
	Waiting Phase = iota
	Transit
	Line
	Turn
	Returning
	Done
)

// Command is a velocity in the local frame, and a rate of yaw.
type Command struct {
	Velocity     flight.Vec
	YawRateRadps float64
}

// Survey is one flight over a field. Call Step at a steady rate, and Count
// with each picture.
type Survey struct {
	config   Config
	album    album
	frontier frontier
	air      *airspace
	weather  weather
	ceiling  ceiling

	phase Phase
	round int
	line  line
	// corners are those still to pass on the way to the line, or home.
	corners []r2.Vec
	home    r2.Vec
	homeSet bool
	wayHome struct {
		from    r2.Vec
		lengthM float64
	}
	// interrupted says that the line, or the way home, must be chosen afresh.
	interrupted bool
	// todoM2 is the ground that was left in this round when the line was chosen.
	todoM2   float64
	progress watchdog

	// As of the last step.
	state  flight.State
	goal   flight.Setting
	motion motion
	yaw    float64 // wanted, in the map's frame
}

// New plans a survey of a field, with nothing covered.
func New(f *field.Field, c Config) *Survey {
	const columnsToAPicture = 12
	_, shortest := c.Camera.FootprintM(c.Limits.MinAltitudeM)
	bound := f.Area.Bound()
	narrowest := min(shortest, bound.Right()-bound.Left(), bound.Top()-bound.Bottom())
	m := coverage.New(f.Area, bestDirection(f.Area), narrowest/columnsToAPicture)
	fence := turned(f.Fence, m.ToMap)
	s := &Survey{config: c, album: album{left: m}, air: newAirspace(fence, c.Tuning.FenceMarginM)}
	s.ceiling.marks = make([]mark, len(m.Columns))
	s.frontier = frontier{whole: m.Clone().Columns, flyable: flyableColumns(m, fence, c.Tuning.FenceMarginM)}
	return s
}

// Configure changes the set-up in flight, but for the fence's margin.
func (s *Survey) Configure(c Config) { s.config = c }

// Map is the ground that has no usable picture yet.
func (s *Survey) Map() *coverage.Map { return s.album.left }

// Phase is what the aircraft is doing.
func (s *Survey) Phase() Phase { return s.phase }

// HomewardM is at least the length of the way home, which is where the first step was.
func (s *Survey) HomewardM() float64 {
	const staleM = 100
	here, way := s.motion.position, &s.wayHome
	if way.lengthM == 0 || distance(here, way.from) > staleM {
		corners, _ := s.air.path(here, s.home)
		way.from, way.lengthM = here, pathM(here, corners, s.home)
	}
	return distance(here, way.from) + way.lengthM
}

func pathM(from r2.Vec, corners []r2.Vec, to r2.Vec) float64 {
	total := 0.0
	for _, corner := range corners {
		total, from = total+distance(from, corner), corner
	}
	return total + distance(from, to)
}

// Return ends the survey and heads for home.
func (s *Survey) Return() {
	if s.phase < Returning {
		s.phase, s.progress, s.interrupted = Returning, watchdog{}, true
	}
}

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

var (
	cutS   = 40.0
	flipS  = 10.0
	speckK = 6.0
)

// chooseLine picks the line that can be begun soonest.
func (s *Survey) chooseLine() bool {
	todo, w := s.frontier.todo, s.config.swath(s.plannedHeightM())
	if s.round == 0 {
		// Specks wait until it is known whether they are worth a flight.
		speckM2 := min(todo.TotalM2()*s.config.Tuning.GapTolerance/speckK, s.motion.turnM()*w.acrossM)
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
