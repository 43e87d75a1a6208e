package faults

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"harrier/algo/flight"
	"harrier/algo/number"
	"harrier/algo/td"
	"harrier/formats/modelfile"
	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/survey/logbook"
	"harrier/worlds/camera"
	"harrier/worlds/helicopter"
	"harrier/worlds/scenario"
)

const (
	// stepS is the longest wait for the planner's next look at its inputs and
	// the vehicle node's next command.
	stepS = 0.35
	// driftM is room to brake from the fastest climb.
	driftM = 3.5
	// A descent is undone if this share of it is climbed again. The first
	// stepM is made before bad pictures outweigh the good.
	undoneShare, stepM = 0.9, 10
	// diagnosisS is the longest from the onset to a warning: three missed
	// pictures, after the first bad one, and the period of /diagnostics.
	diagnosisS = 6.5
)

// promise is what a trial has seen, from the topics and from the truth. It uses
// nothing of the guard's.
type promise struct {
	command   msgs.Vector3
	commandAt time.Time
	fedAt     time.Time // when the input that starves last came unspoilt
	holdM     float64   // the height when a hold fell due; 0 when none is

	shots []shot
	// lowM is the lowest height while pictures are useless.
	onsetM, lowM float64
	undone       bool
	saved        []td.Step // by the value node, at the onset
	covered      float32
	cases        uint32
}

type shot struct {
	flight.State
	blind bool
}

func (t *trial) breaks(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(t.Broken, text) {
		t.Broken = append(t.Broken, text)
	}
}

func (t *trial) shot(s *camera.Shot, _ scenario.Weather) {
	t.shots = append(t.shots, shot{s.State, t.blinds && t.spoiling()})
}

// hasLearned notes how things stand, and reports whether there is learning to lose.
func (t *trial) hasLearned() bool {
	t.onsetM, t.lowM = t.rig.State().HeightM, t.rig.State().HeightM
	if file, err := modelfile.Load(t.modelFile()); err == nil {
		t.saved = file.Model.Steps
	}
	return len(t.saved) > 0 && t.cases > 0
}

// see takes every message as it was published.
func (t *trial) see(m *lockstep.Message) {
	if m.Topic == t.starves.topic && (t.spoil == nil || !t.spoiling()) {
		t.fedAt = m.Time
	}
	switch m.Topic {
	case commands.topic:
		t.seeCommand(&read[msgs.TwistStamped](m.Data).Twist, m.Time)
	case values.topic:
		if v := read[msgs.Value](m.Data); !number.Finite(float64(v.Reward + v.Value)) {
			t.breaks("a value is not a number")
		}
	case "/photo":
		photo := read[msgs.Photo](m.Data)
		if photo.Kept && slices.ContainsFunc(t.shots, func(s shot) bool { return s.blind && msgs.NewTime(s.Time) == photo.Header.Stamp }) {
			t.breaks("a blind picture was kept")
		}
	case "/survey_status":
		t.seeStatus(read[msgs.SurveyStatus](m.Data))
	case "/learning":
		cases := read[msgs.Learning](m.Data).Cases
		if cases == 0 && t.cases > 0 {
			t.breaks("the cases were lost")
		}
		t.cases = cases
	case "/diagnostics":
		status := read[msgs.DiagnosticArray](m.Data).Status[0]
		if t.says != "" && t.Diagnostic == "" && t.lasting() && t.sinceS() <= diagnosisS && ros.Level(status.Level) != ros.OK {
			for text := range strings.SplitSeq(status.Message, "; ") {
				if strings.Contains(text, t.says) {
					t.Diagnostic = status.Name[1:] + ": " + text
				}
			}
		}
	}
}

func (t *trial) seeCommand(c *msgs.Twist, at time.Time) {
	const rounding = 1e-6
	v := c.Linear
	t.command, t.commandAt = v, at
	if within := math.Hypot(v.X, v.Y) <= limits.MaxSpeedMps+rounding && v.Z <= limits.ClimbMps && -v.Z <= limits.DescentMps; !within || !number.Finite(c.Angular.Z) {
		t.breaks("a command is outside the envelope")
	}
}

func (t *trial) seeStatus(s *msgs.SurveyStatus) {
	// A few seconds cover this much.
	const unsavedShare = 0.03
	if s.Phase != msgs.SurveyStatusWaiting {
		if s.Covered < t.covered-unsavedShare {
			t.breaks("the coverage was lost")
		}
		t.covered = s.Covered
	}
}

// check runs after each tick.
func (t *trial) check() {
	now, heightM := t.graph.Now(), t.rig.State().HeightM
	if (t.blinds || t.spoils) && t.lasting() {
		t.lowM = min(t.lowM, heightM)
		owedM := t.onsetM - stepM - t.lowM
		t.undone = t.undone || owedM > 1 && heightM-t.lowM >= undoneShare*owedM
	}
	if t.starves.topic == "" || !t.lasting() {
		return
	}
	slow := math.Hypot(t.command.X, t.command.Y) <= limits.NominalSpeedMps+1e-6 || now.Sub(t.commandAt) > helicopter.CommandTimeout
	silentS := now.Sub(t.fedAt).Seconds()
	if !slow {
		t.HoldS = max(t.HoldS, silentS)
	}
	if silentS <= t.starves.patienceS+stepS {
		t.holdM = 0
		return
	}
	if t.holdM == 0 {
		t.holdM = heightM
	}
	if t.DriftM = max(t.DriftM, math.Abs(heightM-t.holdM)); t.DriftM > driftM {
		t.breaks("the altitude was not held")
	}
	if !slow {
		t.breaks("faster than nominal without its input")
	}
}

func (t *trial) conclude(r *logbook.Result) error {
	t.FlightTimeS, t.Identified, t.Passed = r.FlightTimeS, r.Identified, r.Passed
	for _, limit := range slices.Sorted(maps.Keys(r.Violations)) {
		t.breaks("limit violated: %s", limit)
	}
	if !r.Passed && !t.mayFail {
		t.breaks("the survey failed, with %.1f%% photographed", 100*r.Photographed)
	}
	if t.says != "" && t.Diagnostic == "" {
		t.breaks("no diagnostic said %q", t.says)
	}
	if t.DescentM = t.onsetM - t.lowM; t.DescentM > stepM+1 && !t.undone {
		t.breaks("a useless descent was not undone")
	}
	return t.checkLearning()
}

// checkLearning traces each step in the value node's model to the picture that
// it came from, by its speed and height.
func (t *trial) checkLearning() error {
	saved, err := modelfile.Load(t.modelFile())
	if err != nil {
		return err
	}
	for _, step := range saved.Model.Steps {
		gap := func(s shot) float64 { return math.Hypot(s.SpeedMps()-step.State[0], s.HeightM-step.State[1]) }
		from := slices.MinFunc(t.shots, func(a, b shot) int { return cmp.Compare(gap(a), gap(b)) })
		switch {
		case gap(from) > 1:
			t.breaks("learned from a state that the aircraft was never in")
		case from.blind && !slices.ContainsFunc(t.shots, func(s shot) bool { return !s.blind && gap(s) < 1e-6 }):
			t.breaks("learned from a blind picture")
		}
	}
	if kept := saved.Model.Steps; len(kept) < len(t.saved) || !reflect.DeepEqual(kept[:len(t.saved)], t.saved) {
		t.breaks("what was learned before the fault was lost")
	}
	return nil
}
