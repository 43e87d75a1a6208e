package cli

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"harrier/formats/mission"
	"harrier/internal/shared"
	"harrier/survey/logbook"
)

// A field of 315 m by 222 m, planned for 80 m with a 24-megapixel camera, and
// fenced 8 m outside.
const cameraPlan = `{"fileType":"Plan","version":1,"mission":{"items":[{"complexItemType":"survey",
"polygon":[[45,7],[45,7.004],[45.002,7.004],[45.002,7]],"TransectStyleComplexItem":{"CameraCalc":{
"DistanceToSurface":80,"SensorWidth":23.5,"FocalLength":16,"ImageWidth":6000,"ImageHeight":4000,"SideOverlap":60,"FrontalOverlap":70}}}]},
"geoFence":{"polygons":[{"inclusion":true,"polygon":[[44.9999,6.9999],[44.9999,7.0041],[45.0021,7.0041],[45.0021,6.9999]]}]}}`

// withPlan runs a command in which PLAN stands for that file.
func withPlan(t *testing.T, args string) ([]byte, error) {
	path := filepath.Join(t.TempDir(), "north field.plan")
	if err := os.WriteFile(path, []byte(cameraPlan), 0o644); err != nil {
		t.Fatal(err)
	}
	words := strings.Fields(args)
	for i := range words {
		words[i] = strings.NewReplacer("PLAN", path, "OUT", filepath.Dir(path)).Replace(words[i])
	}
	out, err := printed(words...)
	return []byte(out), err
}

func resultWithPlan[T any](t *testing.T, args string) (result T) {
	t.Helper()
	out, err := withPlan(t, args)
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAPlanIsFlownAsItWasEstimated(t *testing.T) {
	e := resultWithPlan[mission.Estimate](t, "plan PLAN --json")
	// A picture is 80 × 23.5 / 16 = 117.5 m across.
	if e.LineSpacingM != 47 || e.GroundResolutionCm != 1.96 || len(e.Lines) < 5 || math.Abs(e.AreaM2-315.4*222.3) > 50 {
		t.Errorf("estimate %+v", e)
	}
	flown := resultWithPlan[logbook.Result](t, "survey --field PLAN --scenario clear --no-compare --json --out OUT")
	if !flown.Passed || math.Abs(flown.FlightTimeS/e.FlightTimeS-1) > 0.15 {
		t.Errorf("flew %+v, against an estimate of %g s", flown, e.FlightTimeS)
	}
}

func TestPlansFlagsOverrideTheFile(t *testing.T) {
	e := resultWithPlan[mission.Estimate](t, "plan PLAN --json --camera Sony-RX1R-II --ground-resolution 1 --side-overlap 75")
	if e.GroundResolutionCm != 1 || e.LineSpacingM != 19.9 { // a quarter of 7,952 pixels of 1 cm
		t.Errorf("estimate %+v", e)
	}
	for flag, cause := range map[string]string{
		"--camera leica": "sony-rx1r-ii", "--altitude 400": "20 to 120 m", "--speed NaN": "2 to 15 m/s", "--side-overlap 99": "95%",
	} {
		if _, err := withPlan(t, "plan PLAN "+flag); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", flag, err)
		}
	}
}

func TestPlanTakesAnOverlapOfNothingAndNamesANegativeOneAsTyped(t *testing.T) {
	file := shared.Path(t, "data/missions/qgc/PolygonGood.kml")
	if text, err := printed("plan", file, "--side-overlap", "0"); err != nil || !strings.Contains(text, " 0% side") {
		t.Errorf("printed %q, %v", text, err)
	}
	if _, err := printed("plan", file, "--side-overlap", "-5"); err == nil || !strings.Contains(err.Error(), "-5%") {
		t.Errorf("got %v", err)
	}
}
