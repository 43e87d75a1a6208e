package anytime

import (
	"bytes"
	"log/slog"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"harrier/algo/cases"
	"harrier/algo/fuzzy"
	"harrier/formats/casefile"
	"harrier/msgs"
	"harrier/nodes/planner"
	"harrier/nodes/value"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/ros/param"
)

type params = map[string]any

func options(namespace string, p params) ros.Options {
	return ros.Options{Namespace: namespace, Params: p, Known: param.Describe(append([]any{ros.Common{}, Params{}, value.Params{}}, planner.AllParams...)...)}
}

// rig is a graph of aircraft, each with a value node, a planner and a learner.
type rig struct {
	*lockstep.Graph
	t   testing.TB
	log bytes.Buffer
}

func newRig(t testing.TB) *rig {
	r := &rig{Graph: lockstep.New(time.Unix(1e9, 0)), t: t}
	t.Cleanup(func() { _ = r.Close() }) // Some tests leave a file that cannot be saved.
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) aircraft(namespace string, visibilityM float64, p params) *flyer {
	f, o := &flyer{visibilityM: visibilityM}, options(namespace, with(params{"rules_file": timidFile}, p))
	must(r.t, r.Start("flyer", o, f.start))
	must(r.t, r.Start("value", o, value.New))
	must(r.t, r.Start("planner", o, planner.New))
	o.Log = ros.NewConsole(&r.log, slog.LevelInfo)
	must(r.t, r.Start("anytime", o, New))
	return f
}

func (r *rig) fly(seconds int) { r.Advance(time.Duration(seconds) * time.Second) }

func (r *rig) wantLogged(text string) {
	r.t.Helper()
	if !strings.Contains(r.log.String(), text) {
		r.t.Errorf("%q is not in the log:\n%s", text, &r.log)
	}
}

func (f *flyer) learned() bool { return f.running != "" && f.running != timid().String() }

// timidFile has an operator's rules that leave something to learn.
const timidFile = "../../bench/anytime/timid.rules"

func timid() *fuzzy.Base {
	base, err := planner.ReadRules(timidFile)
	if err != nil {
		panic(err)
	}
	return base
}

// tooLittle is an effort that can try a case, but not finish a generation, in a minute.
var tooLittle = params{"learning.effort": 1}

func with(a, b params) params {
	c := maps.Clone(a)
	maps.Copy(c, b)
	return c
}

func TestLearnedRulesReachThePlannerTheSameEachTime(t *testing.T) {
	var rules [2]string
	for i := range rules {
		r := newRig(t)
		f := r.aircraft("/", fogM, nil)
		r.fly(120)
		// Learning starts after 8 pictures, and a slice takes a second.
		if rules[i] = f.running; !f.learned() || f.progress.Evaluations < 20*105 || f.progress.Evaluations > 20*120 {
			t.Fatalf("%+v with\n%s", f.progress, f.running)
		}
	}
	if rules[0] != rules[1] {
		t.Errorf("one flight learned\n%s\nand the next\n%s", rules[0], rules[1])
	}
}

func TestAChangeOfWeatherIsReportedUnlessTheMonitorIsOff(t *testing.T) {
	r := newRig(t)
	on, off := r.aircraft("/on", clearM, params{"rules_file": ""}), r.aircraft("/off", clearM, params{"learning.monitor": false})
	r.fly(200)
	began := r.Now()
	on.visibilityM, off.visibilityM = fogM, fogM
	r.fly(8)
	if len(on.changes) != 1 || on.changes[0].What != "haze" || on.changes[0].Began.Time().Sub(began).Abs() > 2*time.Second || len(off.changes) > 0 {
		t.Errorf("changes %+v, and with the monitor off %+v", on.changes, off.changes)
	}
}

func TestFlyingWorseThanTheModelExpectsIsReported(t *testing.T) {
	r := newRig(t)
	f := r.aircraft("/", clearM, params{"rules_file": ""})
	r.fly(200)
	f.stubborn, f.goal.SpeedMps = true, 5
	r.fly(200)
	if len(f.changes) != 1 || f.changes[0].Cause != msgs.ContextChangePerformance || f.progress.Actual > f.progress.Expected/2 {
		t.Errorf("changes %+v, %+v", f.changes, f.progress)
	}
}

func TestValueGetsMemoryForEachContextAndNeverLoses(t *testing.T) {
	r := newRig(t)
	flyers := map[int64]*flyer{900: r.aircraft("/a", clearM, nil), 5000: r.aircraft("/b", clearM, params{"memory": 5000})}
	for _, visibilityM := range []float64{clearM, 250, 50} {
		for _, f := range flyers {
			f.visibilityM = visibilityM
		}
		r.fly(60)
	}
	for want, f := range flyers {
		var got int64
		f.ros.NewClient[msgs.GetParametersRequest, msgs.GetParametersResponse]("value/get_parameters").Call(
			&msgs.GetParametersRequest{Names: []string{"memory"}}, time.Second, func(reply *msgs.GetParametersResponse, err error) {
				must(t, err)
				got = reply.Values[0].IntegerValue
			})
		if r.fly(1); got != want {
			t.Errorf("memory is %d, want %d", got, want)
		}
	}
}

func TestBadDataAndTurnsAreNotLearnedFrom(t *testing.T) {
	for name, spoil := range map[string]func(*flyer, *msgs.CameraQuality){
		"turning":      func(f *flyer, _ *msgs.CameraQuality) { f.phase = msgs.SurveyStatusTurn },
		"garbage":      func(_ *flyer, m *msgs.CameraQuality) { m.Noise = float32(math.NaN()) },
		"covered lens": func(_ *flyer, m *msgs.CameraQuality) { m.Usable, m.Blank = false, true },
		"stuck":        func(_ *flyer, m *msgs.CameraQuality) { m.Header.Stamp = msgs.Time{Sec: 1e9 + 2} },
	} {
		r := newRig(t)
		f := r.aircraft("/", fogM, nil)
		f.spoil = func(m *msgs.CameraQuality) { spoil(f, m) }
		r.fly(40)
		spoilt := f.progress.Evaluations
		f.spoil, f.phase = nil, msgs.SurveyStatusLine
		if r.fly(20); spoilt > 0 || f.progress.Evaluations == 0 {
			t.Errorf("%s: %d evaluations, and %d once it was over", name, spoilt, f.progress.Evaluations)
		}
	}
}

func TestRulesSurviveARestartOfEitherNode(t *testing.T) {
	r := newRig(t)
	f := r.aircraft("/", fogM, nil)
	r.fly(120)
	f.ros.SetParametersOf("anytime", params{"learning.effort": 0}, func(err error) { must(t, err) })
	r.fly(5)
	learned := f.running
	for _, name := range []string{"planner", "anytime"} {
		must(t, r.Restart(name))
		if r.fly(5); f.running != learned || !f.learned() {
			t.Errorf("after a restart of %s the rules are\n%s", name, f.running)
		}
	}
}

func TestTheOperatorsNewRulesAreLearnedFrom(t *testing.T) {
	const fixed = "IF trend IS falling THEN speed IS usual WITH 0.01 FIXED"
	r, path := newRig(t), filepath.Join(t.TempDir(), "own.rules")
	must(t, os.WriteFile(path, []byte(timid().String()+fixed), 0o600))
	f := r.aircraft("/", fogM, nil)
	r.fly(60)
	f.ros.SetParametersOf("planner", params{"rules_file": path}, func(err error) { must(t, err) })
	r.fly(3)
	own := f.running
	if r.fly(120); f.running == own || !strings.Contains(f.running, fixed) {
		t.Errorf("the rules are\n%s", f.running)
	}
}

func TestASecondFlightStartsFromTheCasesOfOneThatWasKilled(t *testing.T) {
	file := params{"learning.case_file": filepath.Join(t.TempDir(), "cases.json")}
	first := newRig(t)
	first.aircraft("/", fogM, file)
	first.fly(150)
	must(t, first.Kill("anytime"))
	for _, useCases := range []bool{true, false} {
		r := newRig(t)
		f := r.aircraft("/", fogM, with(with(file, tooLittle), params{"learning.cases": useCases}))
		if r.fly(70); f.learned() != useCases {
			t.Errorf("cases %v: %+v", useCases, f.progress)
		}
	}
}

func TestADamagedCaseFileIsReportedAndLeftAloneWhileLearningGoesOn(t *testing.T) {
	r, path := newRig(t), filepath.Join(t.TempDir(), "cases.json")
	must(t, os.WriteFile(path, []byte("{"), 0o600))
	f := r.aircraft("/", fogM, params{"learning.case_file": path})
	r.fly(120)
	r.wantLogged("the cases are not being saved")
	if content, _ := os.ReadFile(path); string(content) != "{" || !f.learned() {
		t.Errorf("the file holds %s; %+v", content, f.progress)
	}
	must(t, os.Remove(path))
	r.fly(20)
	var saved cases.Base
	if must(t, casefile.Load(path, &saved)); len(saved.All()) == 0 {
		t.Error("nothing was saved once the file had gone")
	}
}

func TestAnAircraftGainsFromAnothersCasesOnlyWithTheSameCamera(t *testing.T) {
	r := newRig(t)
	r.aircraft("/first", fogM, nil)
	r.fly(150)
	same := r.aircraft("/same", fogM, tooLittle)
	other := r.aircraft("/other", fogM, with(tooLittle, params{"camera.width_px": 3000}))
	apart := r.aircraft("/apart", fogM, with(tooLittle, params{"learning.share": false}))
	r.fly(70)
	if !same.learned() || other.learned() || apart.learned() || other.progress.ForeignCases+apart.progress.ForeignCases > 0 {
		t.Errorf("same camera %+v, another %+v, not sharing %+v", same.progress, other.progress, apart.progress)
	}
}

func TestUnsoundOrHarmfulCasesFromTheNetworkNeverFly(t *testing.T) {
	r := newRig(t)
	f := r.aircraft("/", fogM, tooLittle)
	out, config := f.ros.NewPublisher[msgs.Cases]("/cases", ros.Latched), f.params.PilotConfig()
	blind := timid()
	for i := range blind.Outputs[0].Terms {
		blind.Outputs[0].Terms[i].Points[0] = blind.Outputs[0].Max
	}
	wider := timid()
	wider.Outputs[0].Max *= 100
	for i, rules := range []string{"DESCEND", blind.String(), wider.String(), strings.Repeat("#", 2*maxMessageBytes)} {
		out.Publish(&msgs.Cases{Origin: strings.Repeat("x", i+1), Cases: []msgs.Case{{Key: config.Key(), Context: []float64{2, 0, 0}, Rules: rules, Score: 1e6}}})
		r.fly(15)
	}
	r.wantLogged(`case 1 from "x" refused: its rules: line 1`)
	if f.learned() || f.progress.ForeignCases != 2 {
		t.Errorf("%+v with\n%s", f.progress, f.running)
	}
	for i := range 1000 {
		out.Publish(&msgs.Cases{Origin: string(rune('A' + i)), Cases: []msgs.Case{{Key: config.Key(), Context: []float64{9, 9, 9}, Rules: blind.String()}}})
		r.Advance(time.Millisecond)
	}
	if r.fly(3); f.progress.ForeignCases > maxAircraft {
		t.Errorf("a flood left %+v", f.progress)
	}
}

func TestAStalledLearnerIsReportedAndHoldsUpNoGoal(t *testing.T) {
	r := newRig(t)
	f := r.aircraft("/", fogM, nil)
	r.fly(20)
	r.WorkTime = time.Hour
	goals := f.goals
	if r.fly(60); f.goals < goals+60 {
		t.Errorf("%d goals in a minute", f.goals-goals)
	}
	r.wantLogged("the learner has stalled")
}

func TestItSaysWhatItWaitsForAndNamesAnUnknownPlugin(t *testing.T) {
	r := newRig(t)
	must(t, r.Start("anytime", ros.Options{Log: ros.NewConsole(&r.log, slog.LevelInfo)}, New))
	r.fly(3)
	r.wantLogged("rules/operator")
	must(t, r.Start("planner", ros.Options{}, planner.New))
	r.fly(3)
	r.wantLogged("camera_quality")
	err := r.Start("anytime", options("/b", params{"learning.detector": "cusum"}), New)
	if err == nil || !strings.Contains(err.Error(), `unknown change detector "cusum": choose one of page-hinkley, ranks, window`) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkSecond is one second of flight with learning, value node and planner included.
func BenchmarkSecond(b *testing.B) {
	r := newRig(b)
	r.aircraft("/", fogM, nil)
	for b.Loop() {
		r.fly(1)
	}
}
