package aircraft

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"harrier/algo/flight"
	"harrier/msgs"
)

const tick = 20 * time.Millisecond

// rig feeds a tracker from an aircraft that flies east at 10 m/s, 60 m up.
type rig struct {
	*Tracker
	start, now time.Time
}

func newRig() *rig {
	start := time.Unix(1_700_000_000, 0)
	return &rig{NewTracker(&OdometryParams{PeriodS: 0.2, Frame: "enu", Twist: "body", Height: "auto"}), start, start}
}

func (r *rig) truth(at time.Time) msgs.Odometry {
	var m msgs.Odometry
	m.Header.Stamp = msgs.NewTime(at)
	m.Pose.Pose.Position = msgs.Point{X: 10 * at.Sub(r.start).Seconds(), Z: 60}
	m.Pose.Pose.Orientation.W = 1
	m.Twist.Twist.Linear.X = 10
	return m
}

// fly runs for a time. spoil may change each message, or drop it by returning false.
func (r *rig) fly(d time.Duration, spoil func(*msgs.Odometry) bool) {
	for range d / tick {
		r.now = r.now.Add(tick)
		if m := r.truth(r.now); spoil == nil || spoil(&m) {
			r.Odometry(r.now, &m)
		}
	}
}

func near(a, b flight.Vec) bool {
	return math.Abs(a.X-b.X)+math.Abs(a.Y-b.Y)+math.Abs(a.Z-b.Z) < 1e-6
}

func TestEveryConventionGivesTheSameState(t *testing.T) {
	// 10 m east, 20 m north and 60 m up; heading north at 5 m/s, drifting east at 1 and climbing at 2.
	north := msgs.Quaternion{W: math.Sqrt2 / 2, Z: math.Sqrt2 / 2}
	enu, ned := msgs.Point{X: 10, Y: 20, Z: 60}, msgs.Point{X: 20, Y: 10, Z: -60}
	for _, c := range []struct {
		frame, twist string
		pose         msgs.Pose
		linear       msgs.Vector3
	}{
		{"enu", "body", msgs.Pose{Position: enu, Orientation: north}, msgs.Vector3{X: 5, Y: -1, Z: 2}},
		{"enu", "world", msgs.Pose{Position: enu, Orientation: north}, msgs.Vector3{X: 1, Y: 5, Z: 2}},
		{"ned", "body", msgs.Pose{Position: ned, Orientation: msgs.Quaternion{W: 1}}, msgs.Vector3{X: 5, Y: 1, Z: -2}},
		{"ned", "world", msgs.Pose{Position: ned, Orientation: msgs.Quaternion{W: 1}}, msgs.Vector3{X: 5, Y: 1, Z: -2}},
	} {
		r := newRig()
		r.params.Frame, r.params.Twist = c.frame, c.twist
		r.update(r.now, msgs.Time{}, &c.pose, c.linear)
		s, ok := r.State(r.now)
		if !ok || !near(s.Position, flight.Vec(enu)) || !near(s.Velocity, flight.Vec{X: 1, Y: 5, Z: 2}) ||
			math.Abs(s.Yaw-math.Pi/2) > 1e-9 || s.HeightM != 60 || !s.HeightValid {
			t.Errorf("%s, %s: got %+v", c.frame, c.twist, s)
		}
	}
}

func TestTheStateAtAPicturesStampIsInterpolated(t *testing.T) {
	r := newRig()
	r.fly(30*time.Second, nil)
	for agoS, known := range map[float64]bool{-2: false, -0.01: true, 0: true, 0.513: true, 9.5: true, 20: false} {
		s, ok := r.At(r.now, r.now.Add(-time.Duration(agoS*1e9)))
		if ok != known || ok && !near(s.Position, flight.Vec{X: 300 - 10*agoS, Z: 60}) {
			t.Errorf("%v s ago: got %+v, %v", agoS, s.Position, ok)
		}
	}
}

func TestBadOdometryIsNotTrustedAndGoodIsAgain(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var r *rig
	var frozen msgs.Odometry
	for name, c := range map[string]struct {
		spoil func(*msgs.Odometry) bool
		says  string
	}{
		"off": {func(*msgs.Odometry) bool { return false }, "has stopped"},
		"NaN": {func(m *msgs.Odometry) bool { m.Pose.Pose.Position.Z = math.NaN(); return true }, "no aircraft"},
		"garbage": {func(m *msgs.Odometry) bool {
			m.Pose.Pose.Position = msgs.Point{X: 500 * random.Float64(), Z: 100 * random.Float64()}
			return true
		}, "jumped"},
		"stuck":          {func(m *msgs.Odometry) bool { m.Pose = frozen.Pose; return true }, "stuck"},
		"repeated":       {func(m *msgs.Odometry) bool { *m = frozen; return true }, "stamps have stopped"},
		"delayed":        {func(m *msgs.Odometry) bool { *m = r.truth(r.now.Add(-2 * time.Second)); return true }, "late"},
		"twist mistaken": {func(m *msgs.Odometry) bool { m.Twist.Twist.Linear = msgs.Vector3{Y: 10}; return true }, "odometry.twist"},
	} {
		t.Run(name, func(t *testing.T) {
			r = newRig()
			r.fly(5*time.Second, nil)
			frozen = r.truth(r.now)
			r.fly(640*time.Millisecond, c.spoil)
			for range 200 {
				r.fly(tick, c.spoil)
				if _, ok := r.State(r.now); ok {
					t.Fatalf("trusted at %v", r.now.Sub(r.start))
				}
			}
			if problem := r.Problem(r.now); !strings.Contains(problem, c.says) {
				t.Errorf("problem %q does not say %q", problem, c.says)
			}
			during := r.now.Add(-time.Second)
			r.fly(3*time.Second, nil)
			if s, ok := r.State(r.now); !ok || s.HeightM != 60 || r.Problem(r.now) != "" {
				t.Errorf("afterwards: %+v, %q", s, r.Problem(r.now))
			}
			if _, ok := r.At(r.now, during); ok {
				t.Error("gave a state for a picture taken during the fault")
			}
		})
	}
}

func TestNoiseAndLostMessagesAreNotFaults(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	r := newRig()
	r.fly(time.Second, nil)
	for range 10_000 {
		r.fly(tick, func(m *msgs.Odometry) bool {
			m.Pose.Pose.Position.X += 0.2 * random.NormFloat64()
			m.Pose.Pose.Position.Z += 0.3 * random.NormFloat64()
			m.Twist.Twist.Linear.X += 0.3 * random.NormFloat64()
			return random.Float64() > 0.3
		})
		if problem := r.Problem(r.now); problem != "" {
			t.Fatal(problem)
		}
	}
}

func TestAnEstimatorResetKeepsTheHeightAndBarsDescentIfThatMayBeTooGreat(t *testing.T) {
	for jumpM, valid := range map[float64]bool{40: true, -40: false} {
		r := newRig()
		r.fly(5*time.Second, nil)
		r.fly(2*time.Second, func(m *msgs.Odometry) bool {
			m.Pose.Pose.Position.Y += 25
			m.Pose.Pose.Position.Z += jumpM
			return true
		})
		if s, ok := r.State(r.now); !ok || s.Position.Y != 25 || s.HeightM != 60 || s.HeightValid != valid || r.Problem(r.now) == "" {
			t.Errorf("after a reset of %v m: %+v, %v", jumpM, s, ok)
		}
		r.fly(2*time.Second, nil)
		if s, ok := r.State(r.now); !ok || s.HeightM != 60 || !s.HeightValid {
			t.Errorf("after it was taken back: %+v, %v", s, ok)
		}
	}
}

func TestANodesClockThatIsSetIsFollowed(t *testing.T) {
	for name, offsets := range map[string][]time.Duration{
		"on an hour": {time.Hour}, "back an hour": {-time.Hour}, "behind, and then right": {-2 * time.Second, 0},
	} {
		r := newRig()
		r.fly(5*time.Second, nil)
		for _, offset := range offsets {
			r.fly(2*time.Second, func(m *msgs.Odometry) bool { r.Odometry(r.now.Add(offset), m); return false })
			if problem := r.Problem(r.now.Add(offset)); problem != "" {
				t.Errorf("%s: %s", name, problem)
			}
		}
	}
}

func TestAClockThatIsSetIsFollowed(t *testing.T) {
	for _, jump := range []time.Duration{time.Hour, -time.Hour, 2 * time.Second} {
		r := newRig()
		r.fly(5*time.Second, nil)
		jumped := func(m *msgs.Odometry) bool { m.Header.Stamp = msgs.NewTime(r.now.Add(jump)); return true }
		if r.fly(tick, jumped); !strings.Contains(r.Problem(r.now), "clock") {
			t.Errorf("%v: problem is %q", jump, r.Problem(r.now))
		}
		r.fly(2*time.Second, jumped)
		if s, ok := r.At(r.now, r.now.Add(jump-time.Second/2)); !ok || !near(s.Position, flight.Vec{X: 65.2, Z: 60}) || !s.HeightValid {
			t.Errorf("%v: got %+v, %v", jump, s, ok)
		}
	}
}

func TestHeightComesFromARangeSensorWhileItIsBelievable(t *testing.T) {
	const tilt = 0.3
	for name, c := range map[string]struct {
		then  msgs.Range
		valid bool
	}{
		"ground out of reach":    {msgs.Range{Range: float32(math.Inf(1)), MaxRange: 40}, true},
		"no echo within reach":   {msgs.Range{Range: float32(math.Inf(1)), MaxRange: 100}, false},
		"too close to be ground": {msgs.Range{Range: 0.1, MinRange: 0.3, MaxRange: 100}, false},
		"not a number":           {msgs.Range{Range: float32(math.NaN()), MaxRange: 100}, false},
	} {
		r := newRig()
		r.params.Twist = "world"
		ranging := func(reading msgs.Range) func(*msgs.Odometry) bool {
			return func(m *msgs.Odometry) bool {
				m.Pose.Pose.Orientation = msgs.Quaternion{W: math.Cos(tilt / 2), Y: math.Sin(tilt / 2)}
				r.Range(r.now, &reading)
				return true
			}
		}
		r.fly(time.Second, ranging(msgs.Range{Range: float32(45 / math.Cos(tilt)), MaxRange: 100}))
		if s, _ := r.State(r.now); math.Abs(s.HeightM-45) > 1e-3 || !s.HeightValid {
			t.Fatalf("over a hill 15 m high: %+v", s)
		}
		r.fly(time.Second, ranging(c.then))
		if s, _ := r.State(r.now); math.Abs(s.HeightM-45) > 1e-3 || s.HeightValid != c.valid {
			t.Errorf("%s: %+v", name, s)
		}
	}
}

func TestTrackingAllocatesNothing(t *testing.T) {
	r := newRig()
	m := new(msgs.Odometry)
	if n := testing.AllocsPerRun(1000, func() {
		r.now = r.now.Add(tick)
		*m = r.truth(r.now)
		r.Odometry(r.now, m)
		r.At(r.now, r.now.Add(-tick))
	}); n != 0 {
		t.Errorf("%v allocations a message", n)
	}
}

func TestAStuckRangeSensorDoesNotHideADescent(t *testing.T) {
	r := newRig()
	reading := msgs.Range{Range: 60, MaxRange: 100}
	sinking := func(m *msgs.Odometry) bool {
		m.Pose.Pose.Position.Z -= 2 * r.now.Sub(r.start).Seconds()
		m.Twist.Twist.Linear.Z = -2
		r.Range(r.now, &reading)
		return true
	}
	r.fly(10*time.Second, sinking)
	if s, _ := r.State(r.now); s.HeightValid || s.HeightM > 40+s.HeightMarginM || r.Problem(r.now) == "" {
		t.Errorf("40 m up, with the sensor stuck at 60: %+v", s)
	}
	r.fly(5*time.Second, func(m *msgs.Odometry) bool {
		reading.Range = float32(60 - 2*r.now.Sub(r.start).Seconds())
		return sinking(m)
	})
	if s, _ := r.State(r.now); !s.HeightValid || math.Abs(s.HeightM-30) > 0.1 {
		t.Errorf("30 m up, with the sensor working again: %+v", s)
	}
}
