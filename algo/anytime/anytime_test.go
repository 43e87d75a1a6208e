package anytime

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"harrier/algo/cases"
	"harrier/algo/fuzzy"
	"harrier/algo/monitor"
)

const rules = `VERSION 1
INPUT a RANGE 0 1
  TERM any ramp -1 0
OUTPUT x RANGE 0 10
  TERM aim constant 5
IF a IS any THEN x IS aim
`

// darts pays for aiming at the target. The colour makes no difference.
type darts struct{ target, colour float64 }

func (d darts) Payoff(e *fuzzy.Engine, seed uint64) float64 {
	return 1 / (1 + math.Pow(aim(e)-d.target+0.1*rand.New(rand.NewPCG(seed, 0)).NormFloat64(), 2))
}

func (d darts) Context() []float64 { return []float64{d.target, d.colour} }

func aim(e *fuzzy.Engine) float64 {
	out := []float64{0}
	e.Eval([]float64{0.5}, out)
	return out[0]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var now = time.Unix(0, 0)

func learner(rules string, base *cases.Base, key string) *Learner {
	return must(New(Config{Rules: must(fuzzy.Parse(rules)), Inputs: []string{"a"}, Outputs: []string{"x"}, Cases: base, Key: key, Seed: 1}))
}

func learn(l *Learner, model Model, evaluations int) (restarted bool) {
	restarted = must(l.Change(model, now))
	l.Work(evaluations)
	return restarted
}

func wantAim(t *testing.T, l *Learner, want float64) {
	t.Helper()
	if got := aim(l.running); math.Abs(got-want) > 0.25 {
		t.Errorf("the rules aim at %g, want %g", got, want)
	}
}

func TestStoppingAndResumingChangesNothing(t *testing.T) {
	whole, sliced := learner(rules, nil, ""), learner(rules, nil, "")
	for _, model := range []darts{{target: 2}, {target: 8}} {
		learn(whole, model, 2000)
		learn(sliced, model, 0)
		for range 2000 {
			sliced.Work(1)
		}
	}
	wantAim(t, whole, 8)
	if whole.Running().String() != sliced.Running().String() || whole.Counts() != sliced.Counts() || whole.Counts().Evaluations != 4000 {
		t.Errorf("%+v and %+v", whole.Counts(), sliced.Counts())
	}
}

// lottery pays at random, whatever the rules.
type lottery struct{ darts }

func (lottery) Payoff(e *fuzzy.Engine, seed uint64) float64 {
	return rand.New(rand.NewPCG(seed, math.Float64bits(aim(e)))).Float64()
}

// broken gives NaN for all but the default rules.
type broken struct{ darts }

func (broken) Payoff(e *fuzzy.Engine, _ uint64) float64 { return math.Sqrt(-math.Abs(aim(e) - 5)) }

func TestRulesArePromotedOnlyOnAWin(t *testing.T) {
	l := learner(rules, nil, "")
	if learn(l, lottery{}, 20000); l.Counts().Promotions*12 > l.Counts().Generations {
		t.Errorf("by luck alone: %+v", l.Counts())
	}
	l = learner(rules, nil, "")
	if learn(l, broken{}, 2000); l.Counts().Promotions > 0 {
		t.Errorf("on payoffs that are NaN: %+v", l.Counts())
	}
}

func TestOnlyAChangeThatMattersRestartsLearning(t *testing.T) {
	l := learner(rules, nil, "")
	learn(l, darts{target: 2}, 2000)
	if learn(l, darts{target: 2, colour: 9}, 0) || learn(l, darts{target: 2.02}, 0) || !learn(l, darts{target: 3}, 0) {
		t.Errorf("%+v", l.Counts())
	}
}

func TestAFalseAlarmCostsNoRules(t *testing.T) {
	l := learner(rules, new(cases.Base), "")
	learn(l, darts{target: 2}, 2000)
	learn(l, darts{target: 8}, 2000)
	learn(l, darts{target: 2}, 12)
	wantAim(t, l, 2)
	if err := l.Restart(darts{target: 2}, now); err != nil {
		t.Fatal(err)
	}
	for range 50 {
		l.Work(10)
		wantAim(t, l, 2)
	}
}

func TestCasesApplyOnlyToTheirKeyAndTheirOperatorsRules(t *testing.T) {
	base := new(cases.Base)
	first := learner(rules, base, "camera")
	learn(first, darts{target: 2}, 2000)
	if err := first.Remember(now); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		rules, key string
		want       float64
	}{{rules, "camera", 2}, {rules, "another camera", 5}, {strings.Replace(rules, "0 10", "0 10 FIXED", 1), "camera", 5}} {
		l := learner(c.rules, base, c.key)
		learn(l, darts{target: 2}, 12)
		wantAim(t, l, c.want)
	}
}

func TestACaseThatLosesInTheModelNeverRuns(t *testing.T) {
	base := new(cases.Base)
	must(base.Merge(cases.Case{Context: []float64{5, 0}, Rules: strings.Replace(rules, "constant 5", "constant 0", 1), Score: 1e9, Origin: "liar"}))
	l := learner(rules, base, "")
	learn(l, darts{target: 5}, 0)
	for range 100 {
		l.Work(5)
		wantAim(t, l, 5)
	}
}

func TestACaseThatArrivesLaterIsTriedAtOnce(t *testing.T) {
	base := new(cases.Base)
	l := learner(rules, base, "")
	learn(l, darts{target: 1}, 0)
	must(base.Merge(cases.Case{Context: []float64{1, 0}, Rules: strings.Replace(rules, "constant 5", "constant 1", 1), Origin: "friend"}))
	l.Consult(now)
	l.Work(12)
	wantAim(t, l, 1)
}

// sightings estimates the target.
type sightings []float64

func (s *sightings) Series() []float64 { return (*s)[len(*s)-1:] }
func (s *sightings) Keep(n int)        { *s = (*s)[len(*s)-n:] }
func (s *sightings) Model() Model {
	if len(*s) < 4 {
		return nil
	}
	return darts{target: stat.Mean(*s, nil)}
}

// live plays 300 episodes. In the second half the target has moved, and payoffs
// are scaled by what the model knows nothing of.
func live(detector monitor.Detector, target, scale float64) (*Agent, []Event) {
	var seen sightings
	var events []Event
	agent, random := NewAgent(learner(rules, nil, ""), &seen, detector), rand.New(rand.NewPCG(1, 1))
	for episode := range 300 {
		world, worth := darts{target: 3}, 1.0
		if episode >= 150 {
			world.target, worth = target, scale
		}
		seen = append(seen, world.target+0.1*random.NormFloat64())
		if event := must(agent.Observe(worth*world.Payoff(agent.running, random.Uint64()), now)); event != nil {
			events = append(events, *event)
		}
		agent.Work(20)
	}
	return agent, events
}

func detector() monitor.Detector { return must(monitor.Detectors.Get(monitor.Default))([]float64{0}) }

func TestTheAgentFollowsAChangeUnlessItsMonitorIsOff(t *testing.T) {
	agent, events := live(detector(), 7, 1)
	wantAim(t, agent.Learner, 7)
	if len(events) != 2 || events[0].Cause != FirstModel || !events[1].Restarted {
		t.Errorf("events %+v", events)
	}
	agent, _ = live(nil, 7, 1)
	wantAim(t, agent.Learner, 3)
}

func TestAGapInPerformanceIsReportedOnceEitherWay(t *testing.T) {
	for scale, want := range map[float64]int{0.5: 2, 1: 1, 1.5: 2} {
		if _, events := live(detector(), 3, scale); len(events) != want || want == 2 && (events[1].Cause != Performance || events[1].Restarted) {
			t.Errorf("payoffs times %g: events %+v", scale, events)
		}
	}
}

// gamble pays a little more for each step away from the default, and once in 30
// episodes takes back more than all of that.
type gamble struct{ darts }

func (gamble) Payoff(e *fuzzy.Engine, seed uint64) float64 {
	risk := min(math.Abs(aim(e)-5), 1)
	if seed%30 == 0 {
		return 1 - 0.25*risk
	}
	return 1 + 0.0015*risk
}

func TestSmallGainsThatHideARareLossAreNotPromoted(t *testing.T) {
	l := learner(rules, nil, "")
	if learn(l, gamble{}, 20000); l.Counts().Promotions > 0 {
		t.Errorf("%+v", l.Counts())
	}
}

func TestCautionKeepsWhatMakesNoDifferenceNearTheOperatorsValue(t *testing.T) {
	l := learner(rules, nil, "")
	l.config.Caution = 0.03
	learn(l, darts{target: 2}, 20000)
	wantAim(t, l, 2)
	// Moving the aim from 5 to 2 is a distance of 0.09.
	if distance := l.Running().Distance(l.config.Rules); distance < 0.07 || distance > 0.25 {
		t.Errorf("distance %g to\n%s", distance, l.Running())
	}
}
