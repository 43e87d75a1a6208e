// Package modelfile keeps a value model on disk.
package modelfile

import (
	"errors"
	"fmt"

	"harrier/algo/td"
	"harrier/formats/store"
)

// Inputs is the size of a stored model's state: speed, then altitude.
const Inputs = 2

// File is a model with the name of the reward plugin that it learned from. A
// model fitted to a log names none.
type File struct {
	Reward string    `json:"reward,omitempty"`
	Model  *td.Model `json:"model"`
}

var format = store.Format[File]{Name: "value model", Version: 1}

// Load reads and checks a file. For a damaged one it returns the last good
// state, if there is one, beside the error.
func Load(path string) (File, error) {
	backed := format
	backed.Backup = true
	f, err := backed.Load(path)
	if f.Model == nil && err != nil {
		return File{}, err
	}
	if fault := f.check(); fault != nil {
		return File{}, fmt.Errorf("value model %s is %w: %w", path, store.ErrDamaged, fault)
	}
	return f, err
}

func (f File) check() error {
	if f.Model == nil || len(f.Model.StateScale) != Inputs {
		return errors.New("it holds no model of speed and altitude")
	}
	return f.Model.Restore()
}

// Save replaces a good or absent file. What was learned in flight cannot be
// fitted again from a log, so it gets a second copy.
func Save(path string, f File) error {
	out := format
	out.Backup = f.Reward != ""
	return out.Save(path, f)
}
