package gazebo_test

import (
	"strings"
	"testing"

	"harrier/survey"
	"harrier/survey/logbook"
	"harrier/worlds/gazebo"
	"harrier/worlds/scenario"
)

const liftingFog = `
field: {width_m: 450, length_m: 250}
weather:
  - {at_s: 0, visibility_m: 100, light_lux: 8000, wind_mps: 2}
  - {at_s: 25, visibility_m: 10000, light_lux: 40000, wind_mps: 4, ramp_s: 10}
`

func TestASurveyInLiftingFogPassesAndBeatsTheBestFixedSetting(t *testing.T) {
	gazebo.Need(t)
	fog, err := scenario.Parse("lifting fog", strings.NewReader(liftingFog))
	if err != nil {
		t.Fatal(err)
	}
	s, err := survey.Prepare(survey.Options{Scenario: fog, Sim: survey.Gazebo, World: "hillside", Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	fly := func(policy string) *logbook.Result {
		f, err := s.Fly(t.Context(), policy, survey.Watch{})
		if err != nil {
			t.Fatal(err)
		}
		if t.Logf("%s: %+v", policy, *f.Result); !f.Result.Passed {
			t.Errorf("%s has failed", policy)
		}
		return f.Result
	}
	if adaptive, fixed := fly(survey.Adaptive), fly(survey.Fixed); adaptive.FlightTimeS >= fixed.FlightTimeS {
		t.Error("adapting has gained nothing")
	}
}
