// Package store keeps learned state in files that survive a crash, a full disk
// and a second writer.
//
// A file is JSON that names its format and version and carries a checksum of
// its data. It is only ever replaced whole, under a lock, and never when it is
// damaged, newer than this program, or of another format.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// MaxBytes is the size of the largest file that is read or written.
const MaxBytes = 64 << 20

// The reasons for refusing a file. An absent file is fs.ErrNotExist.
var (
	ErrDamaged = errors.New("damaged or of another kind")
	ErrNewer   = errors.New("written by a newer version of Harrier")
)

// Format is one kind of file, holding a T as JSON.
type Format[T any] struct {
	// Name is written in the file and used in errors, such as "case base".
	Name string
	// Version is the version written. Older ones are read into the same T.
	Version int
	// Backup keeps a second copy beside the file, with ".bak" added to its
	// name, for state that could not be made again.
	Backup bool
}

type envelope struct {
	Format  string          `json:"format"`
	Version int             `json:"version"`
	SHA256  string          `json:"sha256"`
	Data    json.RawMessage `json:"data"`
}

// Load reads a file. With ErrDamaged it returns the backup's value if there is
// a good one, and otherwise, as with every other error, the zero value.
func (f Format[T]) Load(path string) (T, error) {
	path = followLinks(path)
	value, err := f.read(path)
	if f.Backup && (errors.Is(err, ErrDamaged) || errors.Is(err, errEmpty)) {
		if last, backupErr := f.read(backupPath(path)); backupErr == nil {
			return last, fmt.Errorf("%s %s is %w: its last good state is in %s, which you can copy over it", f.Name, path, ErrDamaged, backupPath(path))
		}
	}
	return value, err
}

// Save replaces a good or absent file with value.
func (f Format[T]) Save(path string, value T) error {
	return f.Update(path, func(stored *T) error {
		*stored = value
		return nil
	})
}

// Update reads the file, lets change merge into its value, and writes that
// back, all under a lock, so that no writer loses another's work. An absent
// file gives the zero value, and its folder is made. When Update returns nil,
// the new state is on the disk; otherwise the file holds the old or the new
// state, whole.
func (f Format[T]) Update(path string, change func(*T) error) error {
	path = followLinks(path)
	held, err := lock(path)
	if err != nil {
		return fmt.Errorf("saving the %s: %w", f.Name, err)
	}
	defer held.Close()
	value, err := f.Load(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("not overwritten: %w", err)
	}
	if err := change(&value); err != nil {
		return err
	}
	content, err := f.encode(value)
	if err == nil {
		err = replace(path, content)
	}
	if err == nil && f.Backup {
		err = replace(backupPath(path), content)
	}
	if err != nil {
		return fmt.Errorf("saving the %s: %w", f.Name, err)
	}
	return nil
}

func backupPath(path string) string { return path + ".bak" }

// An empty file, such as mktemp makes, holds nothing to lose.
var errEmpty = fmt.Errorf("empty, as if the %w", fs.ErrNotExist)

func (f Format[T]) read(path string) (value T, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return value, fmt.Errorf("%s: %w", f.Name, err)
	case !info.Mode().IsRegular():
		return value, fmt.Errorf("%s %s is not an ordinary file", f.Name, path)
	case info.Size() > MaxBytes:
		return value, fmt.Errorf("%s %s is larger than %d MiB", f.Name, path, MaxBytes>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return value, fmt.Errorf("%s: %w", f.Name, err)
	}
	if value, err = f.decode(content); err != nil {
		return value, fmt.Errorf("%s %s is %w", f.Name, path, err)
	}
	return value, nil
}

func (f Format[T]) encode(value T) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	content, err := json.Marshal(envelope{f.Name, f.Version, checksum(data), data})
	if len(content) >= MaxBytes {
		return nil, fmt.Errorf("it would be larger than %d MiB", MaxBytes>>20)
	}
	return append(content, '\n'), err
}

func (f Format[T]) decode(content []byte) (zero T, err error) {
	var e envelope
	if len(content) == 0 {
		return zero, errEmpty
	}
	err = json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &e)
	switch {
	case e.Format == f.Name && e.Version > f.Version:
		return zero, fmt.Errorf("%w: it has version %d, and this program reads up to %d", ErrNewer, e.Version, f.Version)
	case err != nil:
		return zero, fmt.Errorf("%w: %w", ErrDamaged, err)
	case e.Format != f.Name || e.Version < 1:
		return zero, fmt.Errorf("%w: its format is %.40q, version %d", ErrDamaged, e.Format, e.Version)
	}
	// Indenting the file or changing its line ends does not damage it.
	var data bytes.Buffer
	if json.Compact(&data, e.Data) != nil || checksum(data.Bytes()) != e.SHA256 {
		return zero, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	var value T
	if err := json.Unmarshal(e.Data, &value); err != nil {
		return zero, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return value, nil
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
