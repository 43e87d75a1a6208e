package pilot

import (
	"math"
	"testing"

	"harrier/algo/flight"
	"harrier/algo/fuzzy"
)

func TestTheThesisRulesPushAcrossTheMiddleOnlyWhenTheValueIsLow(t *testing.T) {
	base, err := fuzzy.Parse(ThesisRulesText)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := base.Bind(ThesisInputs, ThesisOutputs)
	if err != nil {
		t.Fatal(err)
	}
	limits := flight.Limits{MinSpeedMps: 2, MaxSpeedMps: 14, MinAltitudeM: 20, MaxAltitudeM: 120}
	// Both are at 0.5. With a low value the goal is (small(1) − large(1))/3 = −tanh(2)/3.
	for value, goal := range map[float64]float64{0: -math.Tanh(2) / 3, 1: 0} {
		p, o := Thesis{Rules: engine}, Observation{State: flight.State{Velocity: flight.Vec{X: 11}, HeightM: 95}, Value: Value{Known: true, Forecast: 0.5}}
		for range 100 {
			p.Decide(limits, &o)
		}
		o.Forecast = value
		x := math.Tanh(0.5 + goal/2)
		if got := p.Decide(limits, &o); math.Abs(got.AltitudeM-70-50*x) > 0.01 || math.Abs(got.SpeedMps-8-6*x) > 0.01 {
			t.Errorf("value %v: got %+v, want both at %v of their range", value, got, x)
		}
	}
}
