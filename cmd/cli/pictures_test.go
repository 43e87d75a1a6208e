package cli

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"harrier/internal/shared"
	"harrier/survey/replay"
)

func TestQualityPrintsARowForEachPictureAndNamesABadFile(t *testing.T) {
	sharp, blurred := shared.Path(t, "data/blur/176_sharp.jpg"), shared.Path(t, "data/blur/176_motion.jpg")
	out, err := printed("quality", sharp, "absent.png", blurred)
	if err == nil || !strings.Contains(err.Error(), "absent.png") {
		t.Errorf("the error is %v", err)
	}
	rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	if err != nil || len(rows) != 3 || !slices.Equal(rows[0], []string{"file", "quality", "blur_px", "transmission", "noise"}) ||
		rows[1][0] != sharp || rows[2][0] != blurred || rows[1][1] <= rows[2][1] {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestCalibrateNeedsTheHeightAndPrintsParameters(t *testing.T) {
	picture := shared.Path(t, "data/aerial/caliterra/IMG_9354.jpg")
	if _, err := printed("calibrate", picture); err == nil || !strings.Contains(err.Error(), "--altitude") {
		t.Errorf("the error is %v", err)
	}
	if out, err := printed("calibrate", "--altitude", "60", "--fov", "50", picture); err != nil || !strings.Contains(out, "fov_deg: 50.00") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestARecordedSurveyIsReplayedWithItsReport(t *testing.T) {
	dir := t.TempDir()
	bag := filepath.Join(dir, "bag")
	if _, err := printed("survey", "--scenario", "paddock", "-p", "field.width_m:=200", "-p", "field.length_m:=150", "--no-compare", "--out", dir, "--record", bag); err != nil {
		t.Fatal(err)
	}
	out, err := printed("replay", bag, "--json", "--out", filepath.Join(dir, "again"))
	var r replay.Result
	if err != nil || json.Unmarshal([]byte(out), &r) != nil || r.SameGoals == 0 || int64(r.SameGoals) != r.Topics["/goal"] {
		t.Errorf("%v: %d goals are the same, of %v", err, r.SameGoals, r.Topics)
	}
	if _, err := os.Stat(filepath.Join(dir, "again", "report.html")); err != nil {
		t.Error(err)
	}
}
