package guard

import (
	"math"
	"math/rand/v2"
	"testing"

	"harrier/algo/number"
)

// hazy is a picture through haze, of ground whose own contrast varies from frame to frame.
func hazy(heightM, visibilityM float64, random *rand.Rand) Picture {
	transmission := math.Exp(-3 * heightM / visibilityM)
	return Picture{
		Usable:       transmission > 0.45,
		Quality:      1 / (1 + math.Exp(40*(0.4-transmission))),
		Transmission: number.Clamp(transmission+0.015*random.NormFloat64(), 0, 1),
		Contrast:     0.1 * transmission * math.Exp(0.3*random.NormFloat64()),
	}
}

func TestArrivingFogCostsAtMostASecondOfDescent(t *testing.T) {
	for _, rampS := range []float64{1, 10, 30} {
		for seed := range uint64(50) {
			random := rand.New(rand.NewPCG(seed, 0))
			r := newRig(t, testConfig(), 120)
			r.fly(10, at(15, 120), sharp)
			for s := range 48 { // 95 m at 2 m/s
				visibilityM := 1000 * math.Pow(0.1, min(float64(s)/rampS, 1))
				r.fly(1, at(15, 25), hazy(r.state.HeightM, visibilityM, random))
			}
			if r.state.HeightM > 27 {
				t.Errorf("ramp %v s, seed %d: at %v m after 48 s (%v)", rampS, seed, r.state.HeightM, r.why)
			}
		}
	}
}

func TestADescentThatImprovesOnlyQualityIsKept(t *testing.T) {
	r := newRig(t, testConfig(), 120)
	for range 90 {
		r.fly(1, at(4, 50), Picture{Quality: (120 - r.state.HeightM) / 100, Transmission: 1, Contrast: 0.2})
	}
	if r.state.HeightM != 50 {
		t.Errorf("at %v m (%v), want 50", r.state.HeightM, r.why)
	}
}

func TestAFruitlessDescentIsBoundedUndoneAndRetriedLessOften(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for name, c := range map[string]struct {
		picture func(heightM float64) Picture
		lowestM float64
	}{
		"covered lens": {func(float64) Picture { return Picture{} }, 120 * 0.67},
		"out of focus over varied ground": {func(float64) Picture {
			return Picture{Quality: 0.1, Transmission: 0.9, Contrast: 0.1 * math.Exp(random.NormFloat64())}
		}, 120 * 0.67},
		"worse lower down": {func(h float64) Picture { return Picture{Quality: h / 200} }, 120 * 0.67 * 0.67},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, testConfig(), 120)
			var waits []int
			for atTop := 0; len(waits) < 4 && r.state.Time.Unix() < 2000; {
				r.fly(1, at(8, 20), c.picture(r.state.HeightM))
				if r.state.HeightM < c.lowestM-1e-9 {
					t.Fatalf("went down to %v m", r.state.HeightM)
				}
				if r.state.HeightM == 120 {
					atTop++
				} else if atTop > 0 {
					waits, atTop = append(waits, atTop), 0
				}
			}
			if len(waits) < 4 || waits[0] < 9 || waits[3] < 70 {
				t.Errorf("waits back at the top: %v s, want about 10, 20, 40, 80", waits)
			}
		})
	}
}

func TestADescentThatStopsShortIsUndoneToo(t *testing.T) {
	r := newRig(t, testConfig(), 100)
	if r.fly(22, at(8, 85), Picture{}); r.state.HeightM != 100 || r.why != DescentUndone {
		t.Errorf("at %v m (%v), want 100", r.state.HeightM, r.why)
	}
}

func TestAProbeOfAFewMetresIsNotJudged(t *testing.T) {
	r := newRig(t, testConfig(), 60)
	if r.fly(60, at(8, 56), Picture{}); r.state.HeightM != 56 {
		t.Errorf("at %v m (%v), want 56", r.state.HeightM, r.why)
	}
}

func TestAWhiteoutIsBelowAnyMinimumVisibilityButNotOnTheGround(t *testing.T) {
	c := testConfig()
	c.MinVisibilityM = 50
	for heightM, want := range map[float64]bool{0: false, 60: true} {
		r := newRig(t, c, heightM)
		for range windowSize {
			r.Observe(r.state.Time, Picture{Blank: true})
		}
		if r.blindStep(at(8, 60), None); r.Stopped() != want {
			t.Errorf("at %v m: stopped is %v", heightM, r.Stopped())
		}
	}
}
