package route

import (
	"errors"
	"slices"

	"harrier/algo/field"
)

// Progress is what a survey needs in order to carry on in another process.
type Progress struct {
	// Left is the ground with no usable picture, in the map's columns.
	Left  []field.Spans `json:"left"`
	Round int           `json:"round"`
	Home  [2]float64    `json:"home"`
}

// Progress returns a copy of the survey's progress.
func (s *Survey) Progress() Progress {
	return Progress{Left: s.Map().Clone().Columns, Round: s.round, Home: point(s.home)}
}

// Resume carries on from the progress of a survey of the same field. Call it
// before the first step.
func (s *Survey) Resume(p Progress) error {
	m := s.Map()
	if len(p.Left) != len(m.Columns) {
		return errors.New("it was made with another camera or lowest altitude")
	}
	for i, spans := range p.Left {
		m.Columns[i] = slices.Clone(spans)
	}
	s.round, s.home, s.homeSet = p.Round, vec(p.Home), true
	return nil
}

// ShareHome makes the survey return to the same place as an earlier one of the
// same field.
func (s *Survey) ShareHome(earlier *Survey) { s.home, s.homeSet = earlier.home, earlier.homeSet }
