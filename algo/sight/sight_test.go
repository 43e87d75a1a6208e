package sight_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"pgregory.net/rapid"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/algo/quality"
	"harrier/algo/sight"
	"harrier/ros/param"
	"harrier/worlds"
	"harrier/worlds/camera"
	"harrier/worlds/embedded"
	"harrier/worlds/ground"
	"harrier/worlds/judge"
	"harrier/worlds/scenario"
)

var (
	geometry = param.Defaults[flight.Camera]()
	limits   = param.Defaults[flight.Limits]()
	scene    = param.Defaults[sight.Scene]()
	lens     = camera.Model{Geometry: geometry, Camera: scenario.StandardCamera}
)

// known is the model with the true conditions over the procedural countryside.
func known(w scenario.Weather) *sight.Model {
	exposureS, gain := lens.Expose(w.LightLux)
	return &sight.Model{Camera: geometry, Scene: scene, Conditions: sight.Conditions{
		ExtinctionPerM: 3 / w.VisibilityM, Airlight: 0.6, Noise: math.Sqrt(gain / (0.18 * 5000)),
		ExposureS: exposureS, SoftnessPx: 0.7, Clutter: 0.38, ShakeRadps: 0.01 * w.WindMps,
	}}
}

func TestTheBestSettingReadsAsManyRenderedMarkersAsTheModelSays(t *testing.T) {
	table := judge.Table{Camera: lens, Ground: ground.Countryside(), Limits: limits}
	for _, w := range []scenario.Weather{{VisibilityM: 20000, LightLux: 60000, WindMps: 2}, {VisibilityM: 110, LightLux: 3000, WindMps: 5}, {VisibilityM: 15000, LightLux: 250, WindMps: 3}} {
		best, read := known(w).Best(0.97, limits), 0.0
		var room camera.Darkroom
		const markers = 3000
		for n := range markers {
			if table.Trial(best, w, n, &room) {
				read++
			}
		}
		if share := read / markers; math.Abs(share-0.97) > 0.015 {
			t.Errorf("in %+v, %+v read %.3f of the markers, not 0.97", w, best, share)
		}
	}
}

func TestQualityIsAChanceAndTheBestSettingIsWithinTheLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		between := func(name string, low, high float64) float64 { return rapid.Float64Range(low, high).Draw(t, name) }
		m := sight.Model{Camera: geometry, Scene: scene, Conditions: sight.Conditions{
			ExtinctionPerM: between("haze", 0, 3), Airlight: between("airlight", 0, 10), Noise: between("noise", 0, 10),
			ExposureS: between("exposure", 0, 10), SoftnessPx: between("softness", 0, 100), Clutter: between("clutter", 0, 10), ShakeRadps: between("shake", 0, 10),
		}}
		if q := m.Quality(flight.Setting{SpeedMps: between("speed", 0, 50), AltitudeM: between("height", 0, 500)}); !(q >= 0 && q <= 1) {
			t.Fatalf("quality %v", q)
		}
		if s := m.Best(0.97, limits); !(s.SpeedMps >= 2 && s.SpeedMps <= 15 && s.AltitudeM >= 20 && s.AltitudeM <= 120) {
			t.Fatalf("best setting %+v", s)
		}
	})
}

// A pass shows an eye the pictures of a flight due east.
type pass struct {
	eye   sight.Eye
	world *embedded.World
	rng   *rand.Rand
	state flight.State
	// veil is mist on the lens: the share of each picture's contrast that it takes.
	veil float32
}

func newPass(t *testing.T, g ground.Ground, model camera.Model) *pass {
	f, err := field.Rectangle(100, 100)
	if err != nil {
		t.Fatal(err)
	}
	return &pass{
		eye: sight.Eye{Camera: geometry, Scene: scene}, world: embedded.Open(&worlds.Site{Field: f, Camera: model, Ground: g}, 60, 1),
		rng: rand.New(rand.NewPCG(1, 1)), state: flight.State{Time: time.Unix(1000, 0), HeightM: 60, Velocity: flight.Vec{X: 10}},
	}
}

// fly takes a picture each second, and returns the last verdict.
func (p *pass) fly(seconds int, climbMps float64, model camera.Model, w scenario.Weather) (v sight.Verdict) {
	var measure quality.Spectral
	for range seconds {
		p.state.Time, p.state.HeightM = p.state.Time.Add(time.Second), p.state.HeightM+climbMps
		p.state.Position.X += p.state.Velocity.X
		shot := model.Shoot(p.state, w, p.rng)
		picture, _ := p.world.Shoot(&shot, true)
		frame, whole := quality.FromImage(picture.Frame), quality.FromImage(picture.Preview)
		var preview sight.Preview
		quality.Preview(&whole, &preview)
		for i := range preview {
			preview[i] += p.veil * (0.18 - preview[i])
		}
		seen := sight.Picture{State: p.state, Preview: &preview, Reading: measure.Measure(&frame, quality.Hints{WindowPx: embedded.WindowPx})}
		if model.ReportsExposure {
			seen.ExposureS = shot.ExposureS
		}
		v = p.eye.See(seen)
	}
	return v
}

func air(visibilityM float64) scenario.Weather {
	return scenario.Weather{VisibilityM: visibilityM, LightLux: 10000, WindMps: 2}
}

func TestAChangeOfHeightMeasuresTheHaze(t *testing.T) {
	for _, visibilityM := range []float64{90, 150, 300} {
		p := newPass(t, ground.Countryside(), lens)
		p.fly(10, -2, lens, air(visibilityM))
		v := p.fly(6, 3, lens, air(visibilityM))
		if got := sight.Koschmieder / v.ExtinctionPerM; math.Abs(math.Log(got/visibilityM)) > 0.2 {
			t.Errorf("a visibility of %g m was taken for %.0f m", visibilityM, got)
		}
	}
}

// lake is countryside with still water between two lines.
type lake struct{ fromM, toM float64 }

func (s lake) Fill(dst []float32, v ground.View) {
	ground.Countryside().Fill(dst, v)
	for row := range v.Height {
		x, _ := v.RowStart(row)
		for i := range v.Width {
			if at := x + float64(i)*v.StepX; at > s.fromM && at < s.toM {
				dst[row*v.Width+i] = 0.05
			}
		}
	}
}

func TestALakeIsNotTakenForHaze(t *testing.T) {
	// The world lays the field somewhere on its ground: find out where.
	var where origin
	newPass(t, &where, lens).fly(1, 0, lens, air(20000))
	p := newPass(t, lake{where.xM + 400, math.Inf(1)}, lens)
	best := func(v sight.Verdict) float64 {
		return (&sight.Model{Camera: geometry, Scene: scene, Conditions: v.Conditions}).Best(0.97, limits).AltitudeM
	}
	overLand := p.fly(10, 3, lens, air(20000))
	for range 16 {
		if v := p.fly(5, 0, lens, air(20000)); v.Quality < 0.97 || best(v) < 0.95*best(overLand) {
			t.Errorf("at %.0f m: quality %.3f, best height %.0f m against %.0f m", p.state.Position.X, v.Quality, best(v), best(overLand))
		}
	}
}

type origin struct{ xM float64 }

func (o *origin) Fill(_ []float32, v ground.View) { o.xM = v.X }

func TestFogThatRollsInSpoilsThePictureAndShowsAsATrend(t *testing.T) {
	p := newPass(t, ground.Countryside(), lens)
	v := p.fly(15, 3, lens, air(15000))
	for visibilityM := 15000.0; visibilityM > 120; visibilityM *= 0.85 {
		v = p.fly(1, 0, lens, air(visibilityM))
	}
	if v.Quality > 0.2 || v.Haze.TrendPerS < 0.1 {
		t.Errorf("quality %.2f, trend %.2f", v.Quality, v.Haze.TrendPerS)
	}
}

func TestMistOnTheLensStaysUnusableAtAnyHeightUntilItClears(t *testing.T) {
	p := newPass(t, ground.Countryside(), lens)
	p.fly(10, 2, lens, air(20000))
	p.veil = 0.985
	p.fly(15, -2, lens, air(20000))
	if v := p.fly(10, 3, lens, air(20000)); v.Quality > 0.5 {
		t.Errorf("quality %.2f through the mist", v.Quality)
	}
	p.veil = 0
	if v := p.fly(8, 1, lens, air(20000)); v.Quality < 0.95 {
		t.Errorf("quality %.2f after it", v.Quality)
	}
}

func TestASoftLensAndAnUnreportedExposureAreFound(t *testing.T) {
	soft := lens
	soft.OpticsSigmaPx = 1
	if v := newPass(t, ground.Countryside(), soft).fly(80, 0.2, soft, air(20000)); math.Abs(v.SoftnessPx-1) > 0.1 {
		t.Errorf("a softness of 1 px was taken for %.2f", v.SoftnessPx)
	}
	silent := lens
	silent.ReportsExposure = false
	dusk := scenario.Weather{VisibilityM: 20000, LightLux: 250, WindMps: 2}
	if v := newPass(t, ground.Countryside(), silent).fly(80, 0.2, silent, dusk); math.Abs(v.ExposureS/0.01-1) > 0.2 {
		t.Errorf("an exposure of 0.01 s was taken for %.4f", v.ExposureS)
	}
}

func TestASoftLensIsFoundInPoorLightWithNoExposureReported(t *testing.T) {
	dawn := scenario.Weather{VisibilityM: 15000, LightLux: 600, WindMps: 2}
	for sigmaPx, withinPx := range map[float64]float64{0.7: 0.02, 0.9: 0.08} {
		model := camera.Model{Geometry: geometry, Camera: scenario.Camera{OpticsSigmaPx: sigmaPx, Airlight: 0.6, FullWellE: 3000, ReadNoiseE: 5}}
		if v := newPass(t, ground.Countryside(), model).fly(600, 0.03, model, dawn); math.Abs(v.SoftnessPx-sigmaPx) > withinPx {
			t.Errorf("a softness of %g px was taken for %.2f", sigmaPx, v.SoftnessPx)
		}
	}
}

func TestOnlySmearsThatLineUpOrCouldBeHiddenCountAsExposure(t *testing.T) {
	const smearPx = 2
	inferredPx := func(errPx, turnRad float64) float64 {
		eye := sight.Eye{Camera: geometry, Scene: scene}
		p := sight.Picture{State: flight.State{HeightM: 60, Velocity: flight.Vec{X: 15}}}
		p.Reading = quality.Reading{BlurPx: quality.Estimate{Value: smearPx, Err: errPx}, Noise: 0.03, Contrast: 0.3, Transmission: 0.9}
		for range 100 {
			eye.See(p)
			p.Reading.BlurRad += turnRad
		}
		return eye.See(p).ExposureS * 15 / geometry.ResolutionM(60)
	}
	if lined, grain, faint := inferredPx(0.8, 0), inferredPx(0.8, 1), inferredPx(3, 1); math.Abs(lined-smearPx) > 0.2 || grain > 0.3 || math.Abs(faint-smearPx) > 0.2 {
		t.Errorf("%.2f px from smears in line, %.2f from grain, %.2f from faint pictures", lined, grain, faint)
	}
}

func TestAGimbalsPointingErrorMakesHazeSeemALittleThickerAndNoThinner(t *testing.T) {
	unsteady := lens
	unsteady.PointingDeg = 1
	p := newPass(t, ground.Countryside(), unsteady)
	p.fly(10, -2, unsteady, air(150))
	v := p.fly(16, 2, unsteady, air(150))
	if got := sight.Koschmieder / v.ExtinctionPerM; got < 110 || got > 150 {
		t.Errorf("a visibility of 150 m was taken for %.0f m", got)
	}
}

func TestFogIsSeenAgainAfterItHasLiftedQuicklyOverALake(t *testing.T) {
	var where origin
	newPass(t, &where, lens).fly(1, 0, lens, air(20000))
	p := newPass(t, lake{where.xM + 200, where.xM + 700}, lens)
	p.fly(8, -2, lens, air(90))
	p.fly(22, 0, lens, air(90))
	for _, visibilityM := range []float64{150, 300, 700, 1800, 5000, 12000, 12000, 12000, 5000, 1800, 700, 300, 150} {
		p.fly(1, 0, lens, air(visibilityM))
	}
	p.fly(35, 0, lens, air(90))
	if v := p.fly(15, 3, lens, air(90)); v.Usable {
		t.Errorf("usable from %.0f m in a visibility of 90 m, taken for %.0f m", p.state.HeightM, 3/v.ExtinctionPerM)
	}
}

func TestOneSenselessPictureDoesNotSpoilTheNext(t *testing.T) {
	sound := quality.Reading{Noise: 0.03, Contrast: 0.3, Transmission: 0.9, Brightness: 0.18}
	senseless := sound
	senseless.Noise = math.NaN()
	for name, odd := range map[string]sight.Picture{
		"a picture with no green in it": {Reading: sound, Preview: new(sight.Preview)},
		"a measure that gives NaN":      {Reading: senseless},
	} {
		p := newPass(t, ground.Countryside(), lens)
		p.fly(5, 2, lens, air(20000))
		p.state.Time = p.state.Time.Add(time.Second)
		odd.State = p.state
		if v := p.eye.See(odd); v.Usable || v.Quality != 0 {
			t.Errorf("%s: %+v", name, v)
		}
		if v := p.fly(5, 2, lens, air(20000)); !v.Usable {
			t.Errorf("after %s: %+v", name, v)
		}
	}
}
