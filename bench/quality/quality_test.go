package quality

import (
	"math"
	"strings"
	"testing"

	"harrier/internal/shared"
)

func TestSpearmanAveragesTies(t *testing.T) {
	// The ranks are 1 2 3 4 and 1 2.5 2.5 4: a covariance of 4.5 over √(5·4.5).
	if got, want := spearman([]float64{1, 2, 3, 400}, []float64{0, 7, 7, 8}), math.Sqrt(0.9); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSpoiltPhotographsRankByTheirSmearAndHaze(t *testing.T) {
	dir, repeats := "data/aerial", 2
	if testing.Short() {
		dir = "data/aerial/brighton_beach"
	}
	accuracy, err := Rank(t.Context(), shared.Path(t, dir), repeats, 50)
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range accuracy.Rows {
		if row.Site == allSites && row.Form != "grey" && (row.Blur < 0.9 || row.Transmission < 0.95) {
			t.Errorf("%+v", row)
		}
	}
	var table strings.Builder
	if err := (Result{Accuracy: accuracy}).Print(&table); err != nil || strings.Count(table.String(), "brighton_beach") != len(forms) {
		t.Errorf("%v\n%s", err, &table)
	}
}
