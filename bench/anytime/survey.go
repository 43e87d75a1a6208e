package anytime

import (
	"context"
	_ "embed" // for the rules
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"harrier/msgs"
	"harrier/ros/lockstep"
	"harrier/survey"
	"harrier/survey/logbook"
	"harrier/worlds/rig"
	"harrier/worlds/scenario"
)

//go:embed timid.rules
var timidRules []byte

// SurveyArm is how one arm flies the scenario from one rule file.
type SurveyArm struct {
	Rules string `json:"rules"`
	Name  string `json:"name"`
	// FlightTimeS, Changes and Promotions are medians over the seeds.
	FlightTimeS     float64 `json:"flight_time_s"`
	Changes         float64 `json:"changes"`
	Promotions      float64 `json:"promotions"`
	LeastIdentified float64 `json:"least_identified"`
	Failed          int     `json:"failed"`
	// Curve is the mean payoff achieved in each curveStepS of flight.
	Curve []float64 `json:"-"`
}

const (
	surveyScenario = "showers"
	curveStepS     = 60
)

// The first two arms keep their cases in one file, so the second starts from the first's.
var surveyArms = []struct {
	name   string
	params map[string]any
}{
	{"with cases", nil},
	{"second flight", nil},
	{"without cases", map[string]any{"learning.cases": false}},
	{"monitor off", map[string]any{"learning.cases": false, "learning.monitor": false}},
	{"no learning", map[string]any{"learning.cases": false, "learning.effort": 0}},
}

var ruleFiles = []string{"built-in", "timid"}

// sortie is one flight.
type sortie struct {
	*logbook.Flight
	progress []msgs.Learning // each second
}

func flySurveys(ctx context.Context, seed uint64, seeds int) ([]SurveyArm, error) {
	flights, err := each(ctx, len(ruleFiles)*seeds, func(i int) ([]sortie, error) {
		return flyArms(ctx, seed+uint64(i%seeds), ruleFiles[i/seeds] == "timid")
	})
	if err != nil {
		return nil, err
	}
	var results []SurveyArm
	for i, rules := range ruleFiles {
		for j, a := range surveyArms {
			var sorties []sortie
			for _, all := range flights[i*seeds:][:seeds] {
				sorties = append(sorties, all[j])
			}
			results = append(results, summarise(rules, a.name, sorties))
		}
	}
	return results, nil
}

func flyArms(ctx context.Context, seed uint64, timid bool) ([]sortie, error) {
	dir, err := os.MkdirTemp("", "harrier")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	common := map[string]any{"learning.case_file": filepath.Join(dir, "cases.json"), "learning.seed": int(seed % math.MaxInt32)}
	if timid {
		path := filepath.Join(dir, "timid.rules")
		if err := os.WriteFile(path, timidRules, 0o600); err != nil {
			return nil, err
		}
		common["rules_file"] = path
	}
	sorties := make([]sortie, len(surveyArms))
	for i, a := range surveyArms {
		params := maps.Clone(common)
		maps.Copy(params, a.params)
		if sorties[i], err = fly(ctx, seed, params); err != nil {
			return nil, err
		}
	}
	return sorties, nil
}

func fly(ctx context.Context, seed uint64, params map[string]any) (s sortie, err error) {
	weather, err := scenario.Load(surveyScenario)
	if err != nil {
		return s, err
	}
	site, err := survey.Prepare(survey.Options{Scenario: weather, Seed: seed, Params: params})
	if err != nil {
		return s, err
	}
	s.Flight, err = site.Fly(ctx, survey.Adaptive, survey.Watch{Begin: func(graph *lockstep.Graph, _ *rig.Rig) error {
		graph.Tap(func(m *lockstep.Message) {
			var progress msgs.Learning
			if m.Topic == "/learning" && progress.DecodeCDR(m.Data) == nil {
				s.progress = append(s.progress, progress)
			}
		})
		return nil
	}})
	if err == nil {
		s.Pictures, s.Samples = nil, nil
	}
	return s, err
}

func summarise(rules, name string, sorties []sortie) SurveyArm {
	a := SurveyArm{
		Rules: rules, Name: name, LeastIdentified: 1,
		FlightTimeS: medianOf(sorties, func(s sortie) float64 { return s.Result.FlightTimeS }),
		Changes:     medianOf(sorties, func(s sortie) float64 { return float64(len(s.Changes)) }),
		Promotions:  medianOf(sorties, func(s sortie) float64 { return float64(s.progress[len(s.progress)-1].Promotions) }),
	}
	shortest := len(sorties[0].progress)
	for _, s := range sorties {
		a.LeastIdentified, shortest = min(a.LeastIdentified, s.Result.Identified), min(shortest, len(s.progress))
		if !s.Result.Passed {
			a.Failed++
		}
	}
	for at := 0; at+curveStepS <= shortest; at += curveStepS {
		var known []float64
		for _, s := range sorties {
			for _, m := range s.progress[at : at+curveStepS] {
				known = append(known, float64(m.Actual))
			}
		}
		a.Curve = append(a.Curve, stat.Mean(slices.DeleteFunc(known, math.IsNaN), nil))
	}
	return a
}
