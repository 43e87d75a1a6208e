package casefile

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"harrier/algo/cases"
	"harrier/formats/store"
)

func holding(t *testing.T, contexts ...float64) *cases.Base {
	t.Helper()
	base := new(cases.Base)
	for _, context := range contexts {
		must(t, base.Add(cases.Case{
			Key: "camera", Origin: "/a", Context: []float64{context}, Score: 0.1, Time: time.Unix(int64(context), 1).UTC(),
			Rules: "VERSION 1\nINPUT a RANGE 0 1\nTERM low ramp 1 0\nOUTPUT x RANGE 0 1\nTERM up constant 1\nIF a IS low THEN x IS up\n",
		}))
	}
	return base
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWritersOfOneFileKeepEachOthersCases(t *testing.T) {
	path, loaded := filepath.Join(t.TempDir(), "cases.json"), new(cases.Base)
	must(t, Load(path, loaded))
	must(t, Save(path, holding(t, 1, 3)))
	must(t, Save(path, holding(t, 2)))
	must(t, Load(path, loaded))
	if want := holding(t, 1, 2, 3).All(); !reflect.DeepEqual(loaded.All(), want) {
		t.Errorf("loaded %v, want %v", loaded.All(), want)
	}
}

func TestDamagedOrNewerFileIsLeftAlone(t *testing.T) {
	for _, c := range []struct {
		old, new string
		want     error
		cases    int
	}{{"camera", "kamera", store.ErrDamaged, 1}, {`"version":1`, `"version":2`, store.ErrNewer, 0}} {
		path, loaded := filepath.Join(t.TempDir(), "cases.json"), new(cases.Base)
		must(t, Save(path, holding(t, 1)))
		content, err := os.ReadFile(path)
		must(t, err)
		content = bytes.Replace(content, []byte(c.old), []byte(c.new), 1)
		must(t, os.WriteFile(path, content, 0o644))
		if err := Load(path, loaded); !errors.Is(err, c.want) || len(loaded.All()) != c.cases {
			t.Errorf("loaded %d cases, %v", len(loaded.All()), err)
		}
		err = Save(path, holding(t, 2))
		if now, _ := os.ReadFile(path); !errors.Is(err, c.want) || !bytes.Equal(now, content) {
			t.Errorf("saving gave %v and left %s", err, now)
		}
	}
}
