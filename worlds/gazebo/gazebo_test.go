package gazebo

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/internal/shared"
	"harrier/worlds"
	"harrier/worlds/camera"
	"harrier/worlds/gazebo/scene"
	"harrier/worlds/helicopter"
	"harrier/worlds/judge"
	"harrier/worlds/scenario"
)

// The tests use what `make plugin` leaves in the checkout.
func TestMain(m *testing.M) {
	root, _ := filepath.Abs("../..")
	os.Setenv("PATH", os.Getenv("PATH")+":"+filepath.Join(root, ".tools", "gazebo", "bin"))
	os.Setenv(pluginPath, filepath.Join(root, "bin"))
	m.Run()
}

// Need ends a test when Gazebo or the plugin is absent.
func Need(t *testing.T) {
	t.Helper()
	if _, err := locate(); err != nil {
		shared.Missing(t, "Gazebo ("+err.Error()+")")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSite(t *testing.T, world string) *worlds.Site {
	t.Helper()
	f := must(field.Rectangle(400, 300))
	site := &worlds.Site{
		Field:  f,
		Limits: flight.Limits{MaxSpeedMps: 15, ClimbMps: 3, DescentMps: 2},
		Camera: camera.Model{
			Geometry: flight.Camera{WidthPx: 4000, HeightPx: 3000, FovDeg: 73, PeriodS: 1, DetailM: 0.08},
			Camera:   scenario.StandardCamera,
		},
		Markers: judge.Scatter(f, 2000, 0.08, rand.New(rand.NewPCG(1, 1))),
	}
	if err := Adapt(site, world); err != nil {
		t.Fatal(err)
	}
	return site
}

// open takes off, and checks the landing when the test ends.
func open(t *testing.T, world string) *World {
	t.Helper()
	Need(t)
	w, err := Open(context.Background(), newSite(t, world), Options{World: world, Seed: 1}, 60)
	if err != nil {
		t.Fatal(err)
	}
	near(t, "height after take-off", w.heightM(), 60, 0.2)
	t.Cleanup(func() {
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		near(t, "distance from the pad", r3.Norm(r3.Sub(w.state.Position, w.scene.Home)), scene.StandingM, 0.1)
		near(t, "speed on the pad", r3.Norm(w.state.Velocity), 0, 0.01)
		near(t, "thrust on the pad", w.controls.ThrustN, 0, 0)
	})
	return w
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.4g, want %.4g ± %g", what, got, want, tolerance)
	}
}

func fly(t *testing.T, w *World, dt time.Duration, command helicopter.Command, wind r3.Vec) {
	t.Helper()
	if _, _, err := w.Step(dt, &command, wind); err != nil {
		t.Fatal(err)
	}
}

func TestFlightUnderGazebosPhysics(t *testing.T) {
	w := open(t, "farmland")
	hover := func() { fly(t, w, 20*time.Second, helicopter.Command{}, r3.Vec{}) }

	t.Run("hover thrust carries 8.2 kg", func(t *testing.T) {
		hover()
		before := w.state.Position
		hover()
		near(t, "thrust", w.controls.ThrustN, 80.4, 0.5)
		near(t, "drift", r3.Norm(r3.Sub(w.state.Position, before)), 0, 0.01)
	})
	t.Run("top speed is 20 m/s through the air", func(t *testing.T) {
		for _, c := range []struct{ windMps, wantMps float64 }{{0, 20}, {-10, 10}} {
			fly(t, w, 15*time.Second, helicopter.Command{Velocity: r3.Vec{X: 40}}, r3.Vec{X: c.windMps})
			near(t, "ground speed", w.state.Velocity.X, c.wantMps, 0.05)
		}
	})
	t.Run("steps settle without overshoot, as in the embedded simulator", func(t *testing.T) {
		const tick = 100 * time.Millisecond
		for step, within := range map[r3.Vec]time.Duration{{X: 1}: 1400 * time.Millisecond, {Y: 15}: 8 * time.Second, {Z: 3}: 1500 * time.Millisecond} {
			hover()
			twin, command := helicopter.Helicopter{State: w.state}, helicopter.Command{Velocity: step}
			for at := tick; at < 12*time.Second; at += tick {
				fly(t, w, tick, command, r3.Vec{})
				twin.Step(tick, &command, r3.Vec{})
				if part := r3.Dot(w.state.Velocity, step) / r3.Norm2(step); part > 1.015 || at >= within && part < 0.98 {
					t.Fatalf("at %v the response to %v is %.3f of it", at, step, part)
				}
			}
			near(t, "distance from the embedded helicopter", r3.Norm(r3.Sub(w.state.Position, twin.Position)), 0, 0.05)
		}
	})
	t.Run("time is kept when it is asked for in odd lengths", func(t *testing.T) {
		command := helicopter.Command{Velocity: r3.Vec{X: -10}}
		fly(t, w, 12*time.Second, command, r3.Vec{})
		before := w.state.Position.X
		for range 100 {
			fly(t, w, 30*time.Millisecond, command, r3.Vec{})
		}
		near(t, "distance in 3 s", before-w.state.Position.X, 30, 0.25)
	})
	t.Run("a gale blows it along, and it still lands", func(t *testing.T) {
		fly(t, w, 20*time.Second, helicopter.Command{}, r3.Vec{X: -25})
		near(t, "ground speed", w.state.Velocity.X, -5, 0.05)
	})
}

// photograph returns the share of the markers well inside a picture that are identified.
func photograph(t *testing.T, w *World, weather scenario.Weather) (share float64) {
	t.Helper()
	s := &w.state
	state := flight.State{Position: flight.Vec(s.Position), Velocity: flight.Vec(s.Velocity), Yaw: s.Yaw(), HeightM: w.heightM()}
	shot := w.site.Camera.Shoot(state, weather, w.rng)
	picture := must(w.Shoot(&shot, true))
	var held float64
	for i, m := range w.site.Markers {
		if m.Window(&shot).In(shot.Frame().Inset(30)) {
			held++
			if picture.Reads(i) {
				share++
			}
		}
	}
	if held < 10 {
		t.Fatalf("only %v markers are in the picture", held)
	}
	return share / held
}

func TestEachWorldShowsItsMarkersUntilTheWeatherHidesThem(t *testing.T) {
	for _, world := range Worlds() {
		t.Run(world, func(t *testing.T) {
			w := open(t, world)
			// Leaning and turning, which the gimbal has to take out.
			fly(t, w, 20*time.Second, helicopter.Command{Velocity: r3.Vec{X: 12, Y: 8, Z: 2}, YawRateRadps: 0.1}, r3.Vec{X: -4})
			if rise := w.state.Position.Z - w.heightM(); rise > 4 != w.site.Ranged {
				t.Errorf("the ground has risen %.1f m, and Ranged is %v", rise, w.site.Ranged)
			}
			for _, c := range []struct {
				name    string
				weather scenario.Weather
				want    float64
			}{
				{"clear", scenario.Weather{VisibilityM: 20000, LightLux: 60000}, 1},
				{"fog", scenario.Weather{VisibilityM: 50, LightLux: 8000}, 0},
				{"night", scenario.Weather{VisibilityM: 20000, LightLux: 30}, 0},
			} {
				near(t, "share identified in "+c.name, photograph(t, w, c.weather), c.want, 0)
			}
			checkReflectance(t, w)
		})
	}
}

// checkReflectance looks at a marker from nearby.
func checkReflectance(t *testing.T, w *World) {
	m := w.site.Markers[0]
	if err := w.flyTo(r3.Vec{X: m.X, Y: m.Y, Z: w.state.Position.Z - w.heightM() + 30}); err != nil {
		t.Fatal(err)
	}
	shot := w.site.Camera.Shoot(flight.State{Position: flight.Vec(w.state.Position), Yaw: w.state.Yaw(), HeightM: w.heightM()},
		scenario.Weather{VisibilityM: 20000, LightLux: 60000}, w.rng)
	must(w.Shoot(&shot, true))
	for cell := range judge.Cells * judge.Cells {
		column, row := cell%judge.Cells, cell/judge.Cells
		u, v := shot.Project(m.X+(float64(column)-1.5)*m.CellM, m.Y+(float64(row)-1.5)*m.CellM)
		want := judge.DarkReflectance
		if m.Light(column, row) {
			want = judge.LightReflectance
		}
		near(t, "reflectance", float64(w.reflectance[int(v)*widthPx+int(u)]), want, 0.02*want)
	}
}

func TestTheSameSeedGivesTheSameFlightAndPixels(t *testing.T) {
	var states [2]helicopter.State
	var frames [2][]byte
	for i := range states {
		w := open(t, "hillside")
		fly(t, w, 15*time.Second, helicopter.Command{Velocity: r3.Vec{X: 10, Y: 10, Z: 2}}, r3.Vec{Y: 3})
		photograph(t, w, scenario.Weather{VisibilityM: 300, LightLux: 2000, WindMps: 3})
		states[i], frames[i] = w.state, w.frame.Pix
	}
	if states[0] != states[1] || !slices.Equal(frames[0], frames[1]) {
		t.Errorf("the flights differ, and end at\n%v\n%v", states[0], states[1])
	}
}

func TestByItselfGazeboFliesFromItsTopics(t *testing.T) {
	Need(t)
	found, dir := must(locate()), t.TempDir()
	file := must(must(Lay(newSite(t, ""), Options{})).Write(dir, scene.Free))
	ctx, stop := context.WithTimeout(context.Background(), patience)
	defer stop()
	gz := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, found.gz, args...)
		cmd.Env = append(found.env, "GZ_IP=127.0.0.1", "GZ_PARTITION="+strconv.Itoa(os.Getpid()))
		return cmd
	}
	server := gz("sim", "-s", "-r", "--headless-rendering", file)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { stop(); _ = server.Wait() }()
	var odometry struct {
		Pose struct{ Position struct{ Z float64 } }
	}
	for odometry.Pose.Position.Z < 2 {
		must(gz("topic", "-t", "/helicopter/cmd_vel", "-m", "gz.msgs.Twist", "-p", "linear: {z: 3}").Output())
		heard := must(gz("topic", "-t", "/helicopter/odometry", "-e", "-n", "1", "--json-output").Output())
		if err := json.NewDecoder(bytes.NewReader(heard)).Decode(&odometry); err != nil {
			t.Fatal(err)
		}
	}
	if frame := must(gz("topic", "-t", "/helicopter/camera/image", "-e", "-n", "1").Output()); !bytes.Contains(frame, []byte("width: 640")) {
		t.Errorf("the camera gives %.200q", frame)
	}
}

func TestAFlightCutShortSaysWhyAndLeavesNothingBehind(t *testing.T) {
	Need(t)
	t.Setenv("TMPDIR", t.TempDir())
	for _, want := range []string{"no answer from Gazebo", "context canceled"} {
		ctx, interrupt := context.WithCancel(context.Background())
		w := must(Open(ctx, newSite(t, ""), Options{}, 5))
		if want == "context canceled" {
			interrupt()
		} else if err := w.server.commands[0].Process.Kill(); err != nil {
			t.Error(err)
		}
		if _, _, err := w.Step(time.Hour, nil, r3.Vec{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the step's error is %v, want %s", err, want)
		}
		if err := w.Close(); err != nil {
			t.Error(err)
		}
		interrupt()
	}
	if left := must(os.ReadDir(os.TempDir())); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestWhatIsWrongOrMissingIsNamed(t *testing.T) {
	if err := Adapt(&worlds.Site{}, "moon"); err == nil || !strings.Contains(err.Error(), `"moon": use one of farmland, wetland, hillside`) {
		t.Errorf("an unknown world gives %v", err)
	}
	if err := Adapt(&worlds.Site{Field: must(field.Rectangle(100, 5001))}, ""); err == nil || !strings.Contains(err.Error(), "5000 m") {
		t.Errorf("too long a field gives %v", err)
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv(pluginPath, dir)
	if _, err := locate(); err == nil || !strings.Contains(err.Error(), "no gz on PATH") {
		t.Errorf("no Gazebo gives %v", err)
	}
	if err := os.WriteFile(filepath.Join(dir, "gz"), nil, 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := locate(); err == nil || !strings.Contains(err.Error(), pluginFile) {
		t.Errorf("no plugin gives %v", err)
	}
}

func TestScalingKeepsPixelsToAMarkerAndSmearInPixels(t *testing.T) {
	small := newSite(t, "")
	full := camera.Model{Geometry: flight.Camera{WidthPx: 4000, HeightPx: 3000, FovDeg: 73, DetailM: 0.08}}
	state, dusk := flight.State{HeightM: 70, Velocity: flight.Vec{X: 12}}, scenario.Weather{VisibilityM: 5000, LightLux: 300, WindMps: 3}
	want, got := full.Shoot(state, dusk, rand.New(rand.NewPCG(1, 1))), small.Camera.Shoot(state, dusk, rand.New(rand.NewPCG(1, 1)))
	near(t, "smear", got.SmearY, want.SmearY, 1e-9)
	near(t, "gain", got.Gain, want.Gain, 0)
	near(t, "pixels to a cell", small.Markers[0].CellM/got.Geometry.ResolutionM(70), 0.08/want.Geometry.ResolutionM(70), 1e-9)
}

func TestAShortenedScenarioHasTheSameWeatherAtTheSameStage(t *testing.T) {
	for _, name := range slices.Concat(scenario.Benchmark(), scenario.Further()) {
		long := must(scenario.Load(name))
		short := Shorten(long)
		near(t, "share of the area", short.WidthM*short.LengthM/(long.WidthM*long.LengthM), areaShare, 1e-9)
		for stage := 0.013; stage < 1; stage += 0.02 {
			want := long.At(2000*stage, stage*long.WidthM, 0.7*long.LengthM)
			got := short.At(2000*stage*areaShare, stage*short.WidthM, 0.7*short.LengthM)
			near(t, name+": visibility", got.VisibilityM, want.VisibilityM, 1e-6)
			near(t, name+": light", got.LightLux, want.LightLux, 1e-6)
		}
	}
}
