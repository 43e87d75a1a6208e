package planner

import (
	"harrier/algo/flight"
	"harrier/algo/fuzzy"
	"harrier/algo/pilot"
	"harrier/ros"
)

func init() {
	Methods.Register("thesis", newThesis)
	AllParams = append(AllParams, thesisParams{})
}

// The rules pull towards the middle of a range, which these narrow.
type thesisParams struct {
	MinSpeedMps  float64 `param:"thesis.min_speed_mps" default:"6" range:"0,100" unit:"m/s" doc:"Slowest that the thesis method flies."`
	MaxAltitudeM float64 `param:"thesis.max_altitude_m" default:"66" range:"1,10000" unit:"m" doc:"Highest that it flies."`
}

// thesis is the thesis's two rules on the value estimate.
type thesis struct {
	shared *Params
	params thesisParams
	engine *fuzzy.Engine
	pilot  pilot.Thesis
}

func newThesis(n *ros.Node, shared *Params) (Method, error) {
	base, err := fuzzy.Parse(pilot.ThesisRulesText)
	if err != nil {
		return nil, err
	}
	engine, err := base.Bind(pilot.ThesisInputs, pilot.ThesisOutputs)
	if err != nil {
		return nil, err
	}
	t := &thesis{shared: shared, engine: engine, pilot: pilot.Thesis{Rules: engine}}
	return t, n.Declare(&t.params, nil)
}

func (t *thesis) Decide(o *pilot.Observation) flight.Setting {
	l := t.shared.Limits
	l.MinSpeedMps = max(l.MinSpeedMps, min(t.params.MinSpeedMps, l.MaxSpeedMps))
	l.MaxAltitudeM = min(l.MaxAltitudeM, max(t.params.MaxAltitudeM, l.MinAltitudeM))
	return t.pilot.Decide(l, o)
}

func (t *thesis) Engine() *fuzzy.Engine { return t.engine }
