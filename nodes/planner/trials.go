package planner

import (
	"math/rand/v2"

	"harrier/algo/flight"
	"harrier/algo/pilot"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

const (
	// trialPictures is how long a trial is kept up, for the aircraft to answer it.
	trialPictures = 4
	// trialGamma is the discount from one trial to the next.
	trialGamma = 0.5
)

// An experimenter gives the pilot its advice, and learns by trying other advice.
type experimenter interface {
	pilot.Advice
	// begin starts a trial, at the rules' inputs.
	begin(in []float64, o *pilot.Observation)
	// end takes the mean reward of the trial, and what it led to.
	end(reward float64, in []float64, o *pilot.Observation)
	lesson() (study, adopt func())
}

// trials is a method that flies an experimenter's trials, one after another. A
// trial that leaves the survey line or loses the value is not learned from.
type trials struct {
	ros    *ros.Node
	shared *Params
	craft  *aircraft.Aircraft
	pilot  pilot.Pilot
	of     experimenter

	seen   *pilot.Observation
	left   int // pictures of this trial
	reward float64
	sound  bool
}

func newTrials(n *ros.Node, shared *Params, of experimenter) *trials {
	t := &trials{ros: n, shared: shared, craft: aircraft.FollowSurvey(n, &shared.Params), of: of}
	t.pilot.Rules = t
	return t
}

// trialRandom gives the same trials on each flight.
func trialRandom() *rand.Rand { return rand.New(rand.NewPCG(7, 2)) }

func (t *trials) Decide(o *pilot.Observation) flight.Setting {
	t.pilot.Config, t.seen = t.shared.PilotConfig(), o
	return t.pilot.Decide(o)
}

// Eval implements pilot.Advice.
func (t *trials) Eval(in, out []float64) {
	_, surveying := t.craft.Surveying(msgs.NewTime(t.seen.State.Time))
	sound := surveying && t.seen.Known
	t.left, t.reward, t.sound = t.left-1, t.reward+t.seen.Reward/trialPictures, t.sound && sound
	if t.left <= 0 {
		if t.sound {
			t.of.end(t.reward, in, t.seen)
		}
		if study, adopt := t.of.lesson(); study != nil {
			t.ros.Background(study, adopt)
		}
		t.of.begin(in, t.seen)
		t.left, t.reward, t.sound = trialPictures, 0, sound
	}
	t.of.Eval(in, out)
}
