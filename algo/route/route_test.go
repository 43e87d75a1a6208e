package route

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"harrier/algo/field"
	"harrier/algo/flight"
)

func (f flown) expectWithin(t rapid.TB, fence field.Fence) {
	t.Helper()
	for i, p := range f.Track {
		if !fence.Contains(p) {
			t.Fatalf("outside the fence at %v, after %d s", p, i)
		}
	}
	if !f.Finished {
		t.Fatalf("still flying after %v", f.Time)
	}
}

func TestEveryFieldIsCoveredFromInsideItsFence(t *testing.T) {
	skies := map[string]sky{"showers": showers(600, 200), "fog bank": fogBank(1200, 850, 320)}
	for name, f := range fields(t) {
		for weather, best := range skies {
			t.Run(name+" in "+weather, func(t *testing.T) {
				flight := fly(f, best, rand.New(rand.NewPCG(7, 7)))
				flight.expectWithin(t, f.Fence)
				if share := flight.photographed(f.Area, 1); share < 0.995 {
					t.Errorf("%.4f photographed", share)
				}
			})
		}
	}
}

func TestOverlapHoldsAndLittleTimeIsWasted(t *testing.T) {
	f := fields(t)["rectangle"]
	// Along the outline a picture has no neighbour to overlap.
	inside := orb.MultiPolygon{{box(30, 30, 1570, 1170)}}
	for name, c := range map[string]struct {
		sky  sky
		most float64
	}{
		"20 m": {steady(20), 1.2}, "50 m": {steady(50), 1.15}, "120 m": {steady(120), 1.15},
		"lifting fog": {morningFog, 1.15}, "dusk": {dusk, 1.25}, "fog bank": {fogBank(1200, 850, 320), 1.6},
	} {
		flight := fly(f, c.sky, nil)
		if share, ratio := flight.photographed(inside, 0.7), flight.Time.Seconds()/flight.leastS; share < 0.99 || ratio > c.most {
			t.Errorf("%s: %.4f has its overlap, in %.2f times the least possible time", name, share, ratio)
		} else {
			t.Logf("%s: %.4f has its overlap, in %.0f s, %.2f times the least possible", name, share, flight.Time.Seconds(), ratio)
		}
	}
}

// star is a concave outline round a centre.
func star(centre orb.Point, radiiM []float64) orb.Ring {
	var r orb.Ring
	for i, radiusM := range radiiM {
		p := field.Rotate(orb.Point{radiusM, 0}, 2*math.Pi*float64(i)/float64(len(radiiM)))
		r = append(r, orb.Point{centre[0] + p[0], centre[1] + p[1]})
	}
	return r
}

func TestAnySurveyEndsInsideItsFence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		outline := star(orb.Point{}, rapid.SliceOfN(rapid.Float64Range(120, 300), 5, 12).Draw(t, "outline"))
		hole := star(orb.Point{}, rapid.SliceOfN(rapid.Float64Range(20, 70), 3, 6).Draw(t, "hole"))
		var fence field.Fence
		if rapid.Bool().Draw(t, "fenced") {
			fence = field.Fence{Inclusions: []orb.Ring{outline}, Exclusions: []orb.Ring{hole}}
		}
		f, err := field.New(orb.MultiPolygon{{outline, hole}}, fence)
		if err != nil {
			t.Fatal(err)
		}
		settings := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) flight.Setting {
			return flight.Setting{SpeedMps: rapid.Float64Range(5, 15).Draw(t, "speed"), AltitudeM: rapid.Float64Range(25, 120).Draw(t, "altitude")}
		}), 1, 4).Draw(t, "settings")
		flight := fly(f, func(timeS float64, _ orb.Point) flight.Setting { return settings[int(timeS/90)%len(settings)] }, nil)
		flight.expectWithin(t, f.Fence)
		if share := flight.photographed(f.Area, 1); share < 0.995 {
			t.Fatalf("%.4f photographed", share)
		}
	})
}

func TestALineIsJoinedInsideAFenceThatNarrows(t *testing.T) {
	outline := star(orb.Point{}, []float64{120, 120, 256, 120, 120, 256})
	f, err := field.New(orb.MultiPolygon{{outline}}, field.Fence{Inclusions: []orb.Ring{outline}})
	if err != nil {
		t.Fatal(err)
	}
	if share := fly(f, steady(25), nil).photographed(f.Area, 1); share < 0.995 {
		t.Errorf("%.4f photographed", share)
	}
}

func TestAnAircraftBlownOverTheFenceComesBackAndCarriesOn(t *testing.T) {
	f := fields(t)["fenced"]
	for _, y := range []float64{0.1, -30} {
		s := New(f, config)
		s.Rehearse(flight.Vec{X: 300, Y: y, Z: 100}, func(flight.State) (flight.Setting, bool) {
			return flight.Setting{SpeedMps: 15, AltitudeM: 100}, true
		}, time.Hour)
		if s.Map().Covered() < 0.995 {
			t.Errorf("from y = %g, %.3f is covered", y, s.Map().Covered())
		}
	}
}

func TestAStepAlongALineAllocatesNothing(t *testing.T) {
	s := New(fields(t)["rectangle"], config)
	goal := flight.Setting{SpeedMps: 15, AltitudeM: 60}
	s.Rehearse(flight.Vec{Z: 60}, func(flight.State) (flight.Setting, bool) { return goal, true }, time.Minute)
	if allocations := testing.AllocsPerRun(100, func() { s.Step(s.state, goal, time.Second/10) }); allocations > 0 || s.Phase() != Line {
		t.Errorf("%g allocations in phase %d", allocations, s.Phase())
	}
}

// BenchmarkSurvey flies plain and intricate fields, the last with nearly the
// most corners allowed.
func BenchmarkSurvey(b *testing.B) {
	all := fields(b)
	radii := make([]float64, field.MaxVertices-1)
	for i := range radii {
		radii[i] = 700 + 250*math.Sin(float64(i)*10*math.Pi/field.MaxVertices) + float64(i%2)
	}
	outline := star(orb.Point{}, radii)
	var err error
	if all["intricate"], err = field.New(orb.MultiPolygon{{outline}}, field.Fence{Inclusions: []orb.Ring{outline}}); err != nil {
		b.Fatal(err)
	}
	for _, name := range []string{"rectangle", "excluded", "intricate"} {
		b.Run(name, func(b *testing.B) {
			var flown time.Duration
			start := all[name].Start()
			for b.Loop() {
				flown += New(all[name], config).Rehearse(flight.Vec{X: start[0], Y: start[1], Z: 60}, func(flight.State) (flight.Setting, bool) {
					return flight.Setting{SpeedMps: 15, AltitudeM: 60}, true
				}, 5*time.Hour).Time
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/flown.Seconds(), "ms/flown-s")
		})
	}
}
