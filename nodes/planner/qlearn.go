package planner

import (
	"slices"

	"harrier/algo/pilot"
	"harrier/algo/qlearn"
	"harrier/algo/td"
	"harrier/msgs"
	"harrier/ros"
)

func init() { Methods.Register("qlearn", newQLearn) }

// qInputs are the rules' inputs that make the state, with the scale of each.
var qInputs = [...]struct {
	name  string
	scale td.Scale
}{
	{"room", td.Scale{Spread: 0.3}}, {"trend", td.Scale{Spread: 0.3}}, {"doubt", td.Scale{Spread: 0.2}}, {"value", td.Between(0, 1)},
}

// qReach is the share by which an action can change the altitude and the speed.
const qReach = 0.15

// qValues puts Q-learning in the place of the rules (section 7.3 of the
// thesis): its action is their factors on the altitude and the speed.
type qValues struct {
	agent   *qlearn.Agent
	context []float64 // the value node's latest
	move    qlearn.Move
}

func newQLearn(n *ros.Node, shared *Params) (Method, error) {
	q := &qValues{agent: qlearn.New(len(qInputs), len(pilot.Outputs), trialGamma, trialRandom())}
	q.move.Action = make([]float64, len(pilot.Outputs))
	n.Subscribe("value", ros.Sensor, func(m *msgs.Value) {
		q.context = q.context[:0]
		for _, p := range m.Context[:min(len(m.Context), td.MaxExperts)] {
			q.context = append(q.context, float64(p))
		}
	})
	return newTrials(n, shared, q), nil
}

func (q *qValues) situate(s *qlearn.Situation, in []float64) {
	s.State, s.Context = s.State[:0], append(s.Context[:0], q.context...)
	for _, input := range qInputs {
		s.State = append(s.State, input.scale.Standard(in[slices.Index(pilot.Inputs, input.name)]))
	}
}

func (q *qValues) begin(in []float64, _ *pilot.Observation) {
	q.situate(&q.move.From, in)
	q.agent.Best(q.move.From, q.move.Action)
	q.agent.Explore(q.move.Action)
}

func (q *qValues) end(reward float64, in []float64, _ *pilot.Observation) {
	q.move.Reward = reward
	q.situate(&q.move.To, in)
	q.agent.Learn(q.move)
}

func (q *qValues) lesson() (study, adopt func()) { return q.agent.Lesson() }

func (q *qValues) Eval(_, out []float64) {
	for i, a := range q.move.Action {
		out[i] = 1 + qReach*a
	}
}
