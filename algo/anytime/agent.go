package anytime

import (
	"math/bits"
	"time"

	"harrier/algo/monitor"
)

// Estimator fits the model's parameters to the observations that its owner
// gives it.
type Estimator interface {
	// Series is what the latest observation says of each parameter.
	Series() []float64
	// Keep forgets all but the latest n observations.
	Keep(n int)
	// Model is the fit to the observations held, or nil if they are too few.
	Model() Model
}

// Agent is the paper's whole arrangement: a monitor that keeps a learner's
// model true to the world.
type Agent struct {
	*Learner
	estimator  Estimator
	detector   monitor.Detector
	held       int // observations that the estimator has
	sinceAlarm int
	pending    *Event // a change whose model cannot be fitted yet
}

// Event is a change of context.
type Event struct {
	Cause Cause
	// Column is the parameter that moved, and Age how many observations ago.
	monitor.Change
	// Restarted is whether the change mattered enough to restart learning.
	Restarted bool
}

// Cause is what the monitor noticed.
type Cause int

const (
	// FirstModel is the first fit, from which learning starts.
	FirstModel Cause = iota
	// Parameter means that one of the model's parameters has moved.
	Parameter
	// Performance means that payoffs are not what the model expects.
	Performance
)

// NewAgent joins the parts. With a nil detector the monitor is off, and
// learning stays in the first model.
func NewAgent(learner *Learner, estimator Estimator, detector monitor.Detector) *Agent {
	return &Agent{Learner: learner, estimator: estimator, detector: detector, pending: &Event{Cause: FirstModel}}
}

const (
	// refineEvery is how many observations pass between fits to a steady context.
	refineEvery = 32
	// trusted is the most observations from up to an alarm that are fitted to.
	// The change may have begun later than the monitor thinks, so each new
	// observation takes the place of one of them.
	trusted = 6
)

// Observe is called after each observation that the estimator has been given.
// The payoff is that of an episode which has just ended in the world, or NaN.
// It returns the change that it has acted on, if any. After an error from
// storing a case, it has acted all the same.
func (a *Agent) Observe(payoff float64, now time.Time) (*Event, error) {
	a.held, a.sinceAlarm = a.held+1, a.sinceAlarm+1
	if a.pending != nil {
		a.pending.Age++
	}
	if event := a.monitor(payoff); event != nil {
		a.held, a.sinceAlarm, a.pending = min(a.held, event.Age+1), 0, event
	}
	if a.sinceAlarm <= trusted {
		a.held = min(a.held, trusted)
		a.estimator.Keep(a.held)
	}
	// A young fit improves quickly, so it is renewed each time its data doubles.
	due := bits.OnesCount(uint(a.sinceAlarm)) == 1 && a.sinceAlarm > 1 || a.sinceAlarm%refineEvery == 0
	if a.pending == nil && (!due || a.detector == nil && a.held > refineEvery) {
		return nil, nil
	}
	model := a.estimator.Model()
	if model == nil {
		return nil, nil
	}
	if a.pending == nil {
		a.Refine(model, now)
		return nil, nil
	}
	event := a.pending
	a.pending = nil
	var err error
	event.Restarted, err = a.Change(model, now)
	return event, err
}

func (a *Agent) monitor(payoff float64) *Event {
	if a.detector == nil {
		return nil
	}
	if change, alarm := a.detector.Observe(a.estimator.Series()); alarm {
		return &Event{Cause: Parameter, Change: change}
	}
	if a.pending == nil && a.surprised(payoff) {
		return &Event{Cause: Performance, Change: monitor.Change{Age: min(a.held, trusted) - 1}}
	}
	return nil
}
