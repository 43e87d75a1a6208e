package planner

import (
	"harrier/algo/fuzzy"
	"harrier/algo/membership"
	"harrier/algo/pilot"
	"harrier/msgs"
	"harrier/ros"
)

func init() {
	Methods.Register("membership", newMembership)
	AllParams = append(AllParams, membershipParams{})
}

type membershipParams struct {
	File string `param:"membership.rules_file" default:"" readonly:"true" doc:"Rules whose terms the membership method learns; with none, the built-in rules."`
}

// learnedTerms is the rules, with membership functions that are learned from
// reward (section 7.2 of the thesis).
type learnedTerms struct {
	*membership.Learner
	running  *ros.Publisher[msgs.String]
	forecast float64 // when the trial began
}

// ruledTrials reports the rules that fired.
type ruledTrials struct {
	*trials
	Ruled
}

func newMembership(n *ros.Node, shared *Params) (Method, error) {
	var p membershipParams
	if err := n.Declare(&p, nil); err != nil {
		return nil, err
	}
	base, err := ReadRules(p.File)
	if err != nil {
		return nil, err
	}
	m := &learnedTerms{running: n.NewPublisher[msgs.String]("rules/running", ros.Latched)}
	if m.Learner, err = membership.New(base, pilot.Inputs, pilot.Outputs, trialRandom()); err != nil {
		return nil, err
	}
	m.announce(base)
	return ruledTrials{newTrials(n, shared, m), m}, nil
}

func (m *learnedTerms) announce(base *fuzzy.Base) {
	m.running.Publish(&msgs.String{Data: base.String()})
}

func (m *learnedTerms) begin(in []float64, o *pilot.Observation) {
	m.Try(in)
	m.forecast = o.Forecast
}

func (m *learnedTerms) end(reward float64, _ []float64, o *pilot.Observation) {
	m.Credit((1-trialGamma)*reward + trialGamma*o.Forecast - m.forecast)
}

func (m *learnedTerms) lesson() (study, adopt func()) {
	study, learn := m.Lesson()
	if study == nil {
		return nil, nil
	}
	return study, func() {
		learn()
		m.announce(m.Engine().Base())
	}
}
