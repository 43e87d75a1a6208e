package planner

import (
	"harrier/algo/flight"
	"harrier/algo/fuzzy"
	"harrier/algo/pilot"
	"harrier/ros"
)

func init() { Methods.Register("thesis", newThesis) }

// thesis is the thesis's two rules on the value estimate.
type thesis struct {
	shared *Params
	engine *fuzzy.Engine
	pilot  pilot.Thesis
}

func newThesis(_ *ros.Node, shared *Params) (Method, error) {
	base, err := fuzzy.Parse(pilot.ThesisRulesText)
	if err != nil {
		return nil, err
	}
	engine, err := base.Bind(pilot.ThesisInputs, pilot.ThesisOutputs)
	return &thesis{shared: shared, engine: engine, pilot: pilot.Thesis{Rules: engine}}, err
}

func (t *thesis) Decide(o *pilot.Observation) flight.Setting {
	return t.pilot.Decide(t.shared.Limits, o)
}

func (t *thesis) Engine() *fuzzy.Engine { return t.engine }
