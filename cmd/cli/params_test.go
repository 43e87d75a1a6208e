package cli

import (
	"os"
	"reflect"
	"testing"

	"harrier/nodes"
	"harrier/nodes/reference"
	"harrier/ros/param"
)

const defaultsFile = "../../params/harrier.yaml"

func TestTheParameterFileAndPageMatchTheDeclarations(t *testing.T) {
	for file, want := range map[string]string{defaultsFile: reference.YAML(nodes.All), "../../docs/parameters.md": reference.Markdown(nodes.All)} {
		if have, err := os.ReadFile(file); err != nil || string(have) != want {
			t.Errorf("%s is out of date (%v): run go generate ./cmd/cli", file, err)
		}
	}
}

func TestTheParameterFileGivesEveryNodeItsDefaults(t *testing.T) {
	for _, node := range nodes.All {
		set, err := param.NewSet("/heli/"+node.Name, []string{defaultsFile}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, params := range node.Params {
			if err := set.Declare(reflect.New(reflect.TypeOf(params)).Interface(), nil); err != nil {
				t.Errorf("%s: %v", node.Name, err)
			}
		}
		if warnings, err := set.CheckNames(nodes.Parameters()); err != nil || warnings != nil {
			t.Errorf("%s: %v, %q", node.Name, err, warnings)
		}
		for _, spec := range set.Specs() {
			if got := set.Value(spec.Name); !reflect.DeepEqual(got, spec.Default) || spec.Doc == "" {
				t.Errorf("%s: %s is %v, and is declared as %+v", node.Name, spec.Name, got, spec)
			}
		}
	}
}
