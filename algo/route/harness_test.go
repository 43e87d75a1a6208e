package route

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/paulmach/orb"

	"harrier/algo/coverage"
	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/algo/number"
)

var config = Config{
	Limits: flight.Limits{
		MinSpeedMps: 2, MaxSpeedMps: 15, NominalSpeedMps: 8, MinAltitudeM: 20, MaxAltitudeM: 120,
		ClimbMps: 3, DescentMps: 2, AccelerationMps2: 2, SideOverlap: 0.3, ForwardOverlap: 0.3,
	},
	Camera: flight.Camera{WidthPx: 4000, HeightPx: 3000, FovDeg: 73, PeriodS: 1},
	Tuning: Tuning{GapTolerance: 0.004, FenceMarginM: 5, ResponseS: 0.4, YawRateDegps: 60},
}

// sky is the highest usable setting at a time and place.
type sky func(timeS float64, p orb.Point) flight.Setting

func steady(altitudeM float64) sky {
	return func(float64, orb.Point) flight.Setting { return flight.Setting{SpeedMps: 15, AltitudeM: altitudeM} }
}

// hazy is the setting when visibility is a share of the way, geometrically,
// from clear to poor.
func hazy(clearM, poorM, share float64) flight.Setting {
	visibility := clearM * math.Pow(poorM/clearM, number.Clamp(share, 0, 1))
	return flight.Setting{SpeedMps: 15, AltitudeM: min(120, visibility/3)}
}

func showers(periodS, poorS float64) sky {
	return func(t float64, _ orb.Point) flight.Setting {
		if into := math.Mod(t, periodS); t < periodS || into > 30 {
			return hazy(15000, 100, (into-periodS+poorS)/30)
		}
		return hazy(15000, 100, 1-math.Mod(t, periodS)/30)
	}
}

func fogBank(x, y, radiusM float64) sky {
	return func(_ float64, p orb.Point) flight.Setting {
		return hazy(12000, 90, 1-(math.Hypot(p[0]-x, p[1]-y)-radiusM)/120)
	}
}

func morningFog(t float64, _ orb.Point) flight.Setting { return hazy(10000, 80, 1-(t-720)/240) }

func dusk(t float64, _ orb.Point) flight.Setting {
	share := number.Clamp((t-700)/320, 0, 1)
	return flight.Setting{SpeedMps: 15 - 8*share, AltitudeM: 120 - 45*share}
}

// flown is a rehearsal, with what a judge would see of it.
type flown struct {
	Rehearsal
	survey   *Survey
	pictures []Picture
	// leastS is the time that the field would take with no turns and no waste.
	leastS float64
}

// fly rehearses a survey under a sky. With a random source, the goal dithers
// and 4% of the pictures are lost.
func fly(f *field.Field, best sky, random *rand.Rand) flown {
	out := flown{survey: New(f, config)}
	start := f.Start()
	out.Rehearsal = out.survey.Rehearse(flight.Vec{X: start[0], Y: start[1], Z: 60}, func(s flight.State) (flight.Setting, bool) {
		here := orb.Point{s.Position.X, s.Position.Y}
		goal := best(float64(len(out.pictures)), here)
		usable := s.HeightM <= goal.AltitudeM*1.08
		if random != nil {
			goal.AltitudeM -= 0.04 * goal.AltitudeM * random.Float64()
			usable = usable && random.Float64() > 0.04
		}
		out.pictures = append(out.pictures, Picture{Position: here, HeightM: s.HeightM, Yaw: s.Yaw, Usable: usable})
		return goal, usable
	}, 5*time.Hour)
	// Ground is met in a scattered order, so that weather of a place weighs by its area.
	bound, scatter := f.Area.Bound(), rand.New(rand.NewPCG(1, 1))
	const parcels = 2000
	for n, areaM2 := 0, f.AreaM2(); n < parcels; {
		p := orb.Point{bound.Left() + scatter.Float64()*(bound.Right()-bound.Left()), bound.Bottom() + scatter.Float64()*(bound.Top()-bound.Bottom())}
		if f.Contains(p) {
			goal := best(out.leastS, p)
			out.leastS += areaM2 / parcels / (goal.SpeedMps * config.swath(goal.AltitudeM).acrossM)
			n++
		}
	}
	return out
}

// photographed is the share of an area in the middle part of a usable picture.
func (f flown) photographed(area orb.MultiPolygon, part float64) float64 {
	m := coverage.New(area, 0.3, 1)
	for _, p := range f.pictures {
		if p.Usable {
			m.Add(config.footprint(p).Scaled(part, part))
		}
	}
	return m.Covered()
}

func ring(xy ...float64) orb.Ring {
	var r orb.Ring
	for i := 0; i < len(xy); i += 2 {
		r = append(r, orb.Point{xy[i], xy[i+1]})
	}
	return r
}

func box(x0, y0, x1, y1 float64) orb.Ring { return ring(x0, y0, x1, y0, x1, y1, x0, y1) }

func fields(t testing.TB) map[string]*field.Field {
	build := func(fence field.Fence, parts ...orb.Polygon) *field.Field {
		f, err := field.New(parts, fence)
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	u := ring(0, 0, 1500, 0, 1500, 1200, 1000, 1200, 1000, 400, 500, 400, 500, 1200, 0, 1200)
	none := field.Fence{}
	return map[string]*field.Field{
		"rectangle": build(none, orb.Polygon{box(0, 0, 1600, 1200)}),
		"narrow":    build(none, orb.Polygon{ring(0, 0, 2000, 1500, 1910, 1620, -90, 120)}),
		"triangle":  build(none, orb.Polygon{ring(0, 0, 1600, 300, 500, 1300)}),
		"disc":      build(none, orb.Polygon{field.Circle(orb.Point{600, 600}, 600, 40)}),
		"concave":   build(none, orb.Polygon{u}),
		"holed":     build(none, orb.Polygon{box(0, 0, 1600, 1200), box(500, 400, 1100, 800)}),
		"parts":     build(none, orb.Polygon{box(0, 0, 700, 500)}, orb.Polygon{ring(1000, 300, 1600, 500, 1400, 1200, 900, 900)}),
		"fenced":    build(field.Fence{Inclusions: []orb.Ring{u}}, orb.Polygon{u}),
		"excluded": build(field.Fence{Exclusions: []orb.Ring{field.Circle(orb.Point{500, 500}, 150, 24), box(1000, 700, 1300, 900)}},
			orb.Polygon{box(0, 0, 1600, 1200), field.Circle(orb.Point{500, 500}, 150, 24), box(1000, 700, 1300, 900)}),
	}
}
