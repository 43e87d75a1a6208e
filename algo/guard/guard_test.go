package guard

import (
	"math"
	"strings"
	"testing"
	"time"

	"harrier/algo/flight"
	"harrier/algo/number"
)

func testConfig() Config {
	return Config{
		Limits: flight.Limits{MinSpeedMps: 2, MaxSpeedMps: 15, NominalSpeedMps: 8, MinAltitudeM: 20, MaxAltitudeM: 120,
			ClimbMps: 3, DescentMps: 2, AccelerationMps2: 2, SideOverlap: 0.3, ForwardOverlap: 0.3},
		Camera: flight.Camera{WidthPx: 4000, HeightPx: 3000, FovDeg: 73, PeriodS: 1, DetailM: 0.08},
		Params: Params{PixelsPerDetail: 1.5, StepM: 10, TrialShare: 0.33, RetryS: 10,
			SpeedDeadBandMps: 0.1, AltitudeDeadBandM: 0.5, ResponseS: 1},
	}
}

var sharp = Picture{Usable: true, Quality: 1, Transmission: 1, Contrast: 0.3}

// rig is an aircraft that follows the guard's goals at its fastest rates, a second at a time.
type rig struct {
	*Guard
	state flight.State
	goal  flight.Setting
	why   Reason
}

func newRig(t *testing.T, config Config, heightM float64) *rig {
	t.Helper()
	g, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return &rig{Guard: g, state: flight.State{Time: time.Unix(1000, 0), HeightM: heightM, HeightValid: true}}
}

func (r *rig) blindStep(want flight.Setting, stale Reason) {
	r.goal, r.why = r.Goal(r.state.Time, want, r.state, stale)
	r.state.HeightM += number.Clamp(r.goal.AltitudeM-r.state.HeightM, -2, 3)
	r.state.Time = r.state.Time.Add(time.Second)
}

func (r *rig) fly(seconds int, want flight.Setting, p Picture) {
	for range seconds {
		r.Observe(r.state.Time, p)
		r.blindStep(want, None)
	}
}

func at(speedMps, altitudeM float64) flight.Setting {
	return flight.Setting{SpeedMps: speedMps, AltitudeM: altitudeM}
}

func TestGoalsSettleAtTheTightestLimit(t *testing.T) {
	// From height h the picture is 2·tan(36.5°)·h = 1.48·h across and 1.11·h along.
	for _, c := range []struct {
		name       string
		change     func(*Config)
		want, goal flight.Setting
		why        Reason
	}{
		{"inside every limit", func(*Config) {}, at(11, 47), at(11, 47), None},
		{"too fast and high", func(*Config) {}, at(99, 999), at(15, 120), Envelope},
		{"too slow and low", func(*Config) {}, at(-1, -1), at(2, 20), Envelope},
		{"floor", func(c *Config) { c.FloorM = 35 }, at(8, 20), at(8, 35), Floor},
		{"no floor on a vehicle", func(c *Config) { c.NeedsFloor = true }, at(8, 20), at(8, 60), NoFloor},
		{"fixed lines", func(c *Config) { c.LineSpacingM = 50 }, at(8, 20), at(8, 50/0.7/1.48), SideOverlap},
		{"slow camera", func(c *Config) { c.Camera.PeriodS = 3 }, at(15, 30), at(0.7*1.11*30/3, 30), ForwardOverlap},
		{"fine detail", func(c *Config) { c.Camera.DetailM = 0.04 }, at(8, 120), at(8, 0.04/1.5*4000/1.48), Resolution},
	} {
		t.Run(c.name, func(t *testing.T) {
			config := testConfig()
			c.change(&config)
			r := newRig(t, config, 60)
			r.fly(60, c.want, sharp)
			if math.Abs(r.goal.SpeedMps-c.goal.SpeedMps) > 0.01 || math.Abs(r.goal.AltitudeM-c.goal.AltitudeM) > 0.01 || r.why != c.why {
				t.Errorf("got %v (%v), want %v (%v)", r.goal, r.why, c.goal, c.why)
			}
		})
	}
}

func TestOverUnevenGroundGoalsKeepAMarginInsideTheLimits(t *testing.T) {
	for _, c := range []struct{ marginM, wantM, goalM float64 }{{3, 999, 117}, {3, 0, 23}, {3, 50, 50}, {80, 999, 70}} {
		r := newRig(t, testConfig(), 60)
		r.state.HeightMarginM = c.marginM
		if r.fly(60, at(8, c.wantM), sharp); r.goal.AltitudeM != c.goalM {
			t.Errorf("%+v gives %v", c, r.goal)
		}
	}
}

func TestSpeedFallsAtOnceAndRisesAtTheAccelerationLimit(t *testing.T) {
	r := newRig(t, testConfig(), 60)
	r.fly(10, at(15, 60), sharp)
	if r.fly(1, at(3, 60), sharp); r.goal.SpeedMps != 3 {
		t.Errorf("slowed to %v, want 3", r.goal.SpeedMps)
	}
	if r.fly(2, at(15, 60), sharp); r.goal.SpeedMps != 7 || r.why != Rate {
		t.Errorf("rose to %v (%v), want 7", r.goal.SpeedMps, r.why)
	}
}

func TestSmallChangesAreIgnoredExceptToReachALimit(t *testing.T) {
	r := newRig(t, testConfig(), 119)
	r.fly(10, at(14.93, 119.6), sharp)
	if r.fly(1, at(14.98, 119.9), sharp); r.goal != at(14.93, 119.6) || r.why != DeadBand {
		t.Errorf("got %v (%v), want no change", r.goal, r.why)
	}
	if r.fly(1, at(15, 120), sharp); r.goal != at(15, 120) {
		t.Errorf("got %v, want the limits", r.goal)
	}
}

func TestThreeMissedPicturesHoldAltitudeAtNominalSpeed(t *testing.T) {
	r := newRig(t, testConfig(), 100)
	r.fly(10, at(15, 30), sharp)
	for range 3 {
		if r.blindStep(at(15, 30), None); r.why.Holding() {
			t.Fatal("held before three periods were missed")
		}
	}
	heightM := r.state.HeightM
	for range 30 {
		r.blindStep(at(15, 30), None)
	}
	if r.why != StalePictures || r.goal.SpeedMps != 8 || math.Abs(r.state.HeightM-heightM) > holdSlackM {
		t.Errorf("got %v (%v), want 8 m/s near %v m", r.goal, r.why, heightM)
	}
	if r.fly(40, at(15, 30), sharp); r.goal != at(15, 30) {
		t.Errorf("got %v once pictures were back", r.goal)
	}
}

func TestHoldingNeverSpeedsUp(t *testing.T) {
	r := newRig(t, testConfig(), 60)
	r.fly(5, at(3, 60), sharp)
	for _, want := range []flight.Setting{at(15, 60), at(math.NaN(), 60)} {
		if r.blindStep(want, StaleValue); r.goal != at(3, 60) || r.why != StaleValue {
			t.Errorf("got %v (%v)", r.goal, r.why)
		}
	}
}

func TestTheHeldAltitudeFollowsAPilot(t *testing.T) {
	r := newRig(t, testConfig(), 0)
	r.blindStep(at(8, 60), None)
	r.state.HeightM = 90
	if r.blindStep(at(8, 60), None); r.goal.AltitudeM < 90-holdSlackM {
		t.Errorf("asked for %v m, far below the aircraft", r.goal.AltitudeM)
	}
}

func TestNoDescentWithoutAValidHeight(t *testing.T) {
	r := newRig(t, testConfig(), 60)
	r.state.HeightValid = false
	if r.fly(20, at(8, 30), sharp); r.goal.AltitudeM != 60 || r.why != NoHeight {
		t.Errorf("got %v (%v)", r.goal, r.why)
	}
	if r.fly(20, at(8, 90), sharp); r.state.HeightM != 90 {
		t.Errorf("climbed to %v m, want 90", r.state.HeightM)
	}
}

func TestLowVisibilityStopsTheSurveyUntilReset(t *testing.T) {
	config := testConfig()
	config.MinVisibilityM = 200
	r := newRig(t, config, 60)
	fog := Picture{VisibilityM: 150}
	r.fly(10, at(15, 60), sharp)
	if r.fly(2, at(15, 60), fog); r.Stopped() {
		t.Fatal("stopped on unknown visibility or two pictures")
	}
	r.fly(1, at(15, 60), fog)
	if r.fly(10, at(15, 30), sharp); !r.Stopped() || r.why != LowVisibility || r.goal != at(8, 60) {
		t.Errorf("got %v (%v)", r.goal, r.why)
	}
	r.Reset()
	if r.fly(10, at(15, 60), sharp); r.why != None {
		t.Errorf("after a reset: %v", r.why)
	}
}

func TestContradictorySettingsAreRefusedByName(t *testing.T) {
	for name, change := range map[string]func(*Config){
		"limits.min_speed_mps":  func(c *Config) { c.Limits.MinSpeedMps = 9 },
		"guard.floor_m":         func(c *Config) { c.FloorM = 130 },
		"guard.line_spacing_m":  func(c *Config) { c.LineSpacingM = 200 },
		"camera.detail_m":       func(c *Config) { c.Camera.DetailM = 0.005 },
		"camera.period_s":       func(c *Config) { c.Camera.PeriodS = 60 },
		"limits.max_altitude_m": func(c *Config) { c.Limits.MaxAltitudeM = math.NaN() },
		"positive":              func(c *Config) { c.Params = Params{} },
	} {
		config := testConfig()
		change(&config)
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want an error that names %s", err, name)
		}
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	config := testConfig()
	config.Fence = squareFence
	r := newRig(t, config, 60)
	if n := testing.AllocsPerRun(100, func() {
		r.fly(1, at(15, 30), Picture{})
		_, why := r.Velocity(r.state.Time, flight.Vec{X: 15}, r.state, None)
		_ = why.String()
	}); n != 0 {
		t.Errorf("%v allocations a step", n)
	}
}

func TestARiseEndsAtItsGoalAndNotWithinTheDeadBandOfIt(t *testing.T) {
	r := newRig(t, testConfig(), 60)
	if r.fly(5, at(12.05, 60), sharp); r.goal.SpeedMps != 12.05 {
		t.Errorf("got %v", r.goal.SpeedMps)
	}
}
