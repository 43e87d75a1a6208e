package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"harrier/formats/modelfile"
)

func TestARewardFromAnotherModuleIsLearnedInFlight(t *testing.T) {
	dir := t.TempDir()
	model := filepath.Join(dir, "value.json")
	fly := exec.CommandContext(t.Context(), "go", "run", ".", "survey", "--scenario", "paddock", "--no-compare",
		"--out", dir, "-p", "reward:=detail", "-p", "model:="+model)
	fly.Dir, fly.Env = "detail", append(os.Environ(), "GOWORK=auto")
	if out, err := fly.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	f, err := modelfile.Load(model)
	if err != nil || f.Reward != "detail" || len(f.Model.Steps) < 50 {
		t.Fatalf("%+v, %v", f, err)
	}
	exact := 0
	for _, s := range f.Model.Steps {
		// The reward is the quality times the 20 m floor over the height.
		if quality := s.Reward * s.State[1] / 20; quality > 1.0001 {
			t.Fatalf("%+v is not this plugin's reward", s)
		} else if quality > 0.9 {
			exact++
		}
	}
	if exact < len(f.Model.Steps)/2 {
		t.Errorf("only %d of %d rewards are those of a good picture", exact, len(f.Model.Steps))
	}
}
