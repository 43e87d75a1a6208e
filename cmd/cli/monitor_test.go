package cli

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"harrier/internal/shared"
)

func monitored(input string, args ...string) (string, error) {
	var out strings.Builder
	root := newRoot()
	root.SetArgs(append([]string{"monitor"}, args...))
	root.SetIn(strings.NewReader(input))
	root.SetOut(&out)
	err := root.Execute()
	return out.String(), err
}

func TestMonitorPrintsTheRowsOfAChangeCountedFromZero(t *testing.T) {
	random, series := rand.New(rand.NewPCG(1, 1)), "row,calm,moved\n"
	for row := range 300 {
		series += fmt.Sprintf("%d,%g,%g\n", row, random.NormFloat64(), 1e-6*(random.NormFloat64()+float64(8*(row/200))))
	}
	if got, err := monitored(series, "-"); err != nil || got != "alarm_row,change_row,column\n202,200,moved\n" {
		t.Errorf("printed %q, %v", got, err)
	}
	if got, err := monitored(series, "-", "--columns", "calm"); err != nil || got != "alarm_row,change_row,column\n" {
		t.Errorf("a steady column gave %q, %v", got, err)
	}
	if _, err := monitored(series+"300,1,high\n", "-"); !strings.Contains(fmt.Sprint(err), `line 302: column "moved"`) {
		t.Errorf("a word among the numbers gave %v", err)
	}
}

func TestMonitorWatchesATimeOnlyWhenAskedOrAlone(t *testing.T) {
	series, alone := "Time (s),x\n", "Time (s)\n"
	for row := range 300 {
		series += fmt.Sprintf("%d,%d\n", row/100, row/250)
		alone += fmt.Sprintln(row / 100)
	}
	if got, err := monitored(series, "-"); err != nil || got != "alarm_row,change_row,column\n252,250,x\n" {
		t.Errorf("printed %q, %v", got, err)
	}
	for input, args := range map[string][]string{series: {"-", "--columns", "time"}, alone: {"-"}} {
		if got, err := monitored(input, args...); err != nil || !strings.Contains(got, ",100,Time (s)") {
			t.Errorf("%v printed %q, %v", args, got, err)
		}
	}
}

func TestMonitorReadsAPublishedSeriesWithAColumnCalledInf(t *testing.T) {
	if got, err := monitored("", shared.Path(t, "data/regimes/fedfunds.csv")); err != nil || strings.Count(got, "\n") < 2 {
		t.Errorf("printed %q, %v", got, err)
	}
}
