package helicopter

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"
)

const tick = 20 * time.Millisecond

var start = r3.Vec{Z: 60}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.4g, want %.4g ± %g", what, got, want, tolerance)
	}
}

func TestHoverThrustCarriesTheWeightAndTheTailCancelsTheTorque(t *testing.T) {
	h := Hovering(start, 1)
	h.Step(20*time.Second, nil, r3.Vec{})
	c := h.pilot.Control(tick, &h.State, r3.Vec{})
	near(t, "thrust", c.ThrustN, 80.4, 0.5) // 8.2 kg
	// 335 W induced and 716 W profile at 167 rad/s, on an arm of 0.91 m.
	near(t, "tail thrust", c.TailThrustN, -6.9, 0.1)
	force, torque := Loads(&h.State, c, r3.Vec{})
	near(t, "unbalanced force", r3.Norm(r3.Sub(force, r3.Vec{Z: MassKg * GravityMps2})), 0, 1e-3)
	near(t, "torque", r3.Norm(torque), 0, 1e-3)
	near(t, "drift", r3.Norm(r3.Sub(h.Position, start)), 0, 0.1)
	near(t, "yaw", h.Yaw(), 1, 0.01)
}

func TestTopSpeedIsTwentyMetresASecondThroughTheAir(t *testing.T) {
	for wind, want := range map[r3.Vec]float64{{}: 20, {X: -10}: 10, {X: 5}: 25, {Y: 12}: 16, {X: -25}: -5} {
		h := Hovering(start, 0)
		h.Step(30*time.Second, &Command{Velocity: r3.Vec{X: 40}}, wind)
		near(t, "speed along the track", h.Velocity.X, want, 0.01)
		near(t, "speed across the track", h.Velocity.Y, 0, 0.01)
		near(t, "altitude", h.Position.Z, start.Z, 0.01)
	}
}

// The X-Cell's frontal drag area was fitted to this measurement.
func TestItLeansTenDegreesAtFourteenAndAHalfMetresASecond(t *testing.T) {
	h := Hovering(start, 0)
	h.Step(20*time.Second, &Command{Velocity: r3.Vec{X: 14.5}}, r3.Vec{})
	near(t, "pitch in degrees", math.Asin(h.axes().forward.Z)*180/math.Pi, -10, 1)
}

func TestStepsSettleQuicklyWithoutOvershoot(t *testing.T) {
	for _, c := range []struct {
		name    string
		command Command
		read    func(*State) float64
		want    float64
		within  time.Duration
	}{
		{"1 m/s forward", Command{Velocity: r3.Vec{X: 1}}, func(s *State) float64 { return s.Velocity.X }, 1, 1400 * time.Millisecond},
		{"15 m/s forward", Command{Velocity: r3.Vec{X: 15}}, func(s *State) float64 { return s.Velocity.X }, 15, 8 * time.Second},
		{"10 m/s sideways", Command{Velocity: r3.Vec{Y: 10}}, func(s *State) float64 { return s.Velocity.Y }, 10, 5600 * time.Millisecond},
		{"climb", Command{Velocity: r3.Vec{Z: 3}}, func(s *State) float64 { return s.Velocity.Z }, 3, 1500 * time.Millisecond},
		{"descent", Command{Velocity: r3.Vec{Z: -2}}, func(s *State) float64 { return s.Velocity.Z }, -2, 1500 * time.Millisecond},
		{"yaw", Command{YawRateRadps: 1}, func(s *State) float64 { return s.Rates.Z }, 1, 600 * time.Millisecond},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := Hovering(start, 0)
			for at := tick; at < 12*time.Second; at += tick {
				h.Step(tick, &c.command, r3.Vec{})
				if part := c.read(&h.State) / c.want; part > 1.015 || at >= c.within && part < 0.98 {
					t.Fatalf("at %v the response is %.3f of the step", at, part)
				}
			}
		})
	}
}

func TestAbruptCommandsInGustsStayWithinTheLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	towards := func(size float64) r3.Vec {
		sin, cos := math.Sincos(2 * math.Pi * random.Float64())
		return r3.Vec{X: size * cos, Y: size * sin}
	}
	h := Hovering(start, 0)
	var wind r3.Vec
	var speed, airspeed, climb, descent, acceleration float64
	for range 2000 {
		command := Command{towards(15), 2*random.Float64() - 1}
		command.Velocity.Z = []float64{-2, 0, 3}[random.IntN(3)]
		gust := towards(10)
		for range random.IntN(1000) {
			wind = r3.Add(wind, r3.Scale(tick.Seconds()/10, r3.Sub(gust, wind)))
			before := h.Velocity
			h.Step(tick, &command, wind)
			v := h.Velocity
			speed, airspeed = max(speed, math.Hypot(v.X, v.Y)), max(airspeed, r3.Norm(r3.Sub(v, wind)))
			climb, descent = max(climb, v.Z), max(descent, -v.Z)
			acceleration = max(acceleration, math.Hypot(v.X-before.X, v.Y-before.Y)/tick.Seconds())
		}
	}
	near(t, "greatest speed", speed, 15, 0.3)
	near(t, "greatest airspeed", airspeed, 20, 0.8)
	near(t, "greatest climb", climb, 3, 0.03)
	near(t, "greatest descent", descent, 2, 0.02)
	near(t, "greatest acceleration", acceleration, 2, 0.04)
}

func TestAltitudeHoldsThroughATurnInWind(t *testing.T) {
	h := Hovering(start, 0)
	for _, x := range []float64{15, -15} {
		for range 1000 {
			h.Step(tick, &Command{r3.Vec{X: x}, 0.5}, r3.Vec{Y: 10})
			if math.Abs(h.Position.Z-start.Z) > 0.02 {
				t.Fatalf("altitude went to %.3f m", h.Position.Z)
			}
		}
	}
}

func TestItHoversWhenCommandsStopOrAreNotNumbers(t *testing.T) {
	for _, next := range []*Command{nil, {Velocity: r3.Vec{X: math.NaN()}}, {YawRateRadps: math.Inf(1)}} {
		h, wind := Hovering(start, 0), r3.Vec{Y: 5}
		h.Step(10*time.Second, &Command{r3.Vec{X: 10, Z: 1}, 0.2}, wind)
		h.Step(CommandTimeout/2, next, wind)
		near(t, "speed before the time-out", h.Velocity.X, 10, 0.2)
		h.Step(10*time.Second, next, wind)
		near(t, "speed", r3.Norm(h.Velocity), 0, 0.01)
		near(t, "rate of turn", r3.Norm(h.Rates), 0, 0.01)
	}
}

func BenchmarkOneSecond(b *testing.B) {
	h := Hovering(start, 0)
	for b.Loop() {
		h.Step(time.Second, &Command{r3.Vec{X: 10}, 0.1}, r3.Vec{Y: 3})
	}
}
