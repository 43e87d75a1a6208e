package param

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"harrier/internal/shared"
)

func TestOtherProjectsFilesParse(t *testing.T) {
	// Each entry is a line of the file, read by eye.
	samples := map[string]string{
		"nav2_params.yaml":                     "/controller_server FollowPath.plugin nav2_mppi_controller::MPPIController",
		"px4_config.yaml":                      "/**/local_position tf.send false",
		"correct_config.yaml":                  "/string_tag string_bool yes",
		"multi_ns_correct.yaml":                "/lidar_ns/lidar_1/lidar11/lidar111 driver1.driver11.driver111.fr_sensor_specs [12 3 0 7]",
		"multiple_params.yaml":                 "/foo_ns/foo_name param513 513",
		"root_ns.yaml":                         "/my_node param_name value",
		"string_array_with_quoted_number.yaml": "/initial_params_node sa2 [and 7]",
		"wildcards.yaml":                       "/foo10/**/bar/bar1/bar2/** name front lidar",
	}
	files, _ := filepath.Glob(filepath.Join(shared.Path(t, "data/params"), "*", "*.yaml"))
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		settings, err := Parse(file, text)
		want, sampled := samples[filepath.Base(file)]
		delete(samples, filepath.Base(file))
		if err != nil || !slices.ContainsFunc(settings, func(s Setting) bool { return !sampled || fmt.Sprintf("%s %s %v", s.Node, s.Name, s.Value) == want }) {
			t.Errorf("%s: %d settings, %v; want %q", file, len(settings), err, want)
		}
	}
	if len(samples) > 0 {
		t.Errorf("not found: %v", samples)
	}
}

func TestWildcardsStandForOnePartOrAnyNumber(t *testing.T) {
	for pattern, want := range map[string][3]bool{
		"/**":         {true, true, true},
		"/*":          {true, false, false},
		"/planner":    {true, false, false},
		"/Planner":    {false, false, false},
		"/**/planner": {true, true, true},
		"/*/planner":  {false, true, false},
		"/a/**":       {false, true, true},
		"/a/*":        {false, true, false},
		"/**/b/*":     {false, false, true},
	} {
		for i, node := range []string{"/planner", "/a/planner", "/a/b/planner"} {
			if matches(pattern, node) != want[i] {
				t.Errorf("%s and %s: want %v", pattern, node, want[i])
			}
		}
	}
}

func FuzzParameterFile(f *testing.F) {
	f.Add(section("/**", "limits: &l {max_speed_mps: 12}", "units: !!python/tuple [1, 2]", "<<: *l", "rules_file: |", "  text"))
	f.Add("a:\n  b:\n    ros__parameters:\n---\n")
	specs := Describe(planner{})
	f.Fuzz(func(t *testing.T, text string) {
		ParseValue(text)
		settings := map[string]any{}
		if (&fileFormat{node: "/heli/planner"}).Decode([]byte(text), settings) != nil {
			return
		}
		for name, setting := range settings {
			nearest(name, Names(specs))
			for _, spec := range specs {
				value, err := spec.convert(setting.(Setting).Value)
				if err == nil && value.CanFloat() && !(value.Float() >= spec.Range[0] && value.Float() <= spec.Range[1]) {
					t.Errorf("%s accepted %v", spec.Name, value)
				}
			}
		}
	})
}
