package anytime

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"harrier/algo/monitor"
)

func TestCasesBeatRestartsWhichBeatNoMonitor(t *testing.T) {
	game, err := playGame(t.Context(), 1, 1, 9)
	if err != nil {
		t.Fatal(err)
	}
	with, without, off := game.Arms[0], game.Arms[1], game.Arms[2]
	if !(0 < with.BelowBest && with.Lost < without.Lost && without.Lost < off.Lost) {
		t.Errorf("lost %g with cases, %g without and %g with the monitor off", with.Lost, without.Lost, off.Lost)
	}
	for _, a := range game.Arms {
		if a.Evaluations < 0.99*with.Evaluations || a.Evaluations > 1.01*with.Evaluations {
			t.Errorf("%s had %g evaluations, and cases %g", a.Name, a.Evaluations, with.Evaluations)
		}
	}
	var text strings.Builder
	result, dir := Result{Game: game}, t.TempDir()
	if err := result.Print(&text); err != nil || !strings.Contains(text.String(), "restarted CMA-ES") {
		t.Errorf("printed %q, %v", &text, err)
	}
	err = result.Plot(dir)
	if picture, _ := os.ReadFile(filepath.Join(dir, "game.png")); err != nil || !strings.HasPrefix(string(picture), "\x89PNG") {
		t.Errorf("no picture: %v", err)
	}
}

func TestDelayCountsFromTheFirstChangedSample(t *testing.T) {
	// With no noise, a step of 2 adds 2 to this sum each sample.
	told := monitor.New(func() monitor.Test { return &cusum{logRatio: changes[1].logRatio} }, 5, []float64{0})
	if got := delay(told, func() float64 { return 0 }, changes[1]); got != 3 {
		t.Errorf("delay %g, want 3", got)
	}
}
