package param

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"harrier/msgs"
)

type limits struct {
	MinMps float64 `param:"min_speed_mps" default:"2" range:"0.1,50" unit:"m/s"`
	MaxMps float64 `param:"max_speed_mps" default:"15" range:"0.1,50" unit:"m/s"`
}

func (l limits) Validate() error {
	if l.MinMps > l.MaxMps {
		return errors.New("the least speed exceeds the greatest")
	}
	return nil
}

type common struct {
	Limits limits `param:"limits"`
}

type planner struct {
	common
	Rules  string   `param:"rules_file"`
	Method string   `param:"method" default:"fuzzy" choices:"fuzzy,qlearn"`
	Seed   uint64   `param:"seed" default:"1" readonly:"true"`
	Learn  bool     `param:"learn" default:"true"`
	Units  []int    `param:"units" default:"10,10" range:"1,100"`
	Inputs []string `param:"inputs"`
}

type otherNode struct {
	Gamma float64 `param:"gamma" default:"0.7"`
}

// read gives the node /heli/planner the files with these texts.
func read(t *testing.T, overrides map[string]any, texts ...string) (p planner, warnings []string, err error) {
	var files []string
	for i, text := range texts {
		files = append(files, filepath.Join(t.TempDir(), fmt.Sprintf("p%d.yaml", i)))
		if err := os.WriteFile(files[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	set, err := NewSet("/heli/planner", files, overrides)
	if err == nil {
		err = set.Declare(&p, nil)
	}
	if err == nil {
		warnings, err = set.CheckNames(Describe(otherNode{}))
	}
	return p, warnings, err
}

func section(node string, lines ...string) string {
	return node + ":\n  ros__parameters:\n    " + strings.Join(lines, "\n    ") + "\n"
}

func TestDefaultsComeFromTheTags(t *testing.T) {
	want := planner{common{limits{2, 15}}, "", "fuzzy", 1, true, []int{10, 10}, []string{}}
	if got := Defaults[planner](); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEveryWayOfWritingAFileGivesTheSameParameters(t *testing.T) {
	want := planner{common{limits{2, 12}}, "My Rules.txt", "qlearn", 1<<62 + 1, false, []int{5, 6}, []string{"7", "No"}}
	rest := []string{"rules_file: My Rules.txt", "method: qlearn", "seed: 4611686018427387905", "learn: false", "units: [5, 6]", "inputs: ['7', 'No']"}
	clean := section("/**", append([]string{"limits:", "  max_speed_mps: 12.0"}, rest...)...)
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for name, text := range map[string]string{
		"clean":           clean,
		"Windows":         "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          utf16,
		"whole number":    strings.Replace(clean, "12.0", "12", 1),
		"quoted":          strings.Replace(clean, "12.0", `" 12 "`, 1),
		"5.0 for 5":       strings.Replace(clean, "[5,", "[5.0,", 1),
		"letter case":     strings.NewReplacer("limits", "Limits", "qlearn", "QLearn", "false", "OFF").Replace(clean),
		"two documents":   "---\n" + section("/**", "method: fuzzy") + "---\n" + clean,
		"nested node":     "heli:\n  " + strings.ReplaceAll(strings.Replace(clean, "/**", "planner", 1), "\n", "\n  "),
		"merged anchor":   strings.Replace(clean, "/**:\n  ros__parameters:", "/other:\n  ros__parameters: &all", 1) + section("/*/planner", "<<: *all"),
		"launch's own":    strings.Replace(section("/heli/planner", append(rest, "limits.max_speed_mps: 12.0")...), "[5, 6]", "!!python/tuple\n    - 5\n    - 6", 1),
		"name over /**":   strings.Replace(clean, "/**", "/**/planner", 1) + section("/**", "method: fuzzy"),
		"others' entries": clean + "    gamma: 0.5\n    qos_overrides./odom.subscription.depth: 3\n" + section("/**/planner", "gamma: 0.7") + section("/heli2/planner", "method: fuzzy"),
	} {
		if got, warnings, err := read(t, nil, text); err != nil || warnings != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %q, %v", name, got, warnings, err)
		}
	}
}

func TestLaterFilesAndThenOverridesWin(t *testing.T) {
	p, _, err := read(t, map[string]any{"limits": map[string]any{"min_speed_mps": 5}, "gamma": 0.9},
		section("/heli/planner", "seed: 2", "learn: no", "limits.min_speed_mps: 3"), section("/**", "seed: 3", "limits.min_speed_mps: 4"))
	if err != nil || p.Seed != 3 || p.Learn || p.Limits.MinMps != 5 {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestAMistakeIsNamedWithWhatIsAllowed(t *testing.T) {
	for text, want := range map[string]string{
		section("/**", "limits.max_sped_mps: 3"):             `p0.yaml:3: unknown parameter "limits.max_sped_mps" (did you mean limits.max_speed_mps?): allowed are limits.max_speed_mps, limits.min_speed_mps`,
		section("/**", "limits.max_speed: 3"):                "did you mean limits.max_speed_mps",
		section("/**", "limits.top: 3"):                      "allowed are limits.max_speed_mps",
		section("/**", "limit.max_speed_mps: 3"):             "did you mean limits.max_speed_mps",
		section("/**", "max_speed_mps: 3"):                   "did you mean limits.max_speed_mps",
		section("/**", "limits: 3"):                          "allowed are limits.max_speed_mps",
		section("/**", "gammma: 3"):                          "did you mean gamma",
		section("/**/planner", "colour: red"):                `unknown parameter "colour": allowed are gamma, inputs, learn, limits.*, method`,
		section("/**", "limits.max_speed_mps: 51"):           `p0.yaml:3: parameter limits.max_speed_mps cannot be "51": it takes a number from 0.1 to 50 m/s`,
		section("/**", "limits.max_speed_mps: 1,5"):          `cannot be "1,5"`,
		section("/**", "limits.max_speed_mps: NaN"):          `cannot be "NaN"`,
		section("/**", "limits.max_speed_mps:"):              "has no value",
		section("/**", "limits.max_speed_mps: 1"):            "the least speed exceeds the greatest",
		section("/**", "method: fuzy"):                       "it takes one of fuzzy, qlearn",
		section("/**", "seed: 1.5"):                          "it takes a whole number",
		section("/**", "seed: -1"):                           `cannot be "-1"`,
		section("/**", "learn: maybe"):                       "true or false",
		section("/**", "units: [5, 500]"):                    "a list, each a whole number from 1 to 100",
		section("/**", "rules_file: [a]"):                    "it takes text",
		section("/**", "units: [[1]]"):                       "p0.yaml:3: a list may hold only",
		"/**:\n  ros_parameters:\n    seed: 1\n":             `"ros__parameters" (two underscores)`,
		"ros__parameters:\n  seed: 1\n":                      "must be under a node's name",
		"/**:\n\tros__parameters:\n":                         "p0.yaml: yaml: line 2",
		strings.Repeat("#", MaxFileBytes+1):                  "at most 1048576 bytes",
		strings.Repeat("{a: ", 40) + strings.Repeat("}", 40): "nest at most 32 deep",
		"\n": "the parameter file is empty",
		section("/**", "rules_file: &r "+strings.Repeat("x", 1<<19), "inputs: [*r, *r, *r]"): "lists may hold at most",
		"a: &a {b: *a}": "nest at most 32 deep",
		aliasBomb():     "at most 100000 entries",
	} {
		if _, _, err := read(t, nil, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", text, err, want)
		}
	}
	if _, _, err := read(t, map[string]any{"colour": 1}); err == nil {
		t.Error("an override that no node has was accepted")
	}
}

func aliasBomb() string {
	lines := []string{"l0: &l0 {a: 1}"}
	for i := 1; i < 25; i++ {
		lines = append(lines, fmt.Sprintf("l%d: &l%[1]d {a: *l%d, b: *l%[2]d, c: *l%[2]d}", i, i-1))
	}
	return section("/**", lines...)
}

func TestWhatMayBeForAnotherNodeOnlyDrawsAWarning(t *testing.T) {
	for text, want := range map[string]string{
		section("/**", "base_Frame: base_link"): "does not use: base_Frame",
		section("/**/planner", "gamma: 0.5"):    "does not use: gamma",
		section("planner", "seed: 2"):           "section for /planner does not apply to /heli/planner",
		section("/**/planer", "seed: 2"):        "section for /**/planer does not apply",
	} {
		if p, warnings, err := read(t, nil, text); err != nil || p.Seed != 1 || !strings.Contains(fmt.Sprint(warnings), want) {
			t.Errorf("%q: got %q, %v", text, warnings, err)
		}
	}
}

func change(set *Set, name string, value any) error {
	_, err := set.Change([]msgs.Parameter{{Name: name, Value: Encode(value)}})
	return err
}

func TestARefusedChangeLeavesEveryStructAsItWas(t *testing.T) {
	set, _ := NewSet("/planner", nil, nil)
	var first, second common
	var applied float64
	if err := errors.Join(
		set.Declare(&first, func() error { applied = first.Limits.MaxMps; return nil }),
		set.Declare(&second, func() error {
			if second.Limits.MaxMps > 20 {
				return errors.New("too fast")
			}
			return nil
		}),
		change(set, "limits.max_speed_mps", 10),
	); err != nil {
		t.Fatal(err)
	}
	for _, refused := range []any{30, 1, math.NaN(), "fast", nil, []float64{5}, true} {
		if change(set, "limits.max_speed_mps", refused) == nil || first != second || first.Limits.MaxMps != 10 || applied != 10 {
			t.Errorf("after %v: %+v, %+v, %v applied", refused, first, second, applied)
		}
	}
}

func TestNoSequenceOfChangesLeavesAnInvalidValue(t *testing.T) {
	values := rapid.OneOf(rapid.Float64().AsAny(), rapid.IntRange(-5, 60).AsAny(), rapid.String().AsAny(), rapid.Bool().AsAny(), rapid.SliceOf(rapid.Int()).AsAny())
	rapid.Check(t, func(t *rapid.T) {
		set, _ := NewSet("/planner", nil, nil)
		var p planner
		if err := set.Declare(&p, nil); err != nil {
			t.Fatal(err)
		}
		for range 20 {
			before := p
			err := change(set, rapid.SampledFrom(Names(set.Specs())).Draw(t, "name"), values.Draw(t, "value"))
			valid := 0.1 <= p.Limits.MinMps && p.Limits.MinMps <= p.Limits.MaxMps && p.Limits.MaxMps <= 50 && p.Method == "fuzzy" && p.Seed == 1
			if !valid || err != nil && !reflect.DeepEqual(p, before) {
				t.Fatalf("%+v after %v", p, err)
			}
		}
	})
}
