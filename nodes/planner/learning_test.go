package planner_test

import (
	"testing"

	"harrier/survey"
	"harrier/survey/logbook"
	"harrier/worlds/scenario"
)

func flyMethod(t *testing.T, name string, params map[string]any) *logbook.Flight {
	t.Helper()
	weather, err := scenario.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	s, err := survey.Prepare(survey.Options{Scenario: weather, Seed: 3, Params: params})
	if err != nil {
		t.Fatal(err)
	}
	f, err := s.Fly(t.Context(), survey.Adaptive, survey.Watch{})
	if err != nil {
		t.Fatal(err)
	}
	if !f.Result.Passed {
		t.Errorf("%v failed: %+v", params, f.Result)
	}
	return f
}

func TestTheMembershipMethodPassesASurveyAndMovesItsTerms(t *testing.T) {
	f := flyMethod(t, "clear", map[string]any{"method": "membership"})
	if n := len(f.Rules); n < 2 || f.Rules[0].Text == f.Rules[n-1].Text {
		t.Errorf("%d rule bases ran, and the last is the first", n)
	}
}

func TestTheQLearnMethodPassesASurvey(t *testing.T) {
	flyMethod(t, "paddock", map[string]any{"method": "qlearn"})
}
