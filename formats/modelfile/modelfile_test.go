package modelfile

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"harrier/algo/td"
	"harrier/formats/store"
)

func sample(t testing.TB) File {
	var steps []td.Step
	for i := range 12 {
		steps = append(steps, td.Step{State: []float64{float64(i % 2), float64(i % 3)}, Reward: float64(i % 4)})
	}
	m, err := td.Train(steps, td.Defaults(), rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		t.Fatal(err)
	}
	return File{Reward: "coverage", Model: m}
}

func TestADamagedFileGivesItsLastGoodStateAndIsNotOverwritten(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "model.json"), sample(t)
	if err := errors.Join(Save(path, want), os.Truncate(path, 100)); err != nil {
		t.Fatal(err)
	}
	if got, err := Load(path); !errors.Is(err, store.ErrDamaged) || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if Save(path, want) == nil {
		t.Error("it was overwritten")
	}
}

func TestAModelWhosePartsDoNotMatchIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(*td.Model){
		"weights": func(m *td.Model) { m.Weights = m.Weights[1:] },
		"lens":    func(m *td.Model) { m.Lens[0] = nil },
		"step":    func(m *td.Model) { m.Steps[3].State = nil },
		"gate":    func(m *td.Model) { m.Mixture.Gate[0][0] = 2 },
		"plugin":  func(m *td.Model) { m.Expert = "absent" },
	} {
		path, f := filepath.Join(t.TempDir(), "model.json"), sample(t)
		spoil(f.Model)
		if err := Save(path, f); err != nil {
			t.Fatal(err)
		}
		if got, err := Load(path); err == nil || got.Model != nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func FuzzACheckedModelCanBeFlown(f *testing.F) {
	text, _ := json.Marshal(sample(f))
	f.Add(text)
	f.Fuzz(func(_ *testing.T, text []byte) {
		var file File
		if json.Unmarshal(text, &file) != nil || file.check() != nil {
			return
		}
		l := td.NewLearner(file.Model)
		for range 5 {
			l.Learn(td.Step{State: []float64{1, 2}, Reward: l.Forecast([]float64{1, 2}).Value})
		}
		if lesson := l.Lesson(); lesson != nil {
			lesson.Study()
			_ = l.Adopt(lesson) // A lesson may fail; it may not panic.
		}
	})
}
