package survey

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"harrier/algo/flight"
	"harrier/internal/shared"
	"harrier/msgs"
	"harrier/ros/lockstep"
	"harrier/survey/logbook"
	"harrier/worlds/rig"
	"harrier/worlds/scenario"
)

type params = map[string]any

// plot takes about a minute to fly.
var plot = params{"field.width_m": 250, "field.length_m": 200}

func prepared(t *testing.T, name string, o Options) *Survey {
	t.Helper()
	var err error
	if o.Scenario, err = scenario.Load(name); err != nil {
		t.Fatal(err)
	}
	s, err := Prepare(o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func flown(t *testing.T, s *Survey, policy string, watch Watch) *logbook.Flight {
	t.Helper()
	f, err := s.Fly(t.Context(), policy, watch)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func tapping(see func(*lockstep.Message)) Watch {
	return Watch{Begin: func(g *lockstep.Graph, _ *rig.Rig) error {
		g.Tap(see)
		return nil
	}}
}

func TestHarrierPassesInChangingWeatherAndBeatsTheBestFixedSetting(t *testing.T) {
	for name, folder := range map[string]string{"procedural ground": "", "photographs": "data/aerial"} {
		if testing.Short() && folder != "" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			if folder != "" {
				folder = shared.Path(t, folder)
			}
			s := prepared(t, "paddock", Options{Seed: 101, Ground: folder})
			own := flown(t, s, Adaptive, Watch{}).Result
			if !own.Passed || own.Identified < 0.95 || own.LimitViolations > 0 || own.AreaM2 != 600*450 || own.Interrupted {
				t.Errorf("%+v", own)
			}
			if testing.Short() {
				return // The search for the fixed setting is the slow part.
			}
			fixed := flown(t, s, Fixed, Watch{}).Result
			if !fixed.Passed || own.FlightTimeS >= fixed.FlightTimeS {
				t.Errorf("%+v, beside the fixed %+v", own, fixed)
			}
		})
	}
}

func TestEveryPolicyPassesInClearAir(t *testing.T) {
	s := prepared(t, "clear", Options{Seed: 102, Params: plot})
	for _, policy := range Policies {
		if testing.Short() && slices.Contains([]string{Fixed, FixedRefly, Oracle}, policy) {
			continue
		}
		if r := flown(t, s, strings.ToUpper(policy), Watch{}).Result; !r.Passed {
			t.Errorf("%s: %+v", policy, r)
		}
	}
}

func TestASeedGivesTheSameMessagesAndResultOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var smaller params
	if testing.Short() {
		smaller = plot
	}
	fly := func(seed uint64, cores int) (uint64, *logbook.Result) {
		runtime.GOMAXPROCS(cores)
		digest := fnv.New64()
		f := flown(t, prepared(t, "paddock", Options{Seed: seed, Params: smaller}), Adaptive, tapping(func(m *lockstep.Message) {
			fmt.Fprint(digest, m.Time, m.Topic)
			digest.Write(m.Data)
		}))
		return digest.Sum64(), f.Result
	}
	one, first := fly(103, 1)
	if four, second := fly(103, 4); one != four || !reflect.DeepEqual(first, second) {
		t.Errorf("one core gave %x and %+v, four gave %x and %+v", one, first, four, second)
	}
	if other, _ := fly(104, 4); other == one {
		t.Error("another seed gave the same flight")
	}
}

func TestTheAircraftStartsOverACornerAt60MetresAndFliesAsTheBenchmarksDoes(t *testing.T) {
	var states []flight.State
	f := flown(t, prepared(t, "gusts", Options{Seed: 105, Params: params{"field.width_m": 600, "field.length_m": 450}}), Adaptive, Watch{Step: func(_ *lockstep.Graph, r *rig.Rig) error {
		states = append(states, r.State())
		return nil
	}})
	if s := states[0]; math.Hypot(s.Position.X, s.Position.Y) > 0.1 || math.Abs(s.HeightM-60) > 0.1 {
		t.Errorf("it starts at %+v", s)
	}
	const second = int(time.Second / rig.Tick)
	hardest := 0.0
	for i, s := range states[second:] {
		hardest = max(hardest, math.Hypot(s.Velocity.X-states[i].Velocity.X, s.Velocity.Y-states[i].Velocity.Y))
	}
	if hardest > 2.1 || math.Abs(float64(len(f.Samples))-f.Result.FlightTimeS) > 1 || math.Abs(float64(len(states)/second)-f.Result.FlightTimeS) > 1 {
		t.Errorf("%.2f m/s² at most, and %d pictures in %d ticks: %+v", hardest, len(f.Samples), len(states), f.Result)
	}
}

func TestTheWorldTellsTheNodesOnlyWhatAnAircraftMeasures(t *testing.T) {
	topics := map[string]bool{}
	flown(t, prepared(t, "clear", Options{Params: plot}), Adaptive, tapping(func(m *lockstep.Message) {
		if m.From == "/world" && !slices.Contains([]string{"/diagnostics", "/rosout", "/parameter_events"}, m.Topic) {
			topics[m.Topic] = true
		}
	}))
	if got := slices.Sorted(maps.Keys(topics)); !slices.Equal(got, []string{"/camera/exposure", "/camera/image_raw", "/camera/preview", "/odom"}) {
		t.Error(got)
	}
}

func TestNothingThatFliesImportsTheSimulator(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "harrier/nodes/...", "harrier/algo/...").Output()
	packages := strings.Fields(string(out))
	if err != nil || !slices.Contains(packages, "harrier/algo/sight") {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, name := range packages {
		if strings.HasPrefix(name, "harrier/worlds") || strings.HasPrefix(name, "harrier/survey") {
			t.Error(name)
		}
	}
}

func TestFlyingTooHighForTheHazeFails(t *testing.T) {
	p := params{"method": "fixed", "fixed.altitude_m": 100, "keep": "all"}
	maps.Copy(p, plot)
	if r := flown(t, prepared(t, "mist", Options{Params: p}), Adaptive, Watch{}).Result; r.Passed || r.Identified > 0.8 || r.Photographed < 0.995 {
		t.Errorf("%+v", r)
	}
}

func TestDiscardedPhotographsCountForNothing(t *testing.T) {
	discard := func(m *lockstep.Message) (time.Duration, bool) {
		if m.Topic == "/photo" {
			var photo msgs.Photo
			if err := photo.DecodeCDR(m.Data); err != nil {
				t.Fatal(err)
			}
			photo.Kept = false
			m.Data = photo.AppendCDR(nil)
		}
		return 0, false
	}
	f := flown(t, prepared(t, "clear", Options{Params: plot}), Adaptive, Watch{Begin: func(g *lockstep.Graph, _ *rig.Rig) error {
		g.Fault = discard
		return nil
	}})
	if r := f.Result; r.Passed || r.Identified > 0 || r.Photographed > 0 {
		t.Errorf("%+v", r)
	}
}

func TestAScenarioMayDelayThePicturesAndWithholdTheirExposure(t *testing.T) {
	s := prepared(t, "clear", Options{Params: plot})
	s.site.Camera.DelayS, s.site.Camera.ReportsExposure = 0.5, false
	f := flown(t, s, Adaptive, tapping(func(m *lockstep.Message) {
		var picture msgs.Image
		if m.Topic == "/camera/exposure" || m.Topic == "/camera/image_raw" && (picture.DecodeCDR(m.Data) != nil || m.Time.Sub(picture.Header.Stamp.Time()) != time.Second/2) {
			t.Fatalf("%s at %v, stamped %v", m.Topic, m.Time, picture.Header.Stamp.Time())
		}
	}))
	if !f.Result.Passed {
		t.Errorf("%+v", f.Result)
	}
}

func TestTheLogbookHasEachPicturesVerdictValueAndGoalAndAFewOfThePictures(t *testing.T) {
	f := flown(t, prepared(t, "paddock", Options{Seed: 106}), Adaptive, Watch{})
	kept := 0
	for i, s := range f.Samples {
		if s.TimeS != float64(i) || s.Goal.SpeedMps < 2 || len(s.Context) == 0 || s.Usable && s.Quality < 0.5 {
			t.Fatalf("sample %d is %+v", i, s)
		}
		if s.Kept && len(s.Fired) > 0 {
			kept++
		}
	}
	if kept < len(f.Samples)/2 || len(f.Rules) == 0 || !slices.ContainsFunc(f.Changes, func(c logbook.Change) bool { return c.TimeS > 70 && c.TimeS < 110 }) {
		t.Errorf("%d of %d kept with rules fired, %d rule bases, and for a shower at 70 s the changes %v", kept, len(f.Samples), len(f.Rules), f.Changes)
	}
	n := len(f.Pictures)
	if n < 12 || n > 24 || f.Pictures[n-1].Sample < len(f.Samples)*9/10 {
		t.Fatalf("%d pictures", n)
	}
	for i, p := range f.Pictures {
		if p.Sample != i*f.Pictures[1].Sample || p.Frame == nil || p.Preview == nil {
			t.Errorf("picture %d is of sample %d, or lacks a part", i, p.Sample)
		}
	}
}

func TestAnInterruptedFlightIsJudgedAsItStands(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	f, err := prepared(t, "paddock", Options{}).Fly(ctx, Adaptive, Watch{Step: func(_ *lockstep.Graph, r *rig.Rig) error {
		if r.Flown() >= 20*time.Second {
			interrupt()
		}
		return nil
	}})
	if !errors.Is(err, context.Canceled) || f == nil {
		t.Fatalf("%v, %v", f, err)
	}
	if r := f.Result; !r.Interrupted || r.Passed || r.FlightTimeS > 21 || r.Identified == 0 || r.Identified > 0.5 {
		t.Errorf("%+v", r)
	}
}

func TestAParameterFileHoldsInTheSimulatorForAllNodesOrForOne(t *testing.T) {
	file := filepath.Join(t.TempDir(), "own.yaml")
	const text = "/**:\n  ros__parameters:\n    guard: {floor_m: 58}\nplanner:\n  ros__parameters:\n    limits: {max_speed_mps: 9}\n"
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	p := params{"method": "fixed", "fixed.speed_mps": 15, "fixed.altitude_m": 30}
	maps.Copy(p, plot)
	f := flown(t, prepared(t, "clear", Options{ParamFiles: []string{file}, Params: p}), Adaptive, Watch{})
	if goal := f.Samples[len(f.Samples)-1].Goal; goal != (flight.Setting{SpeedMps: 9, AltitudeM: 58}) {
		t.Errorf("%+v", goal)
	}
}
