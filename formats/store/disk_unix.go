//go:build unix

package store

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

const errBusy = unix.EWOULDBLOCK

// openLock opens the file's folder, since the file itself is replaced by each
// save, and a lock file would be left lying beside it.
func openLock(path string) (*os.File, error) { return os.Open(filepath.Dir(path)) }

func tryLock(file *os.File) error { return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) }

func renameDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}
