package monitor

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

type alarm struct{ row, began, column int }

func watch(t testing.TB, name string, smallest []float64, rows int, sample func(row int) []float64) []alarm {
	t.Helper()
	newDetector, err := Detectors.Get(name)
	if err != nil {
		t.Fatal(err)
	}
	detector := newDetector(smallest)
	var alarms []alarm
	for row := range rows {
		if change, raised := detector.Observe(sample(row)); raised {
			alarms = append(alarms, alarm{row, row - change.Age, change.Column})
		}
	}
	return alarms
}

func watchOne(t testing.TB, rows int, value func(row int) float64) []alarm {
	t.Helper()
	return watch(t, Default, []float64{0}, rows, func(row int) []float64 { return []float64{value(row)} })
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 7)) }

func correlated(random *rand.Rand, autocorrelation float64) func() float64 {
	x := random.NormFloat64()
	return func() float64 {
		x = autocorrelation*x + math.Sqrt(1-autocorrelation*autocorrelation)*random.NormFloat64()
		return x
	}
}

func after(row, start int) float64 {
	if row >= start {
		return 1
	}
	return 0
}

func TestSteadySeriesRaiseUnderOneAlarmInTenThousand(t *testing.T) {
	random := seeded(1)
	slow := correlated(random, 0.8)
	steady := []struct {
		name string
		next func() float64
	}{
		{"autocorrelation 0.8", slow},
		{"independent", random.NormFloat64},
		{"autocorrelation −0.5", correlated(random, -0.5)},
		{"heavy tails", func() float64 { return random.NormFloat64() / random.NormFloat64() }},
		{"skewed", random.ExpFloat64},
		{"skewed and correlated", func() float64 { return math.Exp(slow()) }},
		{"rounded", func() float64 { return math.Round(2 * slow()) }},
		{"rare events", func() float64 { return after(random.IntN(20), 19) }},
	}
	if testing.Short() {
		steady = steady[:1]
	}
	for _, series := range steady {
		if alarms := watchOne(t, 300_000, func(int) float64 { return series.next() }); len(alarms) > 30 {
			t.Errorf("%s: %d alarms in 300,000", series.name, len(alarms))
		}
	}
}

func TestEachKindOfChangeIsFoundSoonAndPlaced(t *testing.T) {
	for _, c := range []struct {
		name         string
		apply        func(noise, age float64) float64
		delay, error int // bounds on the medians
	}{
		{"1σ step", func(x, _ float64) float64 { return x + 1 }, 22, 4},
		{"2σ fall", func(x, _ float64) float64 { return x - 2 }, 7, 1},
		{"fourfold variance", func(x, _ float64) float64 { return 2 * x }, 22, 4},
		{"stuck sensor", func(float64, float64) float64 { return 0 }, 22, 4},
		{"ramp", func(x, age float64) float64 { return x + 2*age/600 }, 220, 200},
	} {
		var delays, errors []int
		for seed := range uint64(41) {
			random := seeded(seed)
			alarms := watchOne(t, 1200, func(row int) float64 {
				if row < 600 {
					return random.NormFloat64()
				}
				return c.apply(random.NormFloat64(), float64(row-600))
			})
			first := alarm{row: 1200}
			if i := slices.IndexFunc(alarms, func(a alarm) bool { return a.row >= 600 }); i >= 0 {
				first = alarms[i]
			}
			delays, errors = append(delays, first.row-599), append(errors, max(first.began-600, 600-first.began))
		}
		slices.Sort(delays)
		slices.Sort(errors)
		if delays[20] > c.delay || errors[20] > c.error || delays[37] > 600 {
			t.Errorf("%s: delays %v, errors of place %v", c.name, delays, errors)
		}
	}
}

func TestScaleAndOffsetChangeNoAlarm(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		seed, scale := rapid.Uint64().Draw(r, "seed"), math.Pow10(rapid.IntRange(-30, 30).Draw(r, "exponent"))
		offset := scale * rapid.Float64Range(-1e4, 1e4).Draw(r, "offset")
		series := func(scale, offset float64) []alarm {
			next := correlated(seeded(seed), 0.5)
			return watchOne(t, 400, func(row int) float64 { return offset + scale*(next()+4*after(row, 200)) })
		}
		if plain, scaled := series(1, 0), series(scale, offset); len(plain) == 0 || !slices.Equal(plain, scaled) {
			r.Fatalf("%v, and scaled %v", plain, scaled)
		}
	})
}

func TestClocksConstantsAndGapsAreNotChanges(t *testing.T) {
	random := seeded(2)
	alarms := watch(t, Default, make([]float64, 4), 1000, func(row int) []float64 {
		x := random.NormFloat64() + 3*after(row, 700)
		if row%3 == 0 {
			x = []float64{math.NaN(), math.Inf(1)}[row%2]
		}
		return []float64{float64(row), 1.7e9 + 0.1*float64(row) + 0.01*random.Float64(), 5, x}
	})
	if len(alarms) != 1 || alarms[0].column != 3 || alarms[0].row > 712 || alarms[0].began < 697 || alarms[0].began > 703 {
		t.Errorf("alarms %v, want one for column 3 at row 700", alarms)
	}
}

func TestOneOutlierIsNoChangeButANoiselessStepIs(t *testing.T) {
	raised := 0
	for seed := range uint64(50) {
		random := seeded(seed)
		raised += len(watchOne(t, 320, func(row int) float64 { return random.NormFloat64() + 1e6*(after(row, 300)-after(row, 301)) }))
	}
	if raised > 8 {
		t.Errorf("%d of 50 outliers raised an alarm", raised)
	}
	if alarms := watchOne(t, 400, func(row int) float64 { return after(row, 200) }); len(alarms) != 1 || alarms[0].began != 200 {
		t.Errorf("a noiseless step gave %v", alarms)
	}
}

func TestOnlyAChangeThatIsLargeEnoughRaisesAnAlarm(t *testing.T) {
	run := func(level func(row int) float64) []alarm {
		random := seeded(3)
		return watch(t, Default, []float64{1}, 600, func(row int) []float64 { return []float64{level(row) + 0.02*random.NormFloat64()} })
	}
	if alarms := run(func(row int) float64 { return 0.3 * after(row, 300) }); len(alarms) > 0 {
		t.Errorf("a small step gave %v", alarms)
	}
	if alarms := run(func(row int) float64 { return 2 * after(row, 15) }); len(alarms) != 1 || alarms[0].row > 20 {
		t.Errorf("a step during the warm-up gave %v", alarms)
	}
	if alarms := run(func(row int) float64 { return float64(row) / 170 }); len(alarms) != 3 {
		t.Errorf("a drift of 3.5 gave %v", alarms)
	}
}

func TestEveryDetectorFindsAStepAndSurvivesAnyNumbers(t *testing.T) {
	for _, name := range Detectors.Names() {
		random := seeded(4)
		alarms := watch(t, name, []float64{0}, 400, func(row int) []float64 { return []float64{random.NormFloat64() + 2*after(row, 300)} })
		if len(alarms) != 1 || alarms[0].row < 300 || alarms[0].row > 325 {
			t.Errorf("%s: %v", name, alarms)
		}
		rapid.Check(t, func(r *rapid.T) {
			values := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.Just(0.0), rapid.Just(math.NaN())), 120, 120).Draw(r, "values")
			for _, a := range watch(t, name, []float64{0, 1}, len(values), func(row int) []float64 { return []float64{values[row], values[row]} }) {
				if a.began < 0 || a.began > a.row {
					r.Fatalf("%s: %v", name, a)
				}
			}
		})
	}
}
