package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var numbers = Format[[]int]{Name: "list", Version: 2, Backup: true}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saved(t testing.TB, value ...int) (path string, content []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "new folder", "list.json")
	must(t, numbers.Save(path, value))
	content, err := os.ReadFile(path)
	must(t, err)
	return path, content
}

func wantStored(t *testing.T, path string, want ...int) {
	t.Helper()
	if got, err := numbers.Load(path); err != nil || !slices.Equal(got, want) {
		t.Fatalf("loaded %v, %v; want %v", got, err, want)
	}
}

func TestAbsentOrEmptyFileIsNotThereYet(t *testing.T) {
	absent, empty := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	must(t, os.WriteFile(empty, nil, 0o600))
	for _, path := range []string{absent, empty} {
		if _, err := numbers.Load(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
		must(t, numbers.Save(path, []int{1}))
		wantStored(t, path, 1)
	}
}

func TestDamagedFileIsNeverOverwrittenAndTheLastGoodStateSurvives(t *testing.T) {
	path, good := saved(t, 10, 20)
	for _, bad := range [][]byte{nil, good[:len(good)/2], bytes.Replace(good, []byte("[10"), []byte("[11"), 1), []byte("speed,altitude\n"), []byte("{}")} {
		must(t, os.WriteFile(path, bad, 0o644))
		if err := numbers.Save(path, []int{3}); !errors.Is(err, ErrDamaged) {
			t.Errorf("saving over %q: %v", bad, err)
		}
		if now, _ := os.ReadFile(path); !bytes.Equal(now, bad) {
			t.Errorf("%q was overwritten", bad)
		}
		if got, err := numbers.Load(path); !errors.Is(err, ErrDamaged) || !slices.Equal(got, []int{10, 20}) {
			t.Errorf("loading %q gave %v, %v", bad, got, err)
		}
	}
}

func TestNewerOrForeignFileIsRefusedAndAnOlderOneRead(t *testing.T) {
	path, _ := saved(t, 1)
	if err := (Format[[]int]{Name: "list", Version: 1}).Save(path, nil); !errors.Is(err, ErrNewer) {
		t.Errorf("an older program: %v", err)
	}
	if err := (Format[[]int]{Name: "model", Version: 2}).Save(path, nil); !errors.Is(err, ErrDamaged) {
		t.Errorf("another format: %v", err)
	}
	if got, err := (Format[[]int]{Name: "list", Version: 3}).Load(path); err != nil || !slices.Equal(got, []int{1}) {
		t.Errorf("a newer program: %v, %v", got, err)
	}
}

func TestFileSavedAgainByAWindowsEditorStillLoads(t *testing.T) {
	path, content := saved(t, 1, 2)
	edited := bytes.NewBufferString("\ufeff")
	must(t, json.Indent(edited, content, "", "\t"))
	must(t, os.WriteFile(path, bytes.ReplaceAll(edited.Bytes(), []byte("\n"), []byte("\r\n")), 0o644))
	wantStored(t, path, 1, 2)
}

func TestFailedChangeWritesNothing(t *testing.T) {
	path, _ := saved(t, 1)
	refusal := errors.New("no")
	if err := numbers.Update(path, func(v *[]int) error { *v = nil; return refusal }); !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
	wantStored(t, path, 1)
}

func TestOversizedFileAndFolderAreRefused(t *testing.T) {
	path, _ := saved(t, 1)
	must(t, os.Truncate(path, MaxBytes+1))
	for _, p := range []string{path, filepath.Dir(path)} {
		if err := numbers.Save(p, nil); err == nil {
			t.Errorf("%s was overwritten", p)
		}
	}
}

func FuzzDecodeAcceptsOnlyWhatWasSaved(f *testing.F) {
	_, good := saved(f, 1, 2, 3)
	f.Add(good)
	f.Add(bytes.Replace(good, []byte("[1"), []byte("[7"), 1))
	f.Fuzz(func(t *testing.T, content []byte) {
		if got, err := numbers.decode(content); err == nil && !slices.Equal(got, []int{1, 2, 3}) {
			t.Errorf("accepted %v", got)
		}
	})
}
