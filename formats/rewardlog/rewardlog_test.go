package rewardlog

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"harrier/algo/td"
)

func sampleLog() string {
	text := "speed,altitude,reward\n"
	for i := range 40 {
		text += fmt.Sprintf("%d.5,%d,0.%d\n", i%7, 50+i%3, i%7)
	}
	return text
}

func forecasts(log string) (string, error) {
	steps, err := Read(strings.NewReader(log))
	if err != nil {
		return "", err
	}
	m, err := td.Train(steps, td.Defaults(), rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = Predict(m, strings.NewReader(log), &out)
	return out.String(), err
}

func TestALogSavedByASpreadsheetGivesTheSameForecasts(t *testing.T) {
	want, err := forecasts(sampleLog())
	if err != nil || !strings.HasPrefix(want, "value,context_0\n") {
		t.Fatal(want, err)
	}
	saved := "\ufeffFlight 7\r\n\r\n" + strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n", "speed", "Speed (m/s)", "reward", "REWARD").Replace(sampleLog())
	if got, err := forecasts(saved); got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestARowWithAMissingValueStillGetsAForecast(t *testing.T) {
	got, err := forecasts(sampleLog() + "3,,0.5\n3,50,NA\n3,50,\n")
	if err != nil || strings.Count(got, "\n") != 44 || strings.Contains(got, "NaN") || strings.Contains(got, "\n,") {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestABadLogIsRefusedWithItsCause(t *testing.T) {
	for log, want := range map[string]string{
		"speed,altitude\n1,2\n":           "reward",
		"speed,altitude,reward\n1,2,3\n":  "too few",
		sampleLog() + "1,high,3\n1,2,3\n": "line 42",
	} {
		if _, err := forecasts(log); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to say %q", err, want)
		}
	}
}
