package thesis

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"harrier/algo/fuzzy"
	"harrier/algo/membership"
	"harrier/algo/pilot"
	"harrier/algo/qlearn"
	"harrier/algo/td"
)

// view is all that a policy is told: what the value node would publish.
type view struct {
	td.Step
	*td.Estimate
}

// policy chooses the next goal. While learning, it may explore.
type policy func(v view, learning bool) float64

// flight is the mission with the value learner on board.
type flight struct {
	mission *mission
	learner *td.Learner
	goal    float64
}

func newFlight(rng *rand.Rand) (*flight, error) {
	state := td.Between(-1, 1)
	model, err := td.NewModel(td.Defaults(), []td.Scale{state, state}, td.Between(0, 1), rng)
	if err != nil {
		return nil, err
	}
	return &flight{mission: newMission(lowNoise, rng), learner: td.NewLearner(model)}, nil
}

// fly returns the reward of each step.
func (f *flight) fly(p policy, steps int, learning bool) ([]float64, error) {
	rewards := make([]float64, steps)
	for t := range rewards {
		step := f.mission.step(f.goal)
		rewards[t] = step.Reward
		f.learner.Learn(step)
		if lesson := f.learner.Lesson(); lesson != nil {
			lesson.Study()
			if err := f.learner.Adopt(lesson); err != nil {
				return nil, err
			}
		}
		f.goal = min(max(p(view{step, f.learner.Forecast(step.State)}, learning), -1), 1)
	}
	return rewards, nil
}

func noControl(view, bool) float64 { return 0 }

// valueScale flies the thesis's 500 steps of training with no control, and
// returns the scale by which its rules standardise the value.
func (f *flight) valueScale() (td.Scale, error) {
	var values []float64
	_, err := f.fly(func(v view, _ bool) float64 {
		values = append(values, v.Value)
		return 0
	}, usualRows, true)
	mean, spread := stat.MeanStdDev(values[len(values)/2:], nil)
	return td.Scale{Mean: mean, Spread: spread}, err
}

// rulePolicy is the thesis's two rules, with membership functions that are
// learned (section 7.2) or stay as printed.
func rulePolicy(f *flight, learned bool, rng *rand.Rand) (policy, error) {
	scale, err := f.valueScale()
	if err != nil {
		return nil, err
	}
	base, err := fuzzy.Parse(pilot.ThesisRulesText)
	if err != nil {
		return nil, err
	}
	rules, err := membership.New(base, pilot.ThesisInputs, pilot.ThesisOutputs, rng)
	goal, before := make([]float64, 1), 0.0
	return func(v view, learning bool) float64 {
		in := []float64{scale.Standard(v.Value), v.State[0] + v.State[1]}
		if !learning || !learned {
			rules.Engine().Eval(in, goal)
			return goal[0]
		}
		rules.Credit(v.Reward + usualGamma*v.Value - before)
		studyNow(rules.Lesson())
		rules.Try(in)
		rules.Eval(in, goal)
		before = v.Value
		return goal[0]
	}, err
}

// qPolicy is section 7.3.
func qPolicy(rng *rand.Rand) policy {
	agent := qlearn.New(2, 1, usualGamma, rng)
	move := qlearn.Move{Action: make([]float64, 1)}
	return func(v view, learning bool) float64 {
		move.Reward, move.To = v.Reward, qlearn.Situation{State: v.State, Context: v.Context}
		if learning && move.From.State != nil {
			agent.Learn(move)
			studyNow(agent.Lesson())
		}
		agent.Best(move.To, move.Action)
		if learning {
			agent.Explore(move.Action)
		}
		move.From = qlearn.Situation{State: v.State, Context: append(move.From.Context[:0], v.Context...)}
		return move.Action[0]
	}
}

func studyNow(study, adopt func()) {
	if study != nil {
		study()
		adopt()
	}
}
