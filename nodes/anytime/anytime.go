// Package anytime is the node that watches for changes of context, learns better
// rules in its own model of the flight, and sends them to the planner. It may run
// on another computer: the aircraft flies on its last rules without it.
package anytime

import (
	"errors"
	"time"

	"harrier/algo/anytime"
	"harrier/algo/genetic"
	"harrier/algo/guard"
	"harrier/algo/monitor"
	"harrier/algo/pilot"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

// Params are the node's parameters.
type Params struct {
	aircraft.SightParams
	Learning LearningParams `param:"learning"`
}

// LearningParams say how rules are learned and kept.
type LearningParams struct {
	anytime.Params
	Effort   int    `param:"effort" default:"20" range:"0,100000" unit:"1/s" doc:"Episodes played in the model each second. With 0 it only monitors."`
	Monitor  bool   `param:"monitor" default:"true" doc:"Watch for changes of context. Without it, learning stays in the first context."`
	Detector string `param:"detector" default:"ranks" doc:"Change detector plugin: ranks, window or page-hinkley."`
	Cases    bool   `param:"cases" default:"true" readonly:"true" doc:"Remember the best rules for each context, and start from them when it comes again."`
	CaseFile string `param:"case_file" default:"" readonly:"true" doc:"File that keeps the cases from one flight to the next; empty for none. Several aircraft may share it."`
	Share    bool   `param:"share" default:"true" readonly:"true" doc:"Exchange cases with other aircraft on topic /cases."`
	Seed     int    `param:"seed" default:"1" range:"0,2147483647" doc:"Seed of the learner's random choices."`
}

// Validate names a plugin that does not exist.
func (p LearningParams) Validate() error {
	_, noOptimiser := genetic.Optimisers.Get(p.Optimiser)
	_, noDetector := monitor.Detectors.Get(p.Detector)
	return errors.Join(noOptimiser, noDetector)
}

const (
	slicePeriod = time.Second
	// maxWaiting is how many pictures may wait for a slice. Later ones are dropped.
	maxWaiting = 256
	// stallTime is longer than any slice should take, saving included.
	stallTime = 30 * time.Second
)

type node struct {
	ros      *ros.Node
	params   Params
	aircraft *aircraft.Aircraft
	planner  courier
	fleet    fleet
	value    valueMemory
	changes  *ros.Publisher[msgs.ContextChange]
	progress *ros.Publisher[msgs.Learning]

	// The desk belongs to the background while busy.
	desk      *desk
	busy      bool
	startedAt time.Time
	owed      int // slices' worth of effort
	waiting   []pilot.Observation

	stamp   msgs.Time // of the last verdict
	heardAt time.Time
	sighted bool
	last    outcome
}

// New builds the node.
func New(n *ros.Node) error {
	a := &node{ros: n}
	if err := n.Declare(&a.params, nil); err != nil {
		return err
	}
	a.desk = newDesk(n.Namespace(), a.params.Learning)
	a.last.unsaved = a.desk.load()
	a.aircraft = aircraft.FollowSurvey(n, &a.params.Params)
	a.changes = n.NewPublisher[msgs.ContextChange]("context_change", ros.Reliable)
	a.progress = n.NewPublisher[msgs.Learning]("learning", ros.Sensor)
	a.planner.start(n)
	a.value.start(n)
	if l := a.params.Learning; l.Cases && l.Share {
		a.fleet.start(n, &a.params.SightParams)
	}
	n.Subscribe("camera_quality", ros.Sensor, a.onQuality)
	n.Every(slicePeriod, func() {
		// A learner that cannot keep up does less, and falls no further behind.
		a.owed = min(a.owed+1, 2)
		a.startSlice()
	})
	n.Diagnose(a.diagnose)
	n.OnClose(func() error {
		own, err := a.desk.close(n.Now())
		a.fleet.tell(own)
		return err
	})
	return nil
}

func (a *node) onQuality(m *msgs.CameraQuality) {
	if m.Header.Stamp == a.stamp && a.stamp != (msgs.Time{}) {
		return
	}
	state, surveying := a.aircraft.Surveying(m.Header.Stamp)
	seen, sound := aircraft.Observation(state, m)
	a.stamp, a.heardAt, a.sighted = m.Header.Stamp, a.ros.Now(), seen.Sighted
	if surveying && sound && seen.Sighted && !m.Blank && len(a.waiting) < maxWaiting {
		a.waiting = append(a.waiting, seen)
	}
}

// startSlice hands what has come in to the background, with a bounded amount of work.
func (a *node) startSlice() {
	if a.busy || a.owed == 0 || !a.planner.heard() {
		return
	}
	s := slice{
		setup: setup{a.params.PilotConfig(), a.params.Learning, a.planner.operator}, running: a.planner.running,
		now: a.ros.Now(), seen: a.waiting, foreign: a.fleet.take(), episodes: a.owed * a.params.Learning.Effort,
	}
	// A change of effort is no reason to begin again.
	s.learning.Effort = 0
	a.busy, a.startedAt, a.owed, a.waiting = true, s.now, 0, nil
	var result outcome
	a.ros.Background(func() { result = a.desk.work(s) }, func() {
		a.busy, a.last = false, result
		a.act(s, result)
		a.startSlice()
	})
}

func (a *node) act(s slice, o outcome) {
	for i := range o.changes {
		a.changes.Publish(&o.changes[i])
	}
	if o.refused != nil {
		a.fleet.refuse(o.refused)
	}
	o.progress.Header = msgs.NewHeader(a.ros.Now(), "")
	a.progress.Publish(&o.progress)
	a.fleet.tell(o.own)
	a.value.fit(o.contexts)
	if o.rules != "" && s.operator == a.planner.operator {
		a.planner.want(o.rules)
	}
}

func (a *node) diagnose() (ros.Level, string) {
	switch {
	case a.busy && a.ros.Now().Sub(a.startedAt) > stallTime:
		return ros.Warn, "the learner has stalled: check learning.effort, and the disk of learning.case_file"
	case a.last.unsaved != nil:
		return ros.Warn, "the cases are not being saved: " + a.last.unsaved.Error()
	case !a.planner.heard():
		return ros.Warn, "waiting for the planner's rules on topics rules/operator and rules/running"
	case a.last.unusable != nil:
		return ros.Warn, "the planner's rules cannot be learned from: " + a.last.unusable.Error()
	case guard.Stale(a.ros.Now(), a.heardAt, a.params.Camera.PeriodS):
		return ros.Warn, "waiting for verdicts on topic camera_quality"
	case a.planner.problem != nil:
		return ros.Warn, "learned rules are not reaching the planner: " + a.planner.problem.Error()
	case !a.sighted:
		return ros.OK, "not learning: a detector's quality alone says nothing of the conditions"
	}
	return ros.OK, "learning"
}
