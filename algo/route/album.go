package route

import (
	"cmp"
	"slices"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"harrier/algo/coverage"
)

// Picture is one photograph: where it was taken, and the verdict on it.
type Picture struct {
	Time     time.Time
	Position orb.Point
	// AltitudeM is in the local frame, and HeightM is above the ground.
	AltitudeM, HeightM float64
	Yaw                float64
	Quality            float64
	Usable             bool
}

func (c *Config) footprint(p Picture) coverage.Footprint {
	across, along := c.Camera.FootprintM(p.HeightM)
	return coverage.Footprint{Centre: p.Position, Yaw: p.Yaw, AcrossM: across, AlongM: along}
}

const (
	// maxSpares bounds the unusable pictures that are remembered.
	maxSpares = 4000
	// maxPassed is more pictures than a line takes: only a pause reaches it.
	maxPassed = 20_000
	// enoughShare of the tolerance may be left at the end of a last, thin strip.
	enoughShare = 0.75
)

// album is what the pictures so far have covered.
type album struct {
	left     *coverage.Map
	previous coverage.Footprint // of the last usable picture
	// passed is the ground flown over since the line was chosen. The round's
	// map waits for it until the line ends. Its last blind entries are the
	// unusable pictures since the last usable one.
	passed []coverage.Footprint
	blind  int
	spares []Picture
	// countedAt is the time of the last step before a picture came.
	countedAt time.Time
	// enough says that what is left is well within the tolerance.
	enough bool
}

// Count takes in a picture.
func (s *Survey) Count(p Picture) {
	s.album.count(p, s.phase, &s.config)
	s.album.countedAt = s.state.Time
	s.album.enough = s.Map().Covered() >= 1-enoughShare*s.config.Tuning.GapTolerance
	s.weather.count(p)
}

// passUnseen leaves the ground flown over while no pictures come to the next
// round, as if they had been unusable.
func (s *Survey) passUnseen() {
	at := &s.state
	if s.phase == Line && at.Time.Sub(s.album.countedAt).Seconds() > 1.5*s.config.Camera.PeriodS {
		s.album.expect(s.config.footprint(Picture{Position: orb.Point{at.Position.X, at.Position.Y}, HeightM: at.HeightM, Yaw: at.Yaw}))
		s.album.countedAt = at.Time
	}
}

func (a *album) count(p Picture, phase Phase, c *Config) {
	f := c.footprint(p)
	if phase >= Returning || len(a.passed) == maxPassed {
		a.passed = a.passed[:0]
	}
	if !p.Usable {
		a.keepSpare(p, c)
		if phase == Line {
			a.passed, a.blind = append(a.passed, f), a.blind+1
		}
		return
	}
	a.cover(f, c)
	// One lost picture thins the forward overlap, but leaves no ground unseen
	// if its neighbours meet, and then it is not worth flying back for.
	between := a.previous
	between.AcrossM, between.AlongM = min(f.AcrossM, between.AcrossM), min(f.AlongM, between.AlongM)
	between.Centre = orb.Point{(f.Centre[0] + between.Centre[0]) / 2, (f.Centre[1] + between.Centre[1]) / 2}
	if planar.Distance(f.Centre, a.previous.Centre) > between.AlongM*(1-c.Limits.ForwardOverlap) &&
		f.Contains(between.Centre) && a.previous.Contains(between.Centre) {
		a.cover(between, c)
	}
	a.previous, a.blind = f, 0
}

func (a *album) cover(f coverage.Footprint, c *Config) {
	a.left.AddCentral(f, c.Limits.SideOverlap, c.Limits.ForwardOverlap)
	a.expect(f)
}

func (a *album) expect(f coverage.Footprint) { a.passed = append(a.passed, f) }

// forgetBlind leaves the ground under the latest unusable pictures to this round.
func (a *album) forgetBlind() {
	a.passed, a.blind = a.passed[:max(0, len(a.passed)-a.blind)], 0
}

// flush takes the ground that was flown over off a round's map.
func (a *album) flush(todo *coverage.Map, c *Config) {
	for _, f := range a.passed {
		todo.AddCentral(f, c.Limits.SideOverlap, c.Limits.ForwardOverlap)
	}
	a.passed, a.blind = a.passed[:0], 0
}

func (a *album) keepSpare(p Picture, c *Config) {
	if len(a.spares) == maxSpares {
		a.spares = a.bestSpares(c, 0)
		a.spares = a.spares[:min(len(a.spares), maxSpares*3/4)]
	}
	a.spares = append(a.spares, p)
}

// bestSpares picks unusable pictures, best first, until no more than a share
// of the field is without any picture.
func (a *album) bestSpares(c *Config, tolerance float64) []Picture {
	slices.SortStableFunc(a.spares, func(p, q Picture) int { return cmp.Compare(q.Quality, p.Quality) })
	var best []Picture
	left := a.left.Clone()
	lackM2 := left.LeftM2() - tolerance*left.TotalM2()
	for _, p := range a.spares {
		f := c.footprint(p)
		if gain := left.GainM2(f); lackM2 > 0 && gain > left.ColumnM*left.ColumnM {
			left.Add(f)
			best, lackM2 = append(best, p), lackM2-gain
		}
	}
	return best
}

// LastResort is the best of the unusable pictures of the ground that has no
// usable one: none, while that ground is within the tolerance.
func (s *Survey) LastResort() []Picture {
	return s.album.bestSpares(&s.config, s.config.Tuning.GapTolerance)
}
