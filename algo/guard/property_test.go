package guard

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"harrier/algo/flight"
)

// TestAMillionRandomSequencesBreakNoPromise draws settings, then sixteen steps
// of requests, states, pictures and clock readings, any of which may be absurd.
func TestAMillionRandomSequencesBreakNoPromise(t *testing.T) {
	sequences := uint64(1_000_000)
	if testing.Short() || raceDetector {
		sequences = 20_000
	}
	source := rand.NewPCG(0, 0)
	random := draw{rand.New(source)}
	for seed := range sequences {
		source.Seed(seed, 7)
		if err := random.sequence(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

type draw struct{ *rand.Rand }

func (d draw) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

var absurd = []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, 1e30, -1e9, 0, 5e-324}

func (d draw) mostly(low, high float64) float64 {
	u := d.Float64()
	if u < 0.02 {
		return absurd[d.IntN(len(absurd))]
	}
	return low + (high-low)*u
}

func (d draw) guard() (*Guard, Config) {
	for {
		c := testConfig()
		c.Limits.MinSpeedMps, c.Limits.NominalSpeedMps, c.Limits.MaxSpeedMps = d.between(0.5, 4), d.between(3, 10), d.between(5, 25)
		c.Limits.MinAltitudeM, c.Limits.MaxAltitudeM = d.between(5, 50), d.between(40, 200)
		c.Camera.PeriodS, c.Camera.DetailM = d.between(0.2, 3), d.between(0.03, 0.2)
		c.FloorM, c.LineSpacingM, c.MinVisibilityM = max(d.between(-60, 60), 0), max(d.between(-80, 80), 0), max(d.between(-900, 300), 0)
		c.NeedsFloor = d.IntN(2) == 0
		if d.IntN(8) == 0 {
			c.Fence = squareFence
		}
		if g, err := New(c); err == nil {
			return g, c
		}
	}
}

// sequence checks the promises from their definitions, with none of the guard's arithmetic.
func (d draw) sequence() error {
	const rounding = 1e-6
	g, c := d.guard()
	l := c.Limits
	acrossPerM := 2 * math.Tan(c.Camera.FovDeg/2*math.Pi/180)
	now, seen := time.Unix(1000, 0), time.Time{}
	velocities := d.IntN(2) == 0
	for range 16 {
		now = now.Add(time.Duration(d.between(-0.05, 1.5) * 1e9))
		if d.IntN(50) == 0 {
			now = now.Add(time.Duration(d.between(-900, 900) * 1e9))
		}
		if p := (Picture{d.IntN(2) == 0, d.mostly(0, 1), d.Float64(), d.Float64(), d.between(0, 600), d.IntN(8) == 0}); d.IntN(4) > 0 {
			g.Observe(now, p)
			if p.Quality-p.Quality == 0 {
				seen = now
			}
		}
		stale := None
		if d.IntN(8) == 0 {
			stale = HeldGoal + Reason(d.IntN(6))
		}
		s := flight.State{HeightM: d.mostly(0, 220), HeightValid: d.IntN(8) > 0,
			Position: flight.Vec{X: d.mostly(-220, 220)}, Velocity: flight.Vec{X: d.mostly(-20, 20), Y: d.between(-9, 9)}}
		hold := stale != None || now.Sub(seen).Seconds() > 3*c.Camera.PeriodS
		barred := !s.HeightValid || c.NeedsFloor && c.FloorM == 0

		if velocities {
			v, why := g.Velocity(now, flight.Vec{X: d.mostly(-30, 30), Y: d.mostly(-30, 30), Z: d.mostly(-9, 9)}, s, stale)
			speed := math.Hypot(v.X, v.Y)
			safe := speed <= l.MaxSpeedMps+rounding && v.Z <= l.ClimbMps && v.Z >= -l.DescentMps &&
				(!hold || why.Holding() && speed <= l.NominalSpeedMps+rounding) &&
				(stale != StaleOdometry || v == flight.Vec{}) &&
				(v.Z >= 0 || !barred && s.HeightM > max(l.MinAltitudeM, c.FloorM)) &&
				(v.Z <= 0 || s.HeightM < l.MaxAltitudeM)
			if !safe {
				return fmt.Errorf("velocity %+v (%v) in state %+v under %+v", v, why, s, c)
			}
			continue
		}
		want := at(d.mostly(-5, 30), d.mostly(-20, 250))
		goal, why := g.Goal(now, want, s, stale)
		across := acrossPerM * goal.AltitudeM
		topM := min(l.MaxAltitudeM, c.Camera.DetailM/c.PixelsPerDetail*4000/acrossPerM)
		known := stale != StaleOdometry && s.HeightM-s.HeightM == 0 && s.Position.X-s.Position.X == 0 && s.Velocity.X-s.Velocity.X == 0
		safe := goal.SpeedMps >= l.MinSpeedMps && goal.SpeedMps <= l.MaxSpeedMps &&
			goal.AltitudeM >= max(l.MinAltitudeM, c.FloorM) && goal.AltitudeM <= topM+rounding &&
			goal.SpeedMps*c.Camera.PeriodS <= 0.7*0.75*across+rounding && c.LineSpacingM <= 0.7*across+rounding &&
			(goal == want || why != None) &&
			(!hold || why.Holding() && goal.SpeedMps <= l.NominalSpeedMps) &&
			(!known || goal.AltitudeM >= min(s.HeightM-c.StepM, topM)-rounding) &&
			(!known || !hold && !barred || goal.AltitudeM >= min(s.HeightM-holdSlackM, topM)-rounding)
		if !safe {
			return fmt.Errorf("goal %+v (%v) for %+v in state %+v under %+v", goal, why, want, s, c)
		}
	}
	return nil
}
