package pilot_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"harrier/algo/flight"
	"harrier/algo/fuzzy"
	"harrier/algo/pilot"
	"harrier/algo/sight"
	"harrier/ros/param"
)

var config = pilot.Config{Camera: param.Defaults[flight.Camera](), Limits: param.Defaults[flight.Limits](), Scene: param.Defaults[sight.Scene]()}

func bound(t *testing.T, text string) *fuzzy.Engine {
	t.Helper()
	base, err := fuzzy.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := base.Bind(pilot.Inputs, pilot.Outputs)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

// seen is level flight at the best setting, with exact estimates.
func seen(visibilityM, exposureS float64) (pilot.Observation, flight.Setting) {
	model := sight.Model{Camera: config.Camera, Scene: config.Scene, Conditions: sight.Conditions{
		ExtinctionPerM: 3 / visibilityM, Airlight: 0.6, Noise: 0.09, ExposureS: exposureS, SoftnessPx: 0.7, Clutter: 0.4, ShakeRadps: 0.02,
	}}
	best := model.Best(config.Scene.TargetQuality, config.Limits)
	return pilot.Observation{
		State:   flight.State{Time: time.Unix(1000, 0), HeightM: best.AltitudeM, Velocity: flight.Vec{X: best.SpeedMps}},
		Verdict: sight.Verdict{Quality: model.Quality(best), Conditions: model.Conditions}, Sighted: true, Usable: true,
	}, best
}

func decide(t *testing.T, o pilot.Observation) flight.Setting {
	p := pilot.Pilot{Config: config, Rules: bound(t, pilot.DefaultRulesText)}
	return p.Decide(&o)
}

func TestHazeCostsHeightAndDarknessCostsSpeed(t *testing.T) {
	fog, _ := seen(100, 0.001)
	if s := decide(t, fog); s.SpeedMps != 15 || s.AltitudeM > 45 {
		t.Errorf("in fog: %+v", s)
	}
	dark, _ := seen(20000, 0.016)
	if s := decide(t, dark); s.SpeedMps > 6 || s.AltitudeM < 50 {
		t.Errorf("in the dark: %+v", s)
	}
}

func TestTheDefaultRulesLeadAChangeAndAllowForDoubt(t *testing.T) {
	steady, best := seen(150, 0.001)
	if s := decide(t, steady); math.Abs(s.AltitudeM/best.AltitudeM-1) > 1e-9 {
		t.Errorf("with exact estimates: %+v, not %+v", s, best)
	}
	thickening, doubtful := steady, steady
	thickening.Haze.TrendPerS, doubtful.Haze.Doubt = 0.05, 0.115
	for name, o := range map[string]pilot.Observation{"thickening": thickening, "doubtful": doubtful} {
		if s := decide(t, o); s.AltitudeM > 0.98*best.AltitudeM {
			t.Errorf("%s: %.1f m against %.1f m", name, s.AltitudeM, best.AltitudeM)
		}
	}
}

func TestTheValueEstimateDeepensADescent(t *testing.T) {
	o, _ := seen(150, 0.001)
	o.Haze.TrendPerS = 0.02
	without := decide(t, o)
	o.Value = pilot.Value{Known: true, Reward: 0.7, Forecast: 0.1, Certainty: 0.5}
	if with := decide(t, o); with.AltitudeM >= without.AltitudeM {
		t.Errorf("%.1f m with a poor outlook, %.1f m with none", with.AltitudeM, without.AltitudeM)
	}
}

func TestAProbeDipsBrieflyWhenTheHazeIsInDoubt(t *testing.T) {
	o, _ := seen(150, 0.001)
	o.Haze.Doubt = 0.3
	p := pilot.Pilot{Config: config, Rules: bound(t, pilot.DefaultRulesText)}
	dipM := p.Decide(&o).AltitudeM
	o.State.Time = o.State.Time.Add(10 * time.Second)
	if afterM := p.Decide(&o).AltitudeM; math.Abs(dipM/afterM-0.9) > 1e-9 {
		t.Errorf("%.1f m in the probe and %.1f m after it", dipM, afterM)
	}
}

func TestSpeedSuitsAHeightThatDoesNotFollowTheGoal(t *testing.T) {
	o, best := seen(20000, 0.01)
	o.State.HeightM = 1.2 * best.AltitudeM
	if s := decide(t, o); s.SpeedMps > 0.95*best.SpeedMps {
		t.Errorf("%.1f m/s when too high, against %.1f m/s", s.SpeedMps, best.SpeedMps)
	}
}

func TestADetectorAloneIsSteeredToItsTargetQuality(t *testing.T) {
	p := pilot.Pilot{Config: config, Rules: bound(t, pilot.DefaultRulesText)}
	o := pilot.Observation{State: flight.State{HeightM: 110}}
	for range 300 {
		o.Quality = 1 / (1 + math.Exp((o.State.HeightM-70)/5))
		o.State.HeightM += max(-2, min(p.Decide(&o).AltitudeM-o.State.HeightM, 3))
	}
	if math.Abs(o.Quality-config.Scene.TargetQuality) > 0.01 {
		t.Errorf("quality %.3f at %.1f m", o.Quality, o.State.HeightM)
	}
}

func TestTheModelPrefersTheDefaultRulesToTimidAndToRecklessOnes(t *testing.T) {
	observer := pilot.Observer{Config: config}
	if observer.Model() != nil {
		t.Fatal("a model of nothing")
	}
	o, _ := seen(150, 0.001)
	o.Haze.Doubt = 0.05
	observer.Add(&o)
	model := observer.Model()
	payoff := func(level string) (sum float64) {
		rules := bound(t, strings.Replace(pilot.DefaultRulesText, "level constant 1", "level constant "+level, 1))
		for seed := range uint64(200) {
			sum += model.Payoff(rules, seed) / 200
		}
		return sum
	}
	if timid, usual, reckless := payoff("0.7"), payoff("1"), payoff("1.25"); usual < 0.85 || timid > 0.9*usual || reckless > 0.9*usual {
		t.Errorf("timid %.2f, default %.2f, reckless %.2f", timid, usual, reckless)
	}
}
