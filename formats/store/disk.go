package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// lockWait bounds the wait for a writer that has stalled. One that has died
// holds nothing, since the system releases its lock.
const lockWait = 20 * time.Second

// lock keeps other writers from path until the result is closed.
func lock(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := openLock(path)
	if err != nil {
		return nil, err
	}
	for start := time.Now(); time.Since(start) < lockWait; time.Sleep(time.Millisecond) {
		if err = tryLock(file); err == nil {
			return file, nil
		}
		if !errors.Is(err, errBusy) {
			break
		}
	}
	file.Close()
	return nil, fmt.Errorf("cannot lock %s against other writers: %w", file.Name(), err)
}

// followLinks makes a save replace a link's target and not the link.
func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// replace gives path new content in one step, keeping its permissions. The
// lock must be held: it lets the temporary file have one name, so that crashes
// do not pile them up.
func replace(path string, content []byte) error {
	temporary := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".saving")
	mode := os.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	os.Remove(temporary)
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = renameDurably(temporary, path)
	}
	if err != nil {
		os.Remove(temporary)
	}
	return err
}
