package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"harrier/internal/shared"
	"harrier/survey"
	"harrier/worlds"
)

// plot is a survey that takes about a minute to fly.
func plot(out string, more ...string) []string {
	return append([]string{"survey", "--scenario", "clear", "-p", "field.width_m:=250", "-p", "field.length_m:=200", "--out", out}, more...)
}

func reportIn(t *testing.T, folder string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(folder, "report.html"))
	if err != nil {
		t.Error(err)
	}
	return string(page)
}

func TestSurveyPrintsJSONAloneAndLogsItsProgressInWholeLines(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "folder")
	var log strings.Builder
	out, err := logged(t.Context(), &log, plot(folder, "--json", "-p", "folder:="+folder)...)
	var r map[string]any
	if err := errors.Join(err, json.Unmarshal([]byte(out), &r)); err != nil {
		t.Fatal(err)
	}
	timeS, _ := r["flight_time_s"].(float64)
	if identified, _ := r["identified"].(float64); timeS < 20 || identified < 0.95 || identified > 1 || r["area_m2"] != 50000.0 || r["limit_violations"] != 0.0 {
		t.Error(out)
	}
	lines := strings.Split(strings.TrimSpace(log.String()), "\n")
	if len(lines) < 5 || len(lines) > 10 || !strings.Contains(lines[len(lines)-1], "100%") || strings.ContainsAny(log.String(), "\r\x1b") {
		t.Errorf("the log is %q", lines)
	}
	if !strings.Contains(reportIn(t, folder), "Fixed at 15 m/s") {
		t.Error("the report does not compare with the fixed setting")
	}
	// The comparison's flights must not add to the guide's list.
	if list, err := os.ReadFile(filepath.Join(folder, "pictures.csv")); err != nil || float64(strings.Count(string(list), "\n")) > timeS+2 {
		t.Errorf("%v, or too many pictures for %g s:\n%s", err, timeS, list)
	}
}

func TestASurveyThatFailsIsAResultAndNoError(t *testing.T) {
	out, err := printed(plot(t.TempDir(), "--no-compare", "--scenario", "mist", "-p", "method:=fixed", "-p", "fixed.altitude_m:=100", "-p", "keep:=all")...)
	if err != nil || !strings.Contains(out, "but failed: 95% must be identified") {
		t.Errorf("%v\n%s", err, out)
	}
}

type writerFunc func()

func (w writerFunc) Write(p []byte) (int, error) {
	w()
	return len(p), nil
}

func TestAnInterruptedSurveySaysSoAndHasItsReport(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	folder := t.TempDir()
	out, err := logged(ctx, writerFunc(interrupt), plot(folder, "--no-compare")...)
	if err != nil || !strings.Contains(out, "interrupted after") || !strings.Contains(reportIn(t, folder), "interrupted after") {
		t.Errorf("%v\n%s", err, out)
	}
}

func init() {
	// A simulator that cannot open the flight that is flown aside, which has no log.
	single, _ := survey.Simulators.Get(survey.Embedded)
	open := single.Open
	single.Open = func(ctx context.Context, site *worlds.Site, o *survey.Options, heightM float64) (worlds.World, error) {
		if o.Log == nil {
			return nil, errors.New("no room for a second world")
		}
		return open(ctx, site, o, heightM)
	}
	survey.Simulators.Register("single", single)
}

func TestTheResultOutlivesAComparisonThatCannotBeFlown(t *testing.T) {
	var log strings.Builder
	folder := t.TempDir()
	out, err := logged(t.Context(), &log, plot(folder, "--sim", "single")...)
	if err != nil || !strings.HasPrefix(out, "Surveyed 5 ha") || !strings.Contains(log.String(), "no room for a second world") || reportIn(t, folder) == "" {
		t.Errorf("%v\n%s%s", err, &log, out)
	}
}

func TestTheResultOutlivesAReportThatCannotBeWritten(t *testing.T) {
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "report.html"), 0o700); err != nil {
		t.Fatal(err)
	}
	if out, err := printed(plot(folder, "--no-compare")...); !strings.Contains(fmt.Sprint(err), "report.html") || !strings.HasPrefix(out, "Surveyed") || strings.Contains(out, "Report:") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestAMistakeInASurveyIsNamedWithWhatIsAllowedBeforeAnythingFlies(t *testing.T) {
	for args, want := range map[string][]string{
		"--polcy fixed":                        {"--polcy", "--policy"},
		"--seed -1":                            {`"-1"`, "--seed uint"},
		"showers":                              {"--scenario showers"},
		"--policy adaptve --ground absent":     {`"adaptve"`, "fixed-refly"},
		"--scenario shower":                    {`"shower"`, "showers"},
		"--scenario=":                          {"empty", "showers"},
		"--sim gazbo":                          {`"gazbo"`, "embedded, gazebo"},
		"--sim Embedded --gui":                 {"need --sim gazebo"},
		"-p gamma":                             {`"gamma"`, "name:=value"},
		"-p gamma:=7":                          {"gamma", "0 to 0.999"},
		"-p method:=rule":                      {`"rule"`, "rules"},
		"-p limits.max_sped:=9 --policy fixed": {`"limits.max_sped"`, "limits.max_speed_mps"},
		"-p camera.height_px:=100":             {"camera.height_px", "4 times"},
		"-p camera.period_s:=0.02":             {"camera.period_s", "at least 0.1"},
		"-p camera.detail_m:=8":                {"camera.detail_m", "2.2 m"},
	} {
		var log strings.Builder
		out, err := logged(t.Context(), &log, plot(t.TempDir(), strings.Fields(args)...)...)
		if slices.ContainsFunc(want, func(word string) bool { return !strings.Contains(fmt.Sprint(err), word) }) || out+log.String() != "" {
			t.Errorf("%s gave %v, want %q\n%s%s", args, err, want, &log, out)
		}
	}
}

func TestWorldParamsPrintsWhatTheNodesNeedToFlyInTheWorld(t *testing.T) {
	text, err := printed("world-params", "--scenario", "paddock", "-p", "limits.min_altitude_m:=30")
	for _, want := range []string{"use_sim_time: true", "field.width_m: 600", "guard.floor_m: 30", "adapter: twist_stamped", "window_px: 48"} {
		if err != nil || !strings.Contains(text, want) {
			t.Errorf("%v, or no %s in\n%s", err, want, text)
		}
	}
}

func TestLimitsUnderANameThatNoNodeHasAreRefused(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mine.yaml")
	for _, section := range []string{"planer", "harrier", "/heli/planner"} {
		if err := os.WriteFile(file, []byte(section+":\n  ros__parameters:\n    limits.max_speed_mps: 9\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, command := range [][]string{{"survey", "--scenario", "paddock"}, {"replay", "bag"}} {
			if _, err := printed(append(command, "--params", file)...); err == nil || !strings.Contains(err.Error(), "mine.yaml:3: limits.max_speed_mps would be ignored") {
				t.Errorf("%s under %s gave %v", command[0], section, err)
			}
		}
	}
	others, _ := filepath.Glob(filepath.Join(shared.Path(t, "data/params"), "*", "*.yaml"))
	if err := checkSections(append(others, defaultsFile)); err != nil {
		t.Error(err)
	}
}
