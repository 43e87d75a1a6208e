// Package casefile keeps a case base on disk.
package casefile

import (
	"errors"
	"io/fs"

	"harrier/algo/cases"
	"harrier/formats/store"
)

var format = store.Format[[]cases.Case]{Name: "case base", Version: 1, Backup: true}

// Load merges the file's cases into base. An absent file has none. For a
// damaged file it merges the last good state, and still returns the error.
func Load(path string, base *cases.Base) error {
	stored, err := format.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	_, refused := base.Merge(stored...)
	return errors.Join(err, refused)
}

// Save merges the file's cases into base and writes the result, so that
// processes which share a file keep, and gain, each other's cases.
func Save(path string, base *cases.Base) error {
	return format.Update(path, func(stored *[]cases.Case) error {
		_, err := base.Merge(*stored...)
		*stored = base.All()
		return err
	})
}
