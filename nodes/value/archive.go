package value

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"harrier/algo/td"
	"harrier/formats/modelfile"
	"harrier/ros"
)

// archive keeps the model in a file. A file that it cannot continue from is
// left as it is, and the flight goes on without it.
type archive struct {
	path, reward string
	problem      error
	refused      bool
	saving       bool
}

// load returns nil when there is nothing to continue from.
func (a *archive) load() *td.Model {
	if a.path == "" {
		return nil
	}
	f, err := modelfile.Load(a.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case f.Reward != "" && !strings.EqualFold(f.Reward, a.reward):
		f.Model, err = nil, fmt.Errorf("%s was learned with the reward %q, not %q: choose another file", a.path, f.Reward, a.reward)
	case f.Model != nil && !isShare(f.Model.RewardScale.Mean):
		f.Model, err = nil, fmt.Errorf("%s was fitted to rewards that are not from 0 to 1: choose another file", a.path)
	}
	a.problem, a.refused = err, err != nil
	return f.Model
}

func (a *archive) wanted() bool { return a.path != "" && !a.refused }

func (a *archive) save(m *td.Model) error {
	if !a.wanted() {
		return nil
	}
	return modelfile.Save(a.path, modelfile.File{Reward: a.reward, Model: m})
}

// saveLater saves off the control path, unless a save is still under way.
func (a *archive) saveLater(n *ros.Node, l *td.Learner) {
	if !a.wanted() || a.saving {
		return
	}
	a.saving = true
	model := l.Model()
	var err error
	n.Background(func() { err = a.save(model) }, func() { a.saving, a.problem = false, err })
}
