package planner

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"harrier/algo/fuzzy"
	"harrier/algo/guard"
	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
)

type params = map[string]any

// rig is an aircraft that reaches each altitude goal as fast as it may.
type rig struct {
	t     *testing.T
	graph *lockstep.Graph
	own   *ros.Node

	// silent is a topic on which nothing is published.
	silent   string
	verdict  msgs.CameraQuality
	position msgs.Point

	goal              msgs.Goal
	goals             int
	speed, altitude   float32
	running, operator string
}

func newRig(t *testing.T, p params) *rig {
	t.Helper()
	r := &rig{t: t, graph: lockstep.New(time.Unix(1e9, 0)), position: msgs.Point{Z: 60}, verdict: msgs.CameraQuality{
		Quality: 0.99, Usable: true, Transmission: 0.99, Noise: 0.033, Contrast: 0.2, VisibilityM: 20000,
		Airlight: 0.6, ExposureS: 0.0004, SoftnessPx: 0.7, Clutter: 0.2, ShakeRadps: 0.03,
	}}
	t.Cleanup(func() { r.must(r.graph.Close()) })
	r.must(r.graph.Start("rig", ros.Options{}, r.build))
	r.must(r.graph.Start("planner", ros.Options{Params: p}, New))
	return r.fly(30)
}

func (r *rig) build(n *ros.Node) error {
	r.own = n
	odom := n.NewPublisher[msgs.Odometry]("odom", ros.Sensor)
	verdicts := n.NewPublisher[msgs.CameraQuality]("camera_quality", ros.Sensor)
	values := n.NewPublisher[msgs.Value]("value", ros.Sensor)
	ticks := 0
	n.Every(200*time.Millisecond, func() {
		m := &msgs.Odometry{Header: msgs.NewHeader(n.Now(), "map")}
		if r.goals > 0 {
			m.Twist.Twist.Linear.Z = max(-2, min(float64(r.goal.AltitudeM)-r.position.Z, 3))
		}
		m.Twist.Twist.Linear.X = 10
		r.position.X, r.position.Z = r.position.X+2, r.position.Z+m.Twist.Twist.Linear.Z/5
		if m.Pose.Pose.Position = r.position; r.silent != "odom" {
			odom.Publish(m)
		}
		if ticks++; ticks%5 == 0 && r.silent != "value" {
			values.Publish(&msgs.Value{Header: m.Header, Reward: 0.5, Value: 1, Gamma: 0.5, Context: []float32{1}})
		}
		if r.verdict.Header = m.Header; ticks%5 == 0 && r.silent != "camera_quality" {
			verdicts.Publish(&r.verdict)
		}
	})
	n.Subscribe("goal", ros.Reliable, func(m *msgs.Goal) {
		r.goal, r.goals = *m, r.goals+1
		r.goal.Rules, r.goal.Strengths = slices.Clone(m.Rules), slices.Clone(m.Strengths)
	})
	n.Subscribe("goal/speed", ros.Reliable, func(m *msgs.Float32) { r.speed = m.Data })
	n.Subscribe("goal/altitude", ros.Reliable, func(m *msgs.Float32) { r.altitude = m.Data })
	n.Subscribe("rules/running", ros.Latched, func(m *msgs.String) { r.running = m.Data })
	n.Subscribe("rules/operator", ros.Latched, func(m *msgs.String) { r.operator = m.Data })
	return nil
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) fly(seconds time.Duration) *rig {
	r.graph.Advance(seconds * time.Second)
	return r
}

func (r *rig) set(p params) (err error) {
	r.own.SetParametersOf("planner", p, func(e error) { err = e })
	r.graph.Advance(0)
	return err
}

func (r *rig) expectSpeed(wantMps float64) {
	r.t.Helper()
	if r.fly(10); math.Abs(float64(r.goal.SpeedMps)-wantMps) > 0.11 || r.goal.Hold {
		r.t.Errorf("the goal is %+v, want %g m/s", r.goal, wantMps)
	}
}

// ownRules fly at a share of the best speed: in clear air, 0.6 of 15 m/s.
const ownRules = `VERSION 1
INPUT quality RANGE 0 1 FIXED
  TERM good ramp 0 0.5
  TERM poor ramp 0.5 0
OUTPUT speed RANGE 0.2 1 DEFAULT 1 FIXED
  TERM crawl constant 0.2
  TERM slow constant 0.6
  TERM brisk constant 0.8
IF quality IS poor THEN speed IS crawl FIXED
IF quality IS good THEN speed IS slow
`

func ownWith(old, replacement string) string { return strings.Replace(ownRules, old, replacement, 1) }

var learnedRules = ownWith("IS slow", "IS brisk")

func save(t *testing.T, path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func saved(t *testing.T, text string) string {
	return save(t, filepath.Join(t.TempDir(), "own.rules"), text)
}

func TestClearAirIsFlownHighAndFastHazeLowAndDarknessSlowly(t *testing.T) {
	r := newRig(t, nil)
	if g := r.goal; g.SpeedMps < 14.8 || g.AltitudeM < 105 || r.goals != 30 || r.speed != g.SpeedMps || r.altitude != g.AltitudeM || len(g.Rules) == 0 {
		t.Errorf("in clear air, goal %d is %+v, also sent as %g m/s and %g m", r.goals, g, r.speed, r.altitude)
	}
	r.verdict.VisibilityM = 150
	if g := r.fly(60).goal; g.SpeedMps < 14 || g.AltitudeM < 45 || g.AltitudeM > 70 {
		t.Errorf("in haze: %+v", g)
	}
	r.verdict.VisibilityM, r.verdict.ExposureS, r.verdict.Noise = 20000, 1.0/60, 0.1
	if g := r.fly(60).goal; g.SpeedMps < 3 || g.SpeedMps > 7 {
		t.Errorf("at 150 lux: %+v", g)
	}
}

func TestAGoalNamesTheRulesThatFiredAndHowStrongly(t *testing.T) {
	r := newRig(t, params{"rules_file": saved(t, ownRules)})
	if g := r.goal; !slices.Equal(g.Rules, []string{"IF quality IS good THEN speed IS slow"}) || !slices.Equal(g.Strengths, []float32{1}) {
		t.Errorf("%+v", g)
	}
	r.verdict.Quality = 0.125
	r.expectSpeed(15 * (0.75*0.2 + 0.25*0.6))
	if g := r.goal; len(g.Rules) != 2 || !slices.Equal(g.Strengths, []float32{0.75, 0.25}) {
		t.Errorf("%+v", g)
	}
}

func TestAfterThreeMissedPeriodsOfAnInputGoalsSayToHoldUntilItIsBack(t *testing.T) {
	for topic, why := range map[string]guard.Reason{"odom": guard.StaleOdometry, "camera_quality": guard.StalePictures, "value": guard.StaleValue} {
		r := newRig(t, params{"limits.max_altitude_m": 100})
		r.silent, r.verdict.VisibilityM = topic, 60 // Fog would otherwise send it down.
		held, goals := r.fly(4).goal, r.goals
		if r.fly(20); !held.Hold || held.Guard != why.String() || r.goal.AltitudeM != held.AltitudeM || r.goal.SpeedMps > 8 || len(r.goal.Rules) > 0 || r.goals < goals+13 {
			t.Errorf("with no %s: %+v, and %d goals later %+v", topic, held, r.goals-goals, r.goal)
		}
		r.silent, r.verdict.VisibilityM = "", 20000
		r.fly(5).expectSpeed(15)
	}
}

func TestVerdictsThatNoPictureCouldHaveCountAsMissed(t *testing.T) {
	r := newRig(t, nil)
	r.verdict.Noise = float32(math.NaN())
	if g := r.fly(4).goal; !g.Hold || !(g.SpeedMps <= 8 && g.AltitudeM <= 120) {
		t.Errorf("%+v", g)
	}
}

func TestWithoutUseValueASilentValueNodeHoldsNothing(t *testing.T) {
	r := newRig(t, params{"use_value": false})
	r.silent = "value"
	r.expectSpeed(15)
}

func TestEveryGoalPassesTheGuardWhoseLimitsMayChangeInFlight(t *testing.T) {
	r := newRig(t, params{"method": "fixed", "fixed.speed_mps": 40, "fixed.altitude_m": 400})
	if r.expectSpeed(15); r.goal.AltitudeM > 120 || r.goal.Guard == "" {
		t.Errorf("%+v", r.goal)
	}
	r.must(r.set(params{"limits.max_speed_mps": 10}))
	r.expectSpeed(10)
	if err := r.set(params{"limits.min_altitude_m": 130}); err == nil {
		t.Error("a floor above the ceiling was taken")
	}
}

func TestLearnedRulesRunInPlaceOfTheOperatorsUntilTheyAreTakenAway(t *testing.T) {
	r := newRig(t, params{"rules_file": saved(t, ownRules)})
	r.expectSpeed(9)
	r.must(r.set(params{"rules_text": learnedRules}))
	if r.expectSpeed(12); !strings.Contains(r.running, "IS brisk") || strings.Contains(r.operator, "IS brisk") {
		t.Errorf("running:\n%s\nthe operator's:\n%s", r.running, r.operator)
	}
	r.must(r.set(params{"rules_text": ""}))
	r.expectSpeed(9)
}

func TestSettingTheFileAgainReadsItAndDropsWhatWasLearnedOnlyIfItChanged(t *testing.T) {
	path := saved(t, ownRules)
	r := newRig(t, params{"rules_file": path, "rules_text": learnedRules})
	r.must(r.set(params{"rules_file": path}))
	r.expectSpeed(12)
	r.must(r.set(params{"rules_file": save(t, path, ownWith("slow constant 0.6", "slow constant 0.4"))}))
	r.expectSpeed(6)
}

func TestRulesThatAreRefusedSayWhyAndChangeNothing(t *testing.T) {
	r := newRig(t, params{"rules_file": saved(t, ownRules), "rules_text": learnedRules})
	running := r.running
	huge := saved(t, ownRules)
	r.must(os.Truncate(huge, 1<<30))
	for _, c := range []struct {
		name, value string
		want        []string
	}{
		{"rules_file", saved(t, ownWith("IS slow", "IS slwo")), []string{"own.rules", "line 10", "slwo", "brisk"}},
		{"rules_file", saved(t, strings.ReplaceAll(ownRules, "quality", "qualty")), []string{"qualty", "visibility_m"}},
		{"rules_file", "absent.rules", []string{"rules_file", "absent.rules"}},
		{"rules_file", t.TempDir(), []string{"not an ordinary file"}},
		{"rules_file", os.DevNull, []string{"not an ordinary file"}},
		{"rules_file", huge, []string{fmt.Sprint(fuzzy.MaxBytes >> 10)}},
		{"rules_text", "IF", []string{"rules_text", "line 1"}},
		{"rules_text", ownWith("IF quality IS poor THEN speed IS crawl FIXED\n", ""), []string{"FIXED rules"}},
		{"rules_text", ownWith("IS crawl FIXED", "IS brisk FIXED"), []string{"FIXED rules"}},
		{"rules_text", ownWith("crawl constant 0.2", "crawl constant 1"), []string{"FIXED rules"}},
	} {
		err := r.set(params{c.name: c.value})
		if slices.ContainsFunc(c.want, func(word string) bool { return !strings.Contains(fmt.Sprint(err), word) }) || r.running != running {
			t.Errorf("%s %q gave %v, want %q", c.name, c.value, err, c.want)
		}
	}
	r.expectSpeed(12)
}

func TestARuleFileSavedOnWindowsReadsTheSame(t *testing.T) {
	want, err := fuzzy.Parse(ownRules)
	if err != nil {
		t.Fatal(err)
	}
	crlf := strings.ReplaceAll(ownRules, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, text := range []string{"\ufeff" + crlf, utf16} {
		if got, err := ReadRules(saved(t, text)); err != nil || got.String() != want.String() {
			t.Errorf("%v\n%v", err, got)
		}
	}
}
