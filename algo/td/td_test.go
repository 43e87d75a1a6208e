package td

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func train(t testing.TB, steps []Step, s Settings) *Model {
	t.Helper()
	m, err := Train(steps, s, seeded(1))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func newLearner(t testing.TB, s Settings, state ...Scale) *Learner {
	t.Helper()
	m, err := NewModel(s, state, Between(0, 1), seeded(1))
	if err != nil {
		t.Fatal(err)
	}
	return NewLearner(m)
}

// fly returns the forecast before each step. Lessons take three steps to study.
func fly(t testing.TB, l *Learner, steps []Step) (values []float64) {
	t.Helper()
	var lesson *Lesson
	for i, s := range steps {
		values = append(values, l.Forecast(s.State).Value)
		l.Learn(s)
		if lesson == nil {
			lesson = l.Lesson()
		} else if i%3 == 0 || i == len(steps)-1 {
			finish(t, l, lesson)
			lesson = nil
		}
	}
	finish(t, l, lesson)
	return values
}

func finish(t testing.TB, l *Learner, lesson *Lesson) {
	t.Helper()
	if lesson != nil {
		lesson.Study()
		if err := l.Adopt(lesson); err != nil {
			t.Fatal(err)
		}
	}
}

func predict(m *Model, steps []Step) (values []float64) {
	tracker := NewTracker(m)
	for _, s := range steps {
		values = append(values, tracker.Forecast(s.State).Value)
		tracker.Observe(s.Reward)
	}
	return values
}

// In a ring of five states, the last alone pays. A move fails with a given chance.
const ringStates = 5

func ring(steps int, stay float64, rng *rand.Rand) (log []Step) {
	for at := 0; len(log) < steps; {
		log = append(log, Step{State: []float64{float64(at)}, Reward: float64(at / (ringStates - 1))})
		if rng.Float64() >= stay {
			at = (at + 1) % ringStates
		}
	}
	return log
}

// ringValue solves V(s) = r(s) + γ·(stay·V(s) + (1−stay)·V(s+1)).
func ringValue(state, stay, gamma float64) float64 {
	g := gamma * (1 - stay) / (1 - gamma*stay)
	return math.Pow(g, ringStates-1-state) / (1 - gamma*stay) / (1 - math.Pow(g, ringStates))
}

func TestTheValuesOfAChainAreLearned(t *testing.T) {
	for _, c := range []struct{ stay, gamma, tolerance float64 }{{0, 0.5, 0.02}, {0, 0.9, 0.04}, {0.3, 0.7, 0.08}} {
		s := Defaults()
		s.Gamma = c.gamma
		log := ring(1000, c.stay, seeded(2))
		for name, values := range map[string][]float64{
			"in flight":  fly(t, newLearner(t, s, Between(0, ringStates-1)), log),
			"from a log": predict(train(t, log, s), log),
		} {
			for i := len(log) - 20; i < len(log); i++ {
				if want := ringValue(log[i].State[0], c.stay, c.gamma); !(math.Abs(values[i]-want) < c.tolerance) {
					t.Fatalf("%+v, %s: state %v is worth %v, want %v", c, name, log[i].State, values[i], want)
				}
			}
		}
	}
}

// peaks stays with each optimum in turn. The reward peaks where the state meets it.
func peaks(rng *rand.Rand, dwell int, optima ...float64) (log []Step) {
	for _, optimum := range optima {
		for range dwell {
			x := 2*rng.Float64() - 1
			log = append(log, Step{State: []float64{x}, Reward: math.Exp(-3*(x-optimum)*(x-optimum)) + 0.05*rng.NormFloat64()})
		}
	}
	return log
}

func TestChangingTheFutureChangesNoForecast(t *testing.T) {
	log := peaks(seeded(3), 60, -0.7, 0.7, -0.7, 0.7)
	model := train(t, log, Defaults())
	for name, run := range map[string]func([]Step) []float64{
		"in flight":  func(log []Step) []float64 { return fly(t, newLearner(t, Defaults(), Between(-1, 1)), log) },
		"from a log": func(log []Step) []float64 { return predict(model, log) },
	} {
		before := run(log)
		for _, now := range []int{0, 1, 59, 100, 181} {
			other := append(slices.Clone(log[:now+1]), peaks(seeded(4), len(log)-now-1, 0)...)
			other[now].Reward = 1.5 - other[now].Reward
			after := run(other)
			if !slices.Equal(before[:now+1], after[:now+1]) || slices.Equal(before, after) {
				t.Errorf("%s: rewards from step %d on must change later forecasts, and no others", name, now)
			}
		}
	}
}

func TestEachNewContextGetsAnExpertAndTheOthersKeepWhatTheyKnew(t *testing.T) {
	s, rng := Defaults(), seeded(5)
	s.Experts = 6
	l := newLearner(t, s, Between(-1, 1))
	leader := func() int { return floats.MaxIdx(l.Forecast([]float64{0}).Context) }
	optima := []float64{-0.8, 0.8, 0, 3}
	var leaders []int
	for i, optimum := range optima {
		fly(t, l, peaks(rng, 200, optimum))
		if leaders = append(leaders, leader()); l.Model().Contexts() != i+1 {
			t.Fatalf("%d experts for %d contexts", l.Model().Contexts(), i+1)
		}
	}
	fly(t, l, peaks(rng, 5*s.Memory, optima[3]))
	for i, optimum := range optima {
		// No lesson is studied here, so this is what had been kept.
		for _, step := range peaks(rng, 10, optimum) {
			l.Learn(step)
		}
		if leader() != leaders[i] {
			t.Errorf("context %d had expert %d, and now has %d", i, leaders[i], leader())
		}
	}
	if got := train(t, l.Model().Steps, s).Contexts(); got != len(optima) {
		t.Errorf("the remembered steps hold %d contexts", got)
	}
}

func TestOneContextGetsOneExpert(t *testing.T) {
	for seed := range uint64(10) {
		if got := train(t, peaks(seeded(seed), 500, 0.3), Defaults()).Contexts(); got != 1 {
			t.Errorf("seed %d: %d experts", seed, got)
		}
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	log := peaks(seeded(6), 100, -0.7, 0.7, -0.7)
	var scaled []Step
	for _, s := range log {
		scaled = append(scaled, Step{State: []float64{3000 + 1000*s.State[0]}, Reward: 1e-4*s.Reward - 7})
	}
	want, got := predict(train(t, log, Defaults()), log), predict(train(t, scaled, Defaults()), scaled)
	floats.AddConst(7/(1-Defaults().Gamma), got)
	floats.Scale(1e4, got)
	if gap := floats.Distance(got, want, math.Inf(1)); !(gap < 0.01) {
		t.Errorf("forecasts differ by up to %v", gap)
	}
}

func TestOneWildStateDoesNotSpoilTheFit(t *testing.T) {
	log := peaks(seeded(7), 100, -0.7, 0.7, -0.7, 0.7)
	spoilt := slices.Clone(log)
	spoilt[50].State = []float64{-9999}
	want, got := predict(train(t, log, Defaults()), log), predict(train(t, spoilt, Defaults()), log)
	if gap := floats.Distance(got, want, 1) / float64(len(log)); !(gap < 0.08) {
		t.Errorf("forecasts differ by %v on average", gap)
	}
}

func TestAnyLogGivesAnErrorOrAModelThatSurvivesJSONAndForecastsNumbers(t *testing.T) {
	number := rapid.OneOf(rapid.Float64Range(-1, 1), rapid.Float64(), rapid.SampledFrom([]float64{0, 1, math.NaN(), math.Inf(1)}))
	step := rapid.Custom(func(t *rapid.T) Step {
		return Step{State: rapid.SliceOfN(number, 2, 2).Draw(t, "state"), Reward: number.Draw(t, "reward")}
	})
	rapid.Check(t, func(t *rapid.T) {
		log := rapid.SliceOfN(step, 30, 90).Draw(t, "log")
		m, err := Train(log, Defaults(), seeded(1))
		if err != nil {
			return
		}
		var read Model
		text, err := json.Marshal(m)
		if err != nil || json.Unmarshal(text, &read) != nil || read.Restore() != nil {
			t.Fatalf("the model does not survive: %v", err)
		}
		values := predict(m, log)
		if floats.HasNaN(values) || !slices.Equal(values, predict(&read, log)) {
			t.Fatalf("forecasts %v", values)
		}
	})
}

func BenchmarkLearner(b *testing.B) {
	l, log := newLearner(b, Defaults(), Between(-1, 1)), peaks(seeded(1), 250, -0.7, 0.7, 0, 0.7)
	for b.Loop() {
		fly(b, l, log)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*len(log)), "µs/step")
}
