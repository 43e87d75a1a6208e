package scenario

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"harrier/internal/shared"
)

const (
	plot = "field: {width_m: 300, length_m: 200}\n"
	fine = "weather:\n  - {at_s: 0, visibility_m: 10000, light_lux: 40000, wind_mps: 2}\n"
)

func parsed(t *testing.T, text string) *Scenario {
	t.Helper()
	s, err := Parse("test", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func expectWeather(t *testing.T, s *Scenario, timeS, xM, yM float64, want Weather) {
	t.Helper()
	got := s.At(timeS, xM, yM)
	if off := math.Abs(got.VisibilityM/want.VisibilityM-1) + math.Abs(got.LightLux/want.LightLux-1) + math.Abs(got.WindMps-want.WindMps); !(off < 1e-9) {
		t.Errorf("at %g s and (%g, %g) the weather is %+v, want %+v", timeS, xM, yM, got, want)
	}
}

func TestTheBuiltInScenariosAreTheBenchmarksEight(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(shared.Path(t, "scenarios"), "*.yaml"))
	if len(files) != 8 || len(Benchmark()) != 8 {
		t.Fatalf("%v are built in, for %v", Benchmark(), files)
	}
	for _, file := range files {
		want, err := os.ReadFile(file)
		if got, _ := builtIn.ReadFile(filepath.Base(file)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s is not built in as it stands: %v", file, err)
		}
	}
}

func TestAScenarioIsFoundByNameInAnyCaseOrByFile(t *testing.T) {
	for _, name := range append(Benchmark(), Further()...) {
		if s, err := Load(strings.ToUpper(name)); err != nil || s.Name != name || !s.BuiltIn {
			t.Errorf("%s: %+v, %v", name, s, err)
		}
	}
	file := filepath.Join(t.TempDir(), "clear.yaml")
	if err := os.WriteFile(file, []byte(plot+fine), 0o600); err != nil {
		t.Fatal(err)
	}
	if s, err := Load(file); err != nil || s.BuiltIn || s.WidthM != 300 || s.LengthM != 200 || s.Camera != StandardCamera {
		t.Errorf("%+v, %v", s, err)
	}
	if _, err := Load("shower"); !strings.Contains(fmt.Sprint(err), `"shower"`) || !strings.Contains(fmt.Sprint(err), "morning-fog, showers") {
		t.Errorf("a mistyped name gave %v", err)
	}
}

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plot + fine)
	want := parsed(t, plot+fine)
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(plot+fine, "\n", "\r\n"),
		"UTF-16":       utf16,
		"capitals":     strings.ToUpper(plot + fine),
		"block style":  "---\nversion: 1\n" + fine + "\npatches:\nfield:\n  length_m: '200'\n  width_m: 3.0e2\n",
	} {
		if got := parsed(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAMistakeIsNamedWithItsLineAndWhatIsAllowed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "needs a field with width_m and length_m",
		plot:                                     "at least one weather entry",
		plot + fine + plot:                       "line 4: field is given twice",
		plot + fine + "version: 2":               `version: line 4: "2" is not a number from 1 to 1`,
		plot + fine + "  - {at_s: 9, wind: 3}":   `line 4: unknown key "wind": choose from at_s, light_lux, ramp_s, visibility_m, wind_mps`,
		plot + fine + "  - {wind_mps: 3}":        "line 4: at_s must be later than the 0",
		plot + fine + "  - {light_lux: nan}":     `light_lux: line 4: "nan" is not a number from 1 to`,
		plot + fine + "  - {wind_mps: '2,5'}":    `"2,5" is not a number from 0 to 18`,
		plot + fine + "patches: [{x_m: 1}]":      "line 4: a patch needs x_m, y_m and radius_m",
		plot + "weather: [{light_lux: 100}]":     "line 2: the first weather entry needs visibility_m",
		"field:\n\twidth_m: 300":                 "no tabs",
		plot + "weather: foggy":                  "weather: line 2: expected a list",
		"field: {width_m: 1e9, length_m: 10}":    "from 10 to 20000",
		plot + fine + "  - at_s: 9\nrepeat_s: 9": "repeat_s must be later than the last at_s",

		plot + fine + "patches:\n" + strings.Repeat("  - {x_m: 1, y_m: 1, radius_m: 1}\n", maxEntries+1): "at most 1000 entries",
		plot + fine + strings.Repeat(" ", maxFileBytes):                                                  "1 MiB at most",
		"weather: " + strings.Repeat("[", 100_000):                                                       "max depth",
	} {
		if _, err := Parse("test", strings.NewReader(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.200q gave %v, want %s", text, err, want)
		}
	}
}

func TestARampMovesVisibilityAndLightGeometricallyAndWindEvenly(t *testing.T) {
	s := parsed(t, plot+fine+"  - {at_s: 100, ramp_s: 40, visibility_m: 100, light_lux: 400, wind_mps: 8}\n  - {at_s: 300, wind_mps: 1}")
	expectWeather(t, s, 100, 0, 0, Weather{10000, 40000, 2})
	expectWeather(t, s, 120, 0, 0, Weather{1000, 4000, 5})
	expectWeather(t, s, 140, 0, 0, Weather{100, 400, 8})
	// With no ramp the change is at once, and what an entry leaves out stays.
	expectWeather(t, s, 300, 0, 0, Weather{100, 400, 1})
	expectWeather(t, s, 1e6, 0, 0, Weather{100, 400, 1})
}

func TestARampThatIsCutShortIsLeftFromWhereItHadReached(t *testing.T) {
	s := parsed(t, plot+fine+"  - {at_s: 100, ramp_s: 40, wind_mps: 10}\n  - {at_s: 120, ramp_s: 10, wind_mps: 0}")
	expectWeather(t, s, 120, 0, 0, Weather{10000, 40000, 6})
	expectWeather(t, s, 125, 0, 0, Weather{10000, 40000, 3})
}

func TestARepeatStartsFullyInTheFirstEntryAndLaterRampsBackIntoIt(t *testing.T) {
	s, err := Load("showers")
	if err != nil {
		t.Fatal(err)
	}
	dry, wet := Weather{15000, 40000, 3}, Weather{100, 2000, 7}
	halfway := Weather{math.Sqrt(15000 * 100), math.Sqrt(40000 * 2000), 5}
	for timeS, want := range map[float64]Weather{0: dry, 15: dry, 415: halfway, 599: wet, 600: wet, 615: halfway, 630: dry, 6015: halfway, 6430: wet} {
		expectWeather(t, s, timeS, 0, 0, want)
	}
}

func TestAPatchOverridesOnlyWhatItNamesAndFadesOverItsEdge(t *testing.T) {
	s := parsed(t, plot+fine+"  - {at_s: 50, light_lux: 500}\npatches:\n  - {x_m: 200, y_m: 100, radius_m: 50, edge_m: 20, visibility_m: 100}")
	expectWeather(t, s, 0, 200, 100, Weather{100, 40000, 2})
	expectWeather(t, s, 60, 230, 140, Weather{100, 500, 2})
	expectWeather(t, s, 0, 200, 160, Weather{1000, 40000, 2})
	expectWeather(t, s, 0, 130, 100, Weather{10000, 40000, 2})
	expectWeather(t, s, 0, 100, 200, Weather{10000, 40000, 2})
}

func FuzzWhateverParsesGivesWeatherThatCanBeFlown(f *testing.F) {
	for _, name := range []string{"showers.yaml", "fog-bank.yaml", "further/squall.yaml"} {
		text, _ := builtIn.ReadFile(name)
		f.Add(string(text), uint32(615), int16(900))
	}
	f.Add("field: &a {width_m: 10, length_m: 10}\ncamera: {reports_exposure: *a}\nweather: &w [*w]", uint32(0), int16(0))
	f.Fuzz(func(t *testing.T, text string, timeS uint32, atM int16) {
		s, err := Parse("fuzz", strings.NewReader(text))
		if err != nil {
			return
		}
		w := s.At(float64(timeS), float64(atM), float64(atM))
		if sound := w.VisibilityM > 0.99 && w.VisibilityM < 1.01e7 && w.LightLux > 0.99 && w.LightLux < 1.01e6 && w.WindMps > -0.01 && w.WindMps < 18.01; !sound {
			t.Errorf("%+v", w)
		}
	})
}
