package reward

import (
	"math"
	"testing"

	"harrier/algo/flight"
)

func TestCoverageIsTheShareOfTheFastestRate(t *testing.T) {
	for _, c := range []struct {
		speed, height, quality float64
		usable                 bool
		want                   float64
	}{
		{15, 120, 1, true, 1}, {7.5, 60, 0.8, true, 0.2}, {15, 120, 0.6, false, 0}, {16, 121, 1, true, 1}, {5, -1, 1, true, 0},
	} {
		p := Picture{
			State:  flight.State{Velocity: flight.Vec{Y: c.speed}, HeightM: c.height},
			Limits: flight.Limits{MaxSpeedMps: 15, MaxAltitudeM: 120}, Quality: c.quality, Usable: c.usable,
		}
		if got := (Coverage{}).Of(&p); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestShannonIsTheShareOfTheEntropyRemoved(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		scores []float64
		want   float64
	}{
		{[]float64{0, 1, 0}, 1}, {[]float64{0.5, 0.5}, 0}, {[]float64{50, 25, 25, 0}, 0.25}, // 1.5 bits of 2
		{nil, nan}, {[]float64{1}, nan}, {[]float64{0, 0}, nan}, {[]float64{-1, 2}, nan}, {[]float64{nan, 1}, nan}, {[]float64{math.Inf(1), 1}, nan},
	} {
		if got := (Shannon{}).Of(&Picture{Probabilities: c.scores}); math.IsNaN(got) != math.IsNaN(c.want) || math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%v: got %v, want %v", c.scores, got, c.want)
		}
	}
}
