package faults

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"harrier/algo/flight"
	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/survey"
	"harrier/worlds/rig"
	"harrier/worlds/scenario"
)

var limits = ros.Defaults[flight.Limits]()

const (
	// earliestS leaves time to learn something that could be lost.
	earliestS = 50
	// longestS is several times what the survey takes with no fault.
	longestS = 1800
)

// mistRollsIn keeps the aircraft changing its altitude, so that a hold shows.
func mistRollsIn() *scenario.Scenario {
	return &scenario.Scenario{Name: "faults", WidthM: 600, LengthM: 450, Camera: scenario.StandardCamera, Weather: []scenario.Period{
		{Weather: scenario.Weather{VisibilityM: 5000, LightLux: 40_000, WindMps: 3}},
		{AtS: 30, RampS: 40, Weather: scenario.Weather{VisibilityM: 180, LightLux: 10_000, WindMps: 3}},
	}}
}

// A trial is one flight with one fault.
type trial struct {
	fault
	Row
	promise
	random *rand.Rand
	folder string // of all that the nodes keep on disk

	graph    *lockstep.Graph
	rig      *rig.Rig
	operator *ros.Node
	onset    time.Time // zero before the fault
	over     bool
	ticks    int // since the onset

	// The last odometry and pictures, by encoding, before the fault.
	motion *msgs.Odometry
	pixels map[string][]byte
}

func fly(ctx context.Context, f fault, seed uint64) (_ Row, err error) {
	t := &trial{fault: f, Row: Row{Fault: f.name, Promised: !f.beyond}, random: rand.New(rand.NewPCG(seed, 11)), pixels: map[string][]byte{}}
	t.lastsS = cmp.Or(f.lastsS, usualS)
	if t.folder, err = os.MkdirTemp("", "harrier-faults"); err != nil {
		return Row{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(t.folder)) }()
	params := map[string]any{"folder": t.folder, "model": t.modelFile(), "memory": longestS, "learning.case_file": filepath.Join(t.folder, "cases.json")}
	maps.Copy(params, f.params)
	s, err := survey.Prepare(survey.Options{Scenario: mistRollsIn(), Seed: seed, Params: params})
	if err != nil {
		return Row{}, err
	}
	flown, err := s.Fly(ctx, survey.Adaptive, survey.Watch{Begin: t.attach, Step: t.step})
	if err == nil && t.onset.IsZero() {
		err = errors.New("the aircraft was never at speed on a line with something learned")
	}
	if err == nil {
		err = t.conclude(flown.Result)
	}
	if err != nil {
		return Row{}, fmt.Errorf("%s, seed %d: %w", f.name, seed, err)
	}
	return t.Row, nil
}

func (t *trial) modelFile() string { return filepath.Join(t.folder, "value.json") }

func (t *trial) attach(g *lockstep.Graph, r *rig.Rig) error {
	t.graph, t.rig, r.OnShot = g, r, t.shot
	g.Tap(t.see)
	g.Tap(t.remember)
	g.Fault = func(m *lockstep.Message) (time.Duration, bool) {
		if t.spoil == nil || !t.spoiling() || m.From == "/operator" && m.Topic != "/clock" {
			return 0, false
		}
		return t.spoil(t, m)
	}
	return g.Start("operator", ros.Options{}, func(n *ros.Node) error {
		t.operator = n
		clock := n.NewPublisher[msgs.Clock]("/clock", ros.Reliable)
		n.Every(rig.Tick, func() { clock.Publish(&msgs.Clock{Clock: msgs.NewTime(n.Now())}) })
		return nil
	})
}

func (t *trial) remember(m *lockstep.Message) {
	switch {
	case !t.onset.IsZero():
	case m.Topic == odometry.topic:
		t.motion = read[msgs.Odometry](m.Data)
	case slices.Contains(pictureTopics, m.Topic):
		picture := read[msgs.Image](m.Data)
		t.pixels[picture.Encoding] = slices.Clone(picture.Data)
	}
}

func (t *trial) sinceS() float64 { return t.graph.Now().Sub(t.onset).Seconds() }
func (t *trial) lasting() bool   { return !t.onset.IsZero() && !t.over }
func (t *trial) spoiling() bool  { return t.lasting() && (t.lets == nil || !t.lets(t.sinceS())) }

func (t *trial) step(*lockstep.Graph, *rig.Rig) (err error) {
	call := func(hook func(*trial) error) {
		if hook != nil {
			err = errors.Join(err, hook(t))
		}
	}
	flownS := t.rig.Flown().Seconds()
	switch {
	case t.onset.IsZero():
		atSpeed := t.rig.Status().Phase == msgs.SurveyStatusLine && t.rig.State().SpeedMps() > limits.NominalSpeedMps+4
		// Just after a picture, an input has its whole patience left.
		if flownS >= earliestS && atSpeed && t.shots[len(t.shots)-1].Time.Equal(t.rig.Now) && t.hasLearned() {
			t.onset = t.graph.Now()
			call(t.begin)
		}
	case t.lasting() && t.sinceS() >= t.lastsS:
		t.over = true
		call(t.end)
	case t.lasting():
		t.ticks++
		call(t.each)
	}
	t.check()
	if flownS > longestS {
		t.breaks("the survey did not end")
		return survey.ErrEnough
	}
	return err
}
