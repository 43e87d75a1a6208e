package thesis

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"harrier/internal/shared"
)

var few = Options{FirstSeed: 500, Seeds: 2, LongSteps: 3000}

// A Bayes filter that is given the mission's equations reaches an NMSE of 0.40,
// so a figure well under that would be a leak.
func TestDefaultForecastsAreNearTheLimitAndBeatThePeers(t *testing.T) {
	runs, err := eachSeed(t.Context(), Options{FirstSeed: 500, Seeds: 20}, fitRows(usualRows))
	if err != nil {
		t.Fatal(err)
	}
	nmseOf := func(f fit) float64 { return f.nmse }
	if got := figureOf(runs, nmseOf).Median; got > 0.44 || got < 0.38 {
		t.Errorf("the median NMSE is %v", got)
	}
	if got := figureOf(runs, func(f fit) float64 { return f.named }).Median; got < 0.9 {
		t.Errorf("the context is named in %v of the rows", got)
	}
	if exec.Command("/usr/bin/python3", "-c", "import importlib.util as u; assert u.find_spec('statsmodels') and u.find_spec('sklearn')").Run() != nil {
		shared.Missing(t, "python3-statsmodels or python3-sklearn")
	}
	peers, err := runPeers(t.Context(), runs[:3])
	if err != nil {
		t.Fatal(err)
	}
	if ours := figureOf(runs[:3], nmseOf).Mean; ours > peers.MarkovNMSE.Mean || ours > peers.NetworkNMSE.Mean || peers.MarkovNMSE.Mean > 0.6 {
		t.Errorf("NMSE %v, beside %+v", ours, peers)
	}
}

func TestOnlyTheThesisGateSeesTheFuture(t *testing.T) {
	runs, err := eachSeed(t.Context(), few, usualTrial.run)
	if err != nil {
		t.Fatal(err)
	}
	const now = 100
	o, s := runs[0], runs[0].lastTest
	gates := func() (thesis, causal float64) {
		return o.replica.run(o.replica.data(s)).Prior[now-1][0], forecast(o.causal.model, s).contexts[now][0]
	}
	thesisBefore, causalBefore := gates()
	s.steps[now+1].Reward++
	for row := range now + 2 {
		s.returns[row] += math.Pow(usualGamma, float64(now+1-row))
	}
	if thesis, causal := gates(); thesis == thesisBefore || causal != causalBefore {
		t.Errorf("thesis gate %v to %v, causal gate %v to %v", thesisBefore, thesis, causalBefore, causal)
	}
}

func TestTablesPoliciesAndGraphs(t *testing.T) {
	tables, usual, err := tables(t.Context(), few)
	if err != nil {
		t.Fatal(err)
	}
	if gated, global := tables[2].Rows[0], tables[2].Rows[2]; gated.Causal.NMSE.Mean > 0.8*global.Causal.NMSE.Mean || gated.Thesis.NMSE.Mean > global.Thesis.NMSE.Mean {
		t.Errorf("gated experts %+v, global model %+v", gated, global)
	}
	control, err := control(t.Context(), few)
	if err != nil {
		t.Fatal(err)
	}
	// The first two follow from the mission's equations. Memberships gain little in so few steps.
	// Nothing passes 0.757, even when told the context.
	for arm, want := range [][2]float64{uncontrolledArm: {0.44, 0.49}, rulesArm: {0.55, 0.6}, membershipArm: {0.55, 0.76}, qArm: {0.71, 0.76}} {
		if got := control[arm].Reward.Mean; got < want[0] || got > want[1] {
			t.Errorf("%s earns %v, want %v", control[arm].Policy, got, want)
		}
	}

	r, dir := Result{Tables: tables, Control: control, Graphs: graphs(few, usual, control)}, t.TempDir()
	var text strings.Builder
	if err := r.Print(&text); err != nil || !strings.Contains(text.String(), "0.947 ± 0.002") {
		t.Errorf("%v:\n%s", err, &text)
	}
	if err := r.Draw(dir); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(dir, "graph8.png")); err != nil {
		t.Error(err)
	}
}
