package guard

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/paulmach/orb"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/algo/number"
)

// squareFence is 400 m across, about the origin.
var squareFence = field.Fence{Inclusions: []orb.Ring{{{-200, -200}, {200, -200}, {200, 200}, {-200, 200}, {-200, -200}}}}

// steer flies an aircraft whose velocity lags its command by 0.4 s, within its acceleration.
func (r *rig) steer(want flight.Vec, stale Reason) flight.Vec {
	const stepS, lagS = 0.05, 0.4
	s := &r.state
	r.Observe(s.Time, sharp)
	var v flight.Vec
	v, r.why = r.Velocity(s.Time, want, *s, stale)
	push, _ := shorten(flight.Vec{X: (v.X - s.Velocity.X) / lagS, Y: (v.Y - s.Velocity.Y) / lagS}, 2)
	s.Velocity.X += push.X * stepS
	s.Velocity.Y += push.Y * stepS
	s.Velocity.Z += number.Clamp((v.Z-s.Velocity.Z)/lagS, -2, 2) * stepS
	s.Position.X += s.Velocity.X * stepS
	s.Position.Y += s.Velocity.Y * stepS
	s.HeightM += s.Velocity.Z * stepS
	s.Time = s.Time.Add(50 * time.Millisecond)
	return v
}

func TestWildSetpointsNeverLeaveTheFenceOrTheAltitudeLimits(t *testing.T) {
	config := testConfig()
	config.Fence = squareFence
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		r := newRig(t, config, 60)
		nearestM := math.Inf(1)
		for range 40 {
			want := flight.Vec{X: 30 * random.NormFloat64(), Y: 30 * random.NormFloat64(), Z: 9 * random.NormFloat64()}
			for range random.IntN(800) {
				r.steer(want, None)
				s := r.state
				nearestM = min(nearestM, 200-max(math.Abs(s.Position.X), math.Abs(s.Position.Y)))
				if nearestM < 0 || s.HeightM < 19.9 || s.HeightM > 120.1 {
					t.Fatalf("seed %d: at %+v", seed, s)
				}
			}
		}
		if nearestM > 3 {
			t.Errorf("seed %d: kept %v m from the fence, which wastes the field", seed, nearestM)
		}
	}
}

func TestSafeSetpointsPassUnchanged(t *testing.T) {
	r := newRig(t, testConfig(), 120)
	want := flight.Vec{X: 9, Y: -12, Z: -2}
	for i := range 900 {
		if got := r.steer(want, None); i > 150 && (math.Abs(got.X-9) > 1e-9 || got.Z != -2 || r.why != None) {
			t.Fatalf("at %v m: got %v (%v)", r.state.HeightM, got, r.why)
		}
	}
}

func TestFromOutsideTheFenceTheOnlyWayIsIn(t *testing.T) {
	config := testConfig()
	config.Fence = squareFence
	r := newRig(t, config, 60)
	r.state.Position.X = 210
	if v := r.steer(flight.Vec{X: 5}, None); v.X != 0 || r.why != Fence {
		t.Errorf("outwards: %v (%v)", v, r.why)
	}
	for range 300 {
		r.steer(flight.Vec{X: -5}, None)
	}
	if r.state.Position.X > 190 {
		t.Errorf("inwards: got to %v m", r.state.Position.X)
	}
}

func TestStaleInputsSlowOrStopTheAircraftAndHoldItsAltitude(t *testing.T) {
	for stale, speedMps := range map[Reason]float64{StaleGoal: 8, StaleSetpoint: 0, StaleOdometry: 0} {
		r := newRig(t, testConfig(), 100)
		want := flight.Vec{X: 15, Z: -2}
		for range 200 {
			r.steer(want, None)
		}
		heightM := r.state.HeightM
		for range 200 {
			if v := r.steer(want, stale); math.Abs(v.X-speedMps) > 1e-9 || r.why != stale {
				t.Fatalf("%v: got %v (%v)", stale, v, r.why)
			}
		}
		if math.Abs(r.state.HeightM-heightM) > 1.5 {
			t.Errorf("%v: went from %v m to %v m", stale, heightM, r.state.HeightM)
		}
	}
}
