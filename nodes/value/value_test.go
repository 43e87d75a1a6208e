package value

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"harrier/algo/td"
	"harrier/formats/modelfile"
	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
)

func TestDefaultsAreTheDeclaredOnes(t *testing.T) {
	if declared := ros.Defaults[Params]().Settings; declared != td.Defaults() {
		t.Errorf("declared %+v, but td.Defaults gives %+v", declared, td.Defaults())
	}
}

func TestASteadyRewardIsWorthItsGeometricSumFromTheFirstPicture(t *testing.T) {
	r := newRig(t, nil)
	for range 60 {
		r.fly(1, r.picture(1))
		r.near("reward", r.last.Reward, 0.5, 1e-6) // top speed at half the top height
		r.near("value", r.last.Value, 0.5/0.3, 0.15)
	}
	r.near("value", r.last.Value, 0.5/0.3, 0.01)
	if r.values != 60 || r.last.Header.Stamp != r.header().Stamp {
		t.Errorf("%d values for 60 pictures, the last stamped %v", r.values, r.last.Header.Stamp)
	}
}

func TestAContextSeenBeforeIsNamedWithinThreePictures(t *testing.T) {
	r := newRig(t, nil)
	r.showers(2)
	poor := slices.Clone(r.last.Context)
	r.fly(3, r.picture(1))
	if len(poor) != 2 || math.Abs(float64(poor[0]-r.last.Context[0])) < 0.9 {
		t.Errorf("contexts %v in a shower and %v after it", poor, r.last.Context)
	}
	r.near("value", r.last.Value, 0.5/0.3, 0.1)
}

func TestParametersChangeInFlight(t *testing.T) {
	r := newRig(t, nil)
	r.showers(1)
	r.must(r.set(map[string]any{"experts": 1, "gamma": 0.5}))
	r.fly(3, r.picture(0.1))
	if len(r.last.Context) != 1 || r.last.Gamma != 0.5 {
		t.Errorf("got %+v, want one expert and a gamma of 0.5", r.last)
	}
	if r.set(map[string]any{"gamma": 1.0}) == nil {
		t.Error("a gamma of 1 was accepted")
	}
}

func TestOffALineThereIsAValueButNoLearning(t *testing.T) {
	for name, before := range map[string]func(r *rig){
		"take-off": func(r *rig) { r.heightM = max(r.heightM-2, 5) },
		"turn":     func(r *rig) { r.turnRadps = 0.3 },
		"transit": func(r *rig) {
			r.status.Publish(&msgs.SurveyStatus{Header: r.header(), Phase: msgs.SurveyStatusTransit})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, nil)
			r.fly(40, func() { before(r) })
			r.fly(20, func() { before(r); r.picture(1)() })
			if r.values != 20 || r.learned() != 0 {
				t.Errorf("%d values and %d steps learned, want 20 and 0", r.values, r.learned())
			}
		})
	}
}

func TestInATurnTheValueStillFallsWithTheReward(t *testing.T) {
	r := newRig(t, nil)
	r.fly(50, r.picture(1))
	r.turnRadps = 0.3
	r.fly(10, r.picture(0.1))
	r.near("value", r.last.Value, 0, 0.1)
}

func TestBadDataIsNotLearnedFrom(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(m *msgs.CameraQuality)
		says  string
	}{
		"NaN":          {func(m *msgs.CameraQuality) { m.Quality = float32(math.NaN()) }, "not a number from 0 to 1"},
		"a percentage": {func(m *msgs.CameraQuality) { m.Quality = 95 }, "not a number from 0 to 1"},
		"a minute old": {func(m *msgs.CameraQuality) { m.Header.Stamp.Sec -= 60 }, "odometry"},
		"stuck":        {func(m *msgs.CameraQuality) { m.Header.Stamp.Sec = 1e9 + 4 }, "one stamp"},
		"covered lens": {func(m *msgs.CameraQuality) { m.Quality, m.Usable, m.Blank = 0, false, true }, "blank"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, nil)
			r.fly(1, r.picture(1))
			r.fly(5, func() {
				m := msgs.CameraQuality{Header: r.header(), Quality: 1, Usable: true, Noise: 0.02, Contrast: 0.2}
				c.spoil(&m)
				r.quality.Publish(&m)
			})
			if r.learned() != 1 || !strings.Contains(r.diagnosis, c.says) {
				t.Errorf("%d steps learned, want 1; the diagnosis is %q", r.learned(), r.diagnosis)
			}
		})
	}
}

func TestADetectorsQualityCountsOnce(t *testing.T) {
	for _, repeated := range []bool{false, true} {
		r := newRig(t, nil)
		r.fly(10, func() {
			r.detector.Publish(&msgs.Float32{Data: 0.98})
			if repeated {
				r.picture(0.98)()
			}
		})
		r.near("reward", r.last.Reward, 0.49, 1e-6)
		if r.values != 10 || r.learned() != 10 {
			t.Errorf("repeated on camera_quality %v: %d values and %d steps for 10 pictures", repeated, r.values, r.learned())
		}
	}
}

func TestTheShannonRewardFollowsTheProbabilities(t *testing.T) {
	r := newRig(t, map[string]any{"reward": "shannon"})
	if !strings.Contains(r.diagnosis, "detector/probabilities") {
		t.Errorf("with no input the diagnosis is %q", r.diagnosis)
	}
	r.fly(10, func() {
		r.picture(1)()
		r.probabilities.Publish(&msgs.Float32MultiArray{Data: []float32{0.5, 0.5, 0, 0}})
	})
	r.near("reward", r.last.Reward, 0.5, 1e-6) // one bit of two
	if r.values != 10 {
		t.Errorf("%d values for 10 pictures", r.values)
	}
}

func TestAnUnknownPluginIsNamedWithTheChoices(t *testing.T) {
	for parameter, choice := range map[string]string{"reward": "shannon", "expert": "linear"} {
		err := lockstep.New(time.Unix(1, 0)).Start("value", ros.Options{Params: map[string]any{parameter: "nope"}}, New)
		if err == nil || !strings.Contains(err.Error(), "nope") || !strings.Contains(err.Error(), choice) {
			t.Errorf("%s: %v", parameter, err)
		}
	}
}

func TestValuesKeepComingWhileALessonNeverEnds(t *testing.T) {
	r := newRig(t, nil)
	r.graph.WorkTime = time.Hour
	r.fly(600, r.picture(1))
	r.near("value", r.last.Value, 0.5/0.3, 0.01)
	if r.values != 600 {
		t.Errorf("%d values for 600 pictures", r.values)
	}
}

func TestWhatWasLearnedSurvivesAKillAndAStop(t *testing.T) {
	path := filepath.Join(t.TempDir(), "value.json")
	r := newRig(t, map[string]any{"model": path})
	r.showers(1)
	r.must(r.graph.Restart("value"))
	r.fly(3, func() {})
	kept := r.learned()
	r.fly(3, r.picture(1))
	if kept < 175 || len(r.last.Context) != 2 {
		t.Errorf("after a kill: %d of 200 steps, contexts %v", kept, r.last.Context)
	}
	r.must(r.graph.Stop("value"))
	f, err := modelfile.Load(path)
	r.must(err)
	if len(f.Model.Steps) != kept+3 {
		t.Errorf("after a stop: %d of %d steps", len(f.Model.Steps), kept+3)
	}
}

func TestAFileThatCannotBeContinuedIsLeftAlone(t *testing.T) {
	other, damaged := filepath.Join(t.TempDir(), "shannon.json"), filepath.Join(t.TempDir(), "damaged.json")
	first := newRig(t, map[string]any{"model": other, "reward": "shannon"})
	first.must(first.graph.Stop("value"))
	first.must(os.WriteFile(damaged, []byte(`{"format":"value mo`), 0o600))
	for _, path := range []string{other, damaged} {
		before, _ := os.ReadFile(path)
		r := newRig(t, map[string]any{"model": path})
		r.fly(50, r.picture(1))
		r.must(r.graph.Stop("value"))
		if after, _ := os.ReadFile(path); string(after) != string(before) || r.values != 50 || !strings.Contains(r.diagnosis, "not being saved") {
			t.Errorf("%s: %d values, diagnosis %q, changed %v", path, r.values, r.diagnosis, string(after) != string(before))
		}
	}
}

func TestMemoryIsFlatOverADay(t *testing.T) {
	hours := 24
	if testing.Short() {
		hours = 3
	}
	heap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	r := newRig(t, nil)
	r.showers(18)
	afterAnHour := heap()
	r.showers((hours - 1) * 18)
	if grown := heap() - afterAnHour; grown > 200<<10 || len(r.last.Context) != 2 {
		t.Errorf("the heap grew by %d bytes; contexts %v", grown, r.last.Context)
	}
}

func TestScoringAPictureAllocatesNothing(t *testing.T) {
	r := newRig(t, nil)
	r.showers(1)
	r.graph.WorkTime = time.Hour
	r.fly(30, r.picture(1))
	m := msgs.CameraQuality{Quality: 1, Usable: true}
	if n := testing.AllocsPerRun(100, func() { r.node.onQuality(&m); r.graph.Advance(0) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
