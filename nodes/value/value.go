// Package value is the node that scores each picture, and forecasts the rewards
// to come and the context that gives them.
package value

import (
	"math/rand/v2"
	"time"

	"harrier/algo/guard"
	"harrier/algo/reward"
	"harrier/algo/td"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

// Params are the node's parameters.
type Params struct {
	aircraft.SightParams
	td.Settings
	Reward string `param:"reward" default:"coverage" readonly:"true" doc:"Reward plugin: coverage, or shannon over detector/probabilities."`
	Model  string `param:"model" default:"" readonly:"true" doc:"File that keeps what is learned from one flight to the next; empty for none."`
	Seed   int    `param:"seed" default:"1" range:"0,2147483647" readonly:"true" doc:"Seed of a new model's first weights."`
}

type node struct {
	ros      *ros.Node
	params   Params
	aircraft *aircraft.Aircraft
	reward   reward.Reward
	learner  *td.Learner
	archive  archive
	feed     feed
	picture  reward.Picture
	out      *ros.Publisher[msgs.Value]
	message  msgs.Value

	scoredAt time.Time // arrival of the last picture that gave a value
	lastStep time.Time // stamp of that picture; zero after one that gave none
	refusal  string    // why the last picture gave no value
}

// New builds the node.
func New(n *ros.Node) error { return (&node{ros: n}).start() }

func (v *node) start() error {
	n := v.ros
	if err := n.Declare(&v.params, v.reconfigure); err != nil {
		return err
	}
	build, err := reward.Plugins.Get(v.params.Reward)
	if err != nil {
		return err
	}
	v.reward = build()
	if err := v.startLearner(); err != nil {
		return err
	}
	v.out = n.NewPublisher[msgs.Value]("value", ros.Reliable)
	v.aircraft = aircraft.FollowSurvey(n, &v.params.Params)
	n.Subscribe("camera_quality", ros.Sensor, v.onQuality)
	n.Subscribe("detector/quality", ros.Sensor, v.onDetector)
	n.Subscribe("detector/probabilities", ros.Sensor, v.onProbabilities)
	n.Diagnose(v.diagnose)
	n.OnClose(func() error { return v.archive.save(v.learner.Model()) })
	return nil
}

func (v *node) startLearner() error {
	p := &v.params
	v.archive = archive{path: p.Model, reward: p.Reward}
	model := v.archive.load()
	if model == nil {
		state := []td.Scale{td.Between(0, p.Limits.MaxSpeedMps), td.Between(0, p.Limits.MaxAltitudeM)}
		var err error
		if model, err = td.NewModel(p.Settings, state, td.Between(0, 1), rand.New(rand.NewPCG(uint64(p.Seed), 0))); err != nil {
			return err
		}
	}
	v.learner = td.NewLearner(model)
	return v.reconfigure()
}

func (v *node) reconfigure() error {
	if v.learner != nil {
		v.learner.Configure(v.params.Settings)
	}
	return nil
}

// score publishes the value of the picture at a stamp, and learns from it if it
// was taken along a survey line.
func (v *node) score(stamp msgs.Time) {
	now, p := v.ros.Now(), &v.picture
	state, ok := v.aircraft.At(stamp)
	if !ok {
		v.refuse("there is no trusted odometry for the pictures' stamps")
		return
	}
	p.State, p.Limits, p.Camera = state, v.params.Limits, v.params.Camera
	r := v.reward.Of(p)
	if !isShare(r) {
		v.refuse("the reward is not a number from 0 to 1")
		return
	}
	v.scoredAt, v.refusal = now, ""

	inputs := [...]float64{state.SpeedMps(), state.HeightM}
	step := td.Step{State: inputs[:], Reward: r, First: state.Time.Sub(v.lastStep).Abs() > v.patience()}
	if _, surveying := v.aircraft.Surveying(stamp); surveying && !v.feed.blank {
		v.learner.Learn(step)
	} else {
		v.learner.Note(step)
	}
	v.lastStep = state.Time
	if stamp == (msgs.Time{}) {
		stamp = msgs.NewTime(state.Time)
	}
	v.publish(stamp, r, v.learner.Forecast(inputs[:]))
	v.study()
}

func (v *node) refuse(why string) { v.refusal, v.lastStep = why, time.Time{} }

// isShare is false for NaN.
func isShare(x float64) bool { return x >= 0 && x <= 1 }

func (v *node) publish(stamp msgs.Time, r float64, e *td.Estimate) {
	m, gamma := &v.message, v.learner.Gamma()
	bounded := func(value float64) float32 {
		if v.learner.Known() == 0 {
			value = r / (1 - gamma)
		}
		return float32(min(max(value, 0), 1/(1-gamma)))
	}
	m.Header.Stamp, m.Reward, m.Value, m.Gamma = stamp, float32(r), bounded(e.Value), float32(gamma)
	m.Context, m.Forecast, m.Variance = m.Context[:0], m.Forecast[:0], m.Variance[:0]
	for j, p := range e.Context {
		m.Context = append(m.Context, float32(p))
		m.Forecast = append(m.Forecast, bounded(e.Forecast[j]))
		m.Variance = append(m.Variance, float32(e.Variance[j]))
	}
	v.out.Publish(m)
}

// study starts the lesson that is due, if any, and saves its result.
func (v *node) study() {
	lesson := v.learner.Lesson()
	if lesson == nil {
		return
	}
	v.ros.Background(lesson.Study, func() {
		if err := v.learner.Adopt(lesson); err != nil {
			v.ros.Log().Warn("a round of learning was dropped", "error", err)
		}
		v.archive.saveLater(v.ros, v.learner)
	})
}

// patience is how long pictures may be missing before they are stale.
func (v *node) patience() time.Duration { return guard.MissedPeriods * v.period() }

func (v *node) period() time.Duration {
	return time.Duration(v.params.Camera.PeriodS * float64(time.Second))
}

func (v *node) diagnose() (ros.Level, string) {
	now := v.ros.Now()
	switch {
	case v.refusal != "":
		return ros.Warn, "no value: " + v.refusal
	case now.Sub(v.scoredAt) > v.patience() && v.reward.Source() == reward.FromProbabilities:
		return ros.Warn, "waiting for detector/probabilities"
	case now.Sub(v.scoredAt) > v.patience():
		return ros.Warn, "waiting for camera_quality or detector/quality"
	case v.feed.blank:
		return ros.Warn, "not learning: the pictures are blank"
	case v.archive.problem != nil:
		return ros.Warn, "the model is not being saved: " + v.archive.problem.Error()
	}
	return ros.OK, "forecasting"
}
