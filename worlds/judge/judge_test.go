package judge

import (
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/ros"
	"harrier/worlds/camera"
	"harrier/worlds/ground"
	"harrier/worlds/scenario"
)

var (
	limits   = ros.Defaults[flight.Limits]()
	standard = camera.Model{Geometry: ros.Defaults[flight.Camera](), Camera: scenario.StandardCamera}
	fine     = scenario.Weather{VisibilityM: 20000, LightLux: 60000, WindMps: 2}
)

func random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func rectangle(t *testing.T, widthM, lengthM float64) *field.Field {
	f, err := field.Rectangle(widthM, lengthM)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// facingNorth is a photograph in which every marker is read, or none. From 100 m
// it spans 148 m from west to east, and 111 m from south to north.
func facingNorth(xM, yM, heightM float64, legible bool) Photo {
	shot := standard.Shoot(flight.State{Position: flight.Vec{X: xM, Y: yM}, HeightM: heightM, Yaw: math.Pi / 2}, fine, random(1))
	return Photo{&shot, func(int) bool { return legible }}
}

func TestMarkersLieAtSeededPlacesOnTheFieldWithHalfTheirCellsLight(t *testing.T) {
	f := rectangle(t, 400, 100)
	markers := Scatter(f, BenchmarkMarkers, 0.08, random(1))
	patterns, east := map[uint16]bool{}, 0
	for _, m := range markers {
		if m.X < 0 || m.X > 400 || m.Y < 0 || m.Y > 100 || bits.OnesCount16(m.Pattern) != 8 {
			t.Fatalf("%+v", m)
		}
		patterns[m.Pattern], east = true, east+int(m.X/200)
	}
	if len(markers) != 2000 || len(patterns) < 1700 || east < 900 || east > 1100 {
		t.Errorf("%d markers, of %d patterns, with %d in the eastern half", len(markers), len(patterns), east)
	}
	if !slices.Equal(markers, Scatter(f, BenchmarkMarkers, 0.08, random(1))) || slices.Equal(markers, Scatter(f, BenchmarkMarkers, 0.08, random(2))) {
		t.Error("the seed does not decide the markers")
	}
}

func TestAMarkerIsIdentifiedAtAnyHeadingButNotWithACellWrong(t *testing.T) {
	var room camera.Darkroom
	rng := random(1)
	for heading := range 24 {
		m := NewMarker(10*rng.Float64(), 10*rng.Float64(), 0.08, rng)
		shot := standard.Shoot(flight.State{HeightM: 60, Yaw: float64(heading)}, fine, rng)
		shot.Meter(ground.Countryside(), 4)
		room.Load(&shot)
		picture := m.Render(&shot, ground.Countryside(), &room, rng)
		if !m.Read(&shot, picture) {
			t.Errorf("%+v is not read at a heading of %d rad", m, heading)
		}
		if m.Pattern ^= 1 << (heading % 16); m.Read(&shot, picture) {
			t.Errorf("%+v is read with cell %d wrong", m, heading%16)
		}
	}
}

func TestAMarkerIsReadOnlyFromThePhotographThatHoldsItAndIsNearest(t *testing.T) {
	f, marker := rectangle(t, 100, 100), []Marker{{X: 50, Y: 50, CellM: 0.08}}
	for name, c := range map[string]struct {
		kept []Photo
		want float64
	}{
		"none":                                {nil, 0},
		"the nearest is good":                 {[]Photo{facingNorth(30, 50, 100, false), facingNorth(50, 60, 100, true), facingNorth(50, 80, 100, false)}, 1},
		"a good one is farther":               {[]Photo{facingNorth(30, 50, 100, true), facingNorth(50, 60, 100, false), facingNorth(50, 80, 100, true)}, 0},
		"the nearest is too low to hold it":   {[]Photo{facingNorth(50, 65, 20, false), facingNorth(110, 50, 100, true)}, 1},
		"the only one has it beyond its edge": {[]Photo{facingNorth(50, 110, 100, true)}, 0},
		"the only one cuts it in half":        {[]Photo{facingNorth(124, 50, 100, true)}, 0},
	} {
		if got := Judge(f, limits, marker, c.kept).Identified; got != c.want {
			t.Errorf("%s: %g identified", name, got)
		}
	}
}

func TestCoverageIsTheShareOfTheFieldInAPhotographAndInItsMiddle(t *testing.T) {
	f := rectangle(t, 200, 200)
	score := Judge(f, limits, Scatter(f, BenchmarkMarkers, 0.08, random(1)), []Photo{facingNorth(100, 100, 100, true), facingNorth(100, 100, 50, true)})
	const share = 148.0 * 111 / (200 * 200)
	if math.Abs(score.Photographed-share) > 0.01 || math.Abs(score.Overlapped-0.7*0.7*share) > 0.01 || math.Abs(score.Identified-share) > 0.03 {
		t.Errorf("%+v, of which %.3f is photographed", score, share)
	}
}

func TestASurveyFailsUnder95PercentIdentifiedOr99AndAHalfPhotographed(t *testing.T) {
	for score, want := range map[Score]bool{
		{Identified: 0.95, Photographed: 0.995}: true, {Identified: 0.9495, Photographed: 1}: false, {Identified: 1, Photographed: 0.9949}: false,
	} {
		if score.Passed() != want {
			t.Errorf("%+v: passed is %v", score, !want)
		}
	}
}

func TestTheRefereeCountsEachLimitOnceForAsLongAsItIsBroken(t *testing.T) {
	flying := func(heightM float64, velocity flight.Vec, xM float64) func(*Referee) {
		return func(r *Referee) {
			r.Flown(flight.State{Position: flight.Vec{X: xM, Y: 50}, HeightM: heightM, Velocity: velocity})
		}
	}
	asking := func(speedMps, altitudeM float64) func(*Referee) {
		return func(r *Referee) { r.Asked(flight.Setting{SpeedMps: speedMps, AltitudeM: altitudeM}) }
	}
	// From 20 m a picture is 22.2 m long, so an overlap of 30% allows 15.5 m.
	stepping := func(stepM float64) func(*Referee) {
		return func(r *Referee) {
			r.Photographed(flight.State{HeightM: 20}, flight.State{HeightM: 20, Position: flight.Vec{X: stepM}})
		}
	}
	atTheLimits := []func(*Referee){
		flying(120, flight.Vec{X: 15, Z: 3}, 50), flying(20, flight.Vec{Z: -2}, 170), asking(2, 20), asking(15, 120), stepping(15.5),
	}
	for _, c := range []struct {
		limit string
		fault func(*Referee)
	}{
		{"altitude", flying(121, flight.Vec{}, 50)}, {"altitude", flying(19, flight.Vec{}, 50)}, {"altitude", flying(math.NaN(), flight.Vec{}, 50)},
		{"speed", flying(60, flight.Vec{X: 11, Y: 11}, 50)}, {"climb", flying(60, flight.Vec{Z: 3.5}, 50)}, {"descent", flying(60, flight.Vec{Z: -2.5}, 50)},
		{"fence", flying(60, flight.Vec{}, 200)}, {"forward overlap", stepping(16)},
		{"goal", asking(15.01, 60)}, {"goal", asking(1.99, 60)}, {"goal", asking(8, 120.01)}, {"goal", asking(8, 19.99)}, {"goal", asking(math.NaN(), 60)},
	} {
		r := &Referee{Limits: limits, Camera: standard.Geometry, Fence: rectangle(t, 100, 100).Fence}
		for _, act := range slices.Concat(atTheLimits, []func(*Referee){c.fault, c.fault}, atTheLimits, []func(*Referee){c.fault}) {
			act(r)
		}
		if !maps.Equal(r.Violations, map[string]int{c.limit: 2}) || r.Total() != 2 {
			t.Errorf("%s, broken twice, gave %v", c.limit, r.Violations)
		}
	}
}
