package guide_test

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r3"

	"harrier/algo/coverage"
	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/formats/mission"
	"harrier/msgs"
	"harrier/ros"
)

const returning, done = msgs.SurveyStatusReturning, msgs.SurveyStatusDone

// photographed is the share of the field in the photographs that were kept.
func (r *rig) photographed() float64 {
	f, err := field.Rectangle(500, 400)
	r.must(err)
	m := coverage.New(f.Area, 0.3, 1)
	for _, p := range r.photos {
		if across, along := ros.Defaults[flight.Camera]().FootprintM(float64(p.HeightM)); p.Kept {
			m.Add(coverage.Footprint{Centre: orb.Point{p.Position.X, p.Position.Y}, Yaw: float64(p.Yaw), AcrossM: across, AlongM: along})
		}
	}
	return m.Covered()
}

func (r *rig) expectEnd(reason string) {
	r.t.Helper()
	if !strings.Contains(r.status.Reason, reason) {
		r.t.Errorf("ended because %q, want %q", r.status.Reason, reason)
	}
	if at := r.craft.Position; r.status.Phase == done && math.Hypot(at.X, at.Y) > 10 {
		r.t.Errorf("ended at %v, not at the start", at)
	}
}

// inFog is a patch of which no picture is usable.
func inFog(at r3.Vec) bool { return math.Hypot(at.X-250, at.Y-200) < 110 }

func TestCoversTheFieldInWindAndComesHome(t *testing.T) {
	for _, altitudeM := range []float32{20, 60, 120} {
		r := newRig(t, nil)
		r.wind, r.goal.AltitudeM = r3.Vec{X: 7, Y: 7}, altitudeM
		r.flyTo(done)
		r.expectEnd("covered")
		if share := r.photographed(); share < 0.995 || len(r.photos) != r.verdicts {
			t.Errorf("at %g m: %.4f photographed, and %d photos for %d pictures", altitudeM, share, len(r.photos), r.verdicts)
		}
	}
}

func TestTheGridShowsWhatIsLeft(t *testing.T) {
	r := newRig(t, nil)
	r.graph.Advance(100 * time.Second)
	left := float64(len(slices.DeleteFunc(slices.Clone(r.grid.Data), func(c int8) bool { return c != 100 }))) / float64(len(r.grid.Data))
	if math.Abs(left-float64(1-r.status.Covered)) > 0.04 || r.grid.Data[0] != 0 || r.grid.Data[len(r.grid.Data)-1] != 100 {
		t.Errorf("%.2f of the grid is left, with %.2f covered from the south", left, r.status.Covered)
	}
}

func TestKeepingAllFliesEachLineOnce(t *testing.T) {
	clear, foggy := newRig(t, nil), newRig(t, map[string]any{"keep": "all"})
	foggy.usable = func(at r3.Vec) bool { return !inFog(at) }
	if a, b := clear.flyTo(returning), foggy.flyTo(returning); a != b {
		t.Errorf("took %g s in fog and %g s without", b, a)
	}
}

func TestGoesBackTwiceAtMostThenKeepsTheBestThereIs(t *testing.T) {
	r, visits, inside := newRig(t, nil), 0, false
	r.usable = func(at r3.Vec) bool {
		near := math.Abs(at.X-250) < 10 && math.Abs(at.Y-200) < 31 && r.status.Phase == msgs.SurveyStatusLine
		if near && !inside {
			visits++
		}
		inside = near
		return !inFog(at)
	}
	r.flyTo(returning)
	r.expectEnd("no usable picture")
	if share := r.photographed(); visits < 2 || visits > 3 || share < 0.995 || r.status.Covered > 0.97 {
		t.Errorf("%d visits, %.4f photographed and %.4f usable", visits, share, r.status.Covered)
	}
}

func TestIsHomeBeforeTheFlightTimeLimit(t *testing.T) {
	r := newRig(t, map[string]any{"endurance.flight_time_s": 200.0})
	if homeS := r.flyTo(done); homeS > 200-30 || homeS < 130 {
		t.Errorf("home after %g s", homeS)
	}
	r.expectEnd("flight-time limit")
}

func TestIsHomeWithTheBatterysReserve(t *testing.T) {
	for name, falls := range map[string]float64{"heard throughout": math.Inf(1), "silent after a minute": 60} {
		r := newRig(t, nil)
		charge := func() float32 { return float32(0.9 - r.flownS()/300) }
		r.battery = func() float32 {
			switch {
			case r.flownS() > falls:
				return float32(math.NaN())
			case r.ticks == 201:
				return 0
			}
			return charge()
		}
		r.flyTo(done)
		r.expectEnd("battery")
		if left := charge(); left < 0.2 || left > 0.45 {
			t.Errorf("%s: home with %.2f", name, left)
		}
	}
}

func TestAStopEndsTheSurvey(t *testing.T) {
	r := newRig(t, nil)
	r.graph.Advance(time.Minute)
	r.goal.Stop = true
	r.flyTo(done)
	r.expectEnd("visibility")
}

func TestAStaleInputHoldsAltitudeAtNominalSpeed(t *testing.T) {
	for _, topic := range []string{"goal", "camera_quality", "odom"} {
		r := newRig(t, nil)
		r.goal.AltitudeM = 20
		r.graph.Advance(8 * time.Second)
		r.silent[topic] = true
		r.graph.Advance(3200 * time.Millisecond)
		for range 100 {
			if v := r.setpoint.Linear; v.Z != 0 {
				t.Fatalf("without %s, the setpoint is %v", topic, v)
			}
			r.graph.Advance(tick)
		}
		if r.speedMps() > 8.1 {
			t.Errorf("without %s, flying at %.1f m/s", topic, r.speedMps())
		}
		r.silent[topic] = false
		r.flyTo(returning)
		if share := r.photographed(); share < 0.995 {
			t.Errorf("%.4f photographed after %s came back", share, topic)
		}
	}
}

func TestTheControlStepAllocatesNothing(t *testing.T) {
	r := newRig(t, map[string]any{"field.width_m": 3000.0})
	r.photos = nil
	r.graph.Advance(time.Minute)
	if allocations := testing.AllocsPerRun(300, func() { r.graph.Advance(tick) }); allocations > 0 {
		t.Errorf("%g allocations in a step", allocations)
	}
}

func TestADeadCameraEndsTheSurvey(t *testing.T) {
	r := newRig(t, nil)
	r.graph.Advance(time.Minute)
	r.silent["camera_quality"] = true
	r.flyTo(done)
	r.expectEnd("no pictures")
}

func TestClimbsBeforeMovingOff(t *testing.T) {
	r := newRig(t, nil)
	for r.craft.Position.Z = 0; r.craft.Position.Z < 15; r.graph.Advance(tick) {
		if r.speedMps() > 0.5 || r.flownS() > 20 {
			t.Fatalf("at %v after %g s", r.craft.Position, r.flownS())
		}
	}
}

func TestPauseResumeAndReset(t *testing.T) {
	r := newRig(t, nil)
	r.graph.Advance(50 * time.Second)
	r.call("pause")
	if r.graph.Advance(5 * time.Minute); r.speedMps() > 0.1 || r.status.Phase != msgs.SurveyStatusPaused {
		t.Fatalf("paused at %.1f m/s with %+v", r.speedMps(), r.status)
	}
	r.call("resume")
	if r.flyTo(done); r.photographed() < 0.995 {
		t.Errorf("%.4f photographed after a pause", r.photographed())
	}
	if answer := r.call("resume"); answer.Success || !strings.Contains(answer.Message, "reset") {
		t.Errorf("resuming an ended survey: %+v", answer)
	}
	if r.call("reset"); r.status.Covered > 0.05 || r.status.Reason != "" {
		t.Errorf("after a reset: %+v", r.status)
	}
	r.flyTo(done)
	r.expectEnd("covered")
}

func TestCarriesOnAfterBeingKilled(t *testing.T) {
	wholeS := newRig(t, nil).flyTo(returning)
	r := newRig(t, map[string]any{"folder": t.TempDir()})
	r.graph.Advance(150 * time.Second)
	r.must(r.graph.Restart("guide"))
	if tookS := r.flyTo(returning); tookS > 1.25*wholeS || r.photographed() < 0.995 {
		t.Errorf("%.4f photographed in %g s, against %g s unbroken", r.photographed(), tookS, wholeS)
	}
	r.graph.Advance(3 * time.Second)
	r.must(r.graph.Restart("guide"))
	r.flyTo(done)
	r.expectEnd("covered")
}

func TestOldProgressIsAnEarlierFlights(t *testing.T) {
	r := newRig(t, map[string]any{"folder": t.TempDir()})
	r.graph.Advance(150 * time.Second)
	r.must(r.graph.Stop("guide"))
	r.setpoint = msgs.Twist{}
	r.graph.Advance(10 * time.Minute)
	r.must(r.graph.Restart("guide"))
	if r.graph.Advance(2 * time.Second); r.status.Covered > 0.05 {
		t.Errorf("began with %.2f covered", r.status.Covered)
	}
}

func TestListsPicturesAndExportsGapsThatCanBeFlownAgain(t *testing.T) {
	folder := t.TempDir()
	r := newRig(t, map[string]any{"folder": folder, "field.origin_latitude_deg": 47.0, "field.origin_longitude_deg": 8.0})
	usable := 0
	r.usable = func(at r3.Vec) bool {
		if !inFog(at) {
			usable++
		}
		return !inFog(at)
	}
	r.flyTo(done)
	r.must(r.graph.Stop("guide"))

	files, _ := filepath.Glob(filepath.Join(folder, "gaps-*.geojson"))
	if len(files) != 1 {
		t.Fatalf("files of gaps: %v", files)
	}
	gaps, err := mission.Open(files[0], &field.Origin{LatitudeDeg: 47, LongitudeDeg: 8})
	r.must(err)
	if leftM2 := float64(1-r.status.Covered) * r.status.AreaM2; math.Abs(gaps.Field.AreaM2()/leftM2-1) > 0.02 || !gaps.Field.Contains(orb.Point{250, 200}) {
		t.Errorf("the gaps have %.0f m², and %.0f m² are left", gaps.Field.AreaM2(), leftM2)
	}

	list, err := os.ReadFile(filepath.Join(folder, "pictures.csv"))
	r.must(err)
	rows, err := csv.NewReader(strings.NewReader(string(list))).ReadAll()
	r.must(err)
	first := []string{"20231114T221320Z", "'=camera", "2023-11-14T22:13:20.100Z", "47", "8", "0", "0", "60", "90", "0.4"}
	if len(rows) < usable || len(rows) > usable+1 || !slices.Equal(rows[1], first) {
		t.Errorf("%d rows for %d usable pictures, beginning %q", len(rows), usable, rows[:2])
	}
}

func TestMemoryIsFlatOverADay(t *testing.T) {
	day := 24 * time.Hour
	if testing.Short() {
		day = time.Hour
	}
	r := newRig(t, map[string]any{"field.width_m": 9000.0, "field.length_m": 9000.0, "endurance.flight_time_s": 1e5})
	r.photos = nil
	r.usable = func(r3.Vec) bool { return r.ticks%2000 > 200 }
	heap := func(after time.Duration) int {
		r.graph.Advance(after)
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	early, late := heap(day/12), heap(day-day/12)
	if late > early+4<<20 || r.status.Phase >= returning {
		t.Errorf("the heap went from %d to %d bytes, with %+v", early, late, r.status)
	}
}
