package survey

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"harrier/algo/flight"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/survey/logbook"
	"harrier/worlds/judge"
	"harrier/worlds/rig"
	"harrier/worlds/scenario"
)

// flyFixed is today's practice at its best: each line once, at the fastest
// single setting that passes, chosen in hindsight.
func (s *Survey) flyFixed(ctx context.Context, watch Watch) (*logbook.Flight, error) {
	return s.flyBest(ctx, s.fixedCandidates(), watch, func(setting flight.Setting) crew {
		c := fixedCrew(Fixed, setting)
		c.blind, c.params["keep"] = true, "all"
		c.standIns = func(r *rig.Rig) map[string]func(*ros.Node) error {
			return map[string]func(*ros.Node) error{"quality": verdicts(r, func(flight.Setting, scenario.Weather) bool { return true })}
		}
		return c
	})
}

// flyFixedRefly also has Harrier's verdicts, and goes back for gaps. That may
// let it fly at a setting for better weather, and wait out the worse.
func (s *Survey) flyFixedRefly(ctx context.Context, watch Watch) (*logbook.Flight, error) {
	candidates := s.fixedCandidates()[:1]
	safe := candidates[0]
	// At the very limit many pictures are judged unusable, so a little lower may be quicker.
	for _, share := range []float64{0.94, 0.88} {
		candidates = append(candidates, flight.Setting{SpeedMps: safe.SpeedMps, AltitudeM: max(share*safe.AltitudeM, s.site.Limits.MinAltitudeM)})
	}
	for _, w := range s.weathers() {
		bold := s.table.Best(w)
		if rate(bold) > 1.1*rate(safe) {
			between := flight.Setting{SpeedMps: math.Sqrt(safe.SpeedMps * bold.SpeedMps), AltitudeM: math.Sqrt(safe.AltitudeM * bold.AltitudeM)}
			candidates = append(candidates, bold, between)
		}
	}
	return s.flyBest(ctx, fastestFirst(candidates), watch, func(setting flight.Setting) crew { return fixedCrew(FixedRefly, setting) })
}

func fixedCrew(policy string, setting flight.Setting) crew {
	return crew{policy: policy, nodes: plainNodes, params: map[string]any{
		"method": Fixed, "use_value": false, "folder": "", "fixed.speed_mps": setting.SpeedMps, "fixed.altitude_m": setting.AltitudeM,
	}}
}

// flyBest tries the candidates in the embedded simulator, which is quick, and
// flies the best in the chosen one. If that fails it goes a little lower, and again.
func (s *Survey) flyBest(ctx context.Context, candidates []flight.Setting, watch Watch, crewAt func(flight.Setting) crew) (*logbook.Flight, error) {
	const tries, lower = 6, 0.95
	setting, bestS := candidates[len(candidates)-1], math.Inf(1)
	for _, candidate := range candidates {
		if len(candidates) == 1 || s.site.Field.AreaM2()/s.coverageM2ps(candidate) > bestS {
			continue
		}
		f, err := s.fly(ctx, embeddedSimulator, crewAt(candidate), Watch{Step: func(_ *lockstep.Graph, r *rig.Rig) error {
			if r.Flown().Seconds() > bestS {
				return ErrEnough
			}
			return nil
		}})
		if err != nil {
			return nil, err
		}
		if f.Result.Passed && f.Result.FlightTimeS < bestS {
			setting, bestS = candidate, f.Result.FlightTimeS
		}
	}
	for try := 1; ; try++ {
		f, err := s.fly(ctx, s.simulator, crewAt(setting), watch)
		if err != nil {
			return nil, err
		}
		f.Result.SpeedMps, f.Result.AltitudeM = setting.SpeedMps, setting.AltitudeM
		if f.Result.Passed || try == tries {
			return f, nil
		}
		if setting.AltitudeM*lower >= s.site.Limits.MinAltitudeM {
			setting.AltitudeM *= lower
		} else {
			setting.SpeedMps = max(setting.SpeedMps*lower*lower, s.site.Limits.MinSpeedMps)
		}
	}
}

// fixedCandidates are the fastest few settings that the table passes, over the
// mixture of weather that a flight at each would meet.
func (s *Survey) fixedCandidates() []flight.Setting {
	const places = 4096
	rng := rand.New(rand.NewPCG(9, 9))
	points := judge.Points(s.site.Field, places, rng)
	areaM2 := s.site.Field.AreaM2()
	met := func(setting flight.Setting, n int) scenario.Weather {
		// Turns take about this much longer, and multiples of the golden ratio spread evenly.
		const turns = 1.1
		_, share := math.Modf(float64(n) * math.Phi)
		p := points[n%places]
		return s.site.Weather(share*turns*areaM2/s.coverageM2ps(setting), flight.Vec{X: p.X(), Y: p.Y()})
	}
	darkest := slices.MinFunc(s.weathers(), func(a, b scenario.Weather) int { return cmp.Compare(a.LightLux, b.LightLux) })
	best := s.table.Search(s.table.SmearLimitMps(darkest), met)
	candidates := []flight.Setting{best}

	// A flight quick enough to end before the weather turns passes although slower ones do not.
	l := s.site.Limits
	for quick := (flight.Setting{SpeedMps: l.MaxSpeedMps, AltitudeM: l.MaxAltitudeM}); rate(quick) > rate(best) && quick.AltitudeM >= l.MinAltitudeM; quick.AltitudeM *= 0.95 {
		if s.table.Passes(quick, met, judge.TablePass) {
			candidates = append(candidates, quick)
			break
		}
	}
	// Slower and higher covers as much ground, with fewer turns.
	if best.SpeedMps < l.MaxSpeedMps && best.AltitudeM < l.MaxAltitudeM {
		if higher := s.table.Ceiling(max(0.87*best.SpeedMps, l.MinSpeedMps), met); higher.AltitudeM > 0 {
			candidates = append(candidates, higher)
		}
	}
	return fastestFirst(candidates)
}

// weathers lists those that the scenario names.
func (s *Survey) weathers() (all []scenario.Weather) {
	sc := s.site.Scenario
	for _, period := range sc.Weather {
		all = append(all, period.Weather)
	}
	for _, patch := range sc.Patches {
		all = append(all, sc.At(0, patch.XM, patch.YM))
	}
	return all
}

// coverageM2ps is the rate at which a line covers new ground.
func (s *Survey) coverageM2ps(setting flight.Setting) float64 {
	acrossM, _ := s.site.Camera.Geometry.FootprintM(setting.AltitudeM)
	return setting.SpeedMps * acrossM * (1 - s.site.Limits.SideOverlap)
}

func rate(s flight.Setting) float64 { return s.SpeedMps * s.AltitudeM }

func fastestFirst(settings []flight.Setting) []flight.Setting {
	slices.SortFunc(settings, func(a, b flight.Setting) int { return cmp.Compare(rate(b), rate(a)) })
	return slices.Compact(settings)
}
