package fuzzy

import (
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"harrier/internal/shared"
)

func TestEveryShapeAndMethodAgreesWithFuzzylite(t *testing.T) {
	text, err := exec.Command(shared.Program(t, "fuzzylite"), "-i", "testdata/shapes.fll", "-of", "fld", "-values", "30", "-decimals", "12", "-dheader", "false").Output()
	if err != nil {
		t.Fatal(err)
	}
	e, compared := mustBind(t, readFile(t, "shapes.rules")), 0
	for line := range strings.Lines(strings.TrimSpace(string(text))) {
		in, got, want := make([]float64, 2), make([]float64, 2), make([]float64, 2)
		if _, err := fmt.Sscan(line, &in[0], &in[1], &want[0], &want[1]); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		e.Eval(in, got)
		// fuzzylite drops a rule that is weaker than 1e-6, and integrates in steps.
		if slices.ContainsFunc(e.Strengths(), func(s float64) bool { return s > 0 && s < 2e-6 }) {
			continue
		}
		if compared++; math.Abs(got[0]-want[0]) > 1e-8 || math.Abs(got[1]-want[1]) > 1e-5 {
			t.Errorf("at %v: %v, and fuzzylite has %v", in, got, want)
		}
	}
	if compared < 500 {
		t.Errorf("only %d points were compared", compared)
	}
}
