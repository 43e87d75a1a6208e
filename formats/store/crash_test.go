//go:build unix

package store

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// TestMain doubles as a writer: it appends the list's length to the list so
// many times, and prints each length that has been saved.
func TestMain(m *testing.M) {
	path := os.Getenv("STORE_TEST_FILE")
	if path == "" {
		os.Exit(m.Run())
	}
	saves, _ := strconv.Atoi(os.Getenv("STORE_TEST_SAVES"))
	for range saves {
		length := 0
		err := numbers.Update(path, func(v *[]int) error {
			*v = append(*v, len(*v))
			length = len(*v)
			return nil
		})
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		fmt.Println(length)
	}
}

func writer(path string, saves int) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "STORE_TEST_FILE="+path, "STORE_TEST_SAVES="+strconv.Itoa(saves))
	cmd.Stderr = os.Stderr
	return cmd
}

func TestKillsDuringSavesLoseNothingThatWasSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "list.json")
	random := rand.New(rand.NewPCG(1, 1))
	kills := 1000
	if testing.Short() {
		kills = 50
	}
	for kill := range kills {
		cmd := writer(path, 1<<30)
		out, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		lines := bufio.NewScanner(out)
		if !lines.Scan() {
			t.Fatalf("after kill %d, the next writer could not save", kill)
		}
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		must(t, cmd.Process.Kill())
		acknowledged, _ := strconv.Atoi(lines.Text())
		for lines.Scan() {
			acknowledged, _ = strconv.Atoi(lines.Text())
		}
		_ = cmd.Wait() // it reports the kill
		if got, err := numbers.Load(path); err != nil || len(got) < acknowledged {
			t.Fatalf("after kill %d: %d of %d entries, %v", kill, len(got), acknowledged, err)
		}
	}
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) > 4 {
		t.Errorf("temporary files pile up: %v", left)
	}
}

func TestTwoProcessesOnOneFileLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "list.json")
	a, b := writer(path, 60), writer(path, 60)
	must(t, a.Start())
	must(t, b.Run())
	must(t, a.Wait())
	if got, err := numbers.Load(path); err != nil || len(got) != 120 {
		t.Errorf("%d of 120 entries, %v", len(got), err)
	}
}

// A limit on file size makes a write fail part way, as a full disk does, and
// needs no privilege.
func TestFullDiskKeepsTheLastGoodState(t *testing.T) {
	path, _ := saved(t, 1, 2)
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := numbers.Save(path, make([]int, 1<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if err == nil {
		t.Fatal("the save reported no error")
	}
	wantStored(t, path, 1, 2)
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 2 {
		t.Errorf("the failed save still takes up space: %v", left)
	}
	must(t, numbers.Save(path, []int{3}))
}

func TestSaveKeepsALinkAndThePermissions(t *testing.T) {
	path, _ := saved(t, 1)
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(path, link))
	must(t, os.Chmod(path, 0o600))
	must(t, numbers.Save(link, []int{2}))
	wantStored(t, path, 2)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
}
