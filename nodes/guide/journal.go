package guide

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"harrier/algo/flight"
	"harrier/algo/route"
	"harrier/formats/mission"
)

// reviewsPerSave bounds what a crash loses, and so what is flown twice.
const reviewsPerSave = 3

// journal keeps the survey's files up to date, off the control path.
type journal struct {
	guide   *guide
	folder  *folder
	began   time.Time    // zero until the first odometry
	rows    bytes.Buffer // of pictures, since the last save
	listing *mission.PictureList
	reviews int
	writing bool
	err     error // of the last write
}

func newJournal(g *guide) (*journal, error) {
	if err := os.MkdirAll(g.params.Folder, 0o755); err != nil {
		return nil, fmt.Errorf("folder: %w", err)
	}
	j := &journal{guide: g, folder: &folder{path: g.params.Folder, origin: g.field.Origin}}
	j.listing = mission.NewPictureList(&j.rows, g.field.Origin)
	g.craft.OnOdometry = func(s flight.State, trusted bool) {
		if trusted && j.began.IsZero() {
			j.open(s.HeightM)
		}
	}
	g.node.OnClose(func() error {
		j.stage()
		return j.folder.write()
	})
	return j, nil
}

// open carries on a recent survey of the same field, or else begins one. It is
// called with the first odometry, by when a simulated clock has been heard.
func (j *journal) open(heightM float64) {
	g := j.guide
	j.begin()
	p, err := j.folder.load()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		g.node.Log().Warn("cannot read the saved progress", "error", err)
	}
	ageS, airborne := j.began.Sub(p.Saved).Seconds(), heightM > airborneM
	// An ended survey is taken up only to finish the flight home.
	if ageS < 0 || ageS > g.params.ResumeS || !p.Area.Equal(g.field.Area) || p.EndedBy != "" && !airborne {
		return
	}
	if err := g.survey.Resume(p.Progress); err != nil {
		g.node.Log().Warn("cannot carry on from the saved progress", "error", err)
		return
	}
	j.began, g.paused, g.reason = p.Began, p.Paused, p.EndedBy
	if airborne {
		g.flown = time.Duration((p.FlownS + ageS) * float64(time.Second))
	}
	if p.EndedBy != "" {
		g.survey.Return()
	}
	g.node.Log().Info("carrying on from saved progress", "covered", g.survey.Map().Covered())
}

func (j *journal) begin() { j.began = j.guide.node.Now() }

func (j *journal) list(p route.Picture, camera string) { j.listing.Add(surveyName(j.began), camera, p) }

func (j *journal) keepUp() {
	if j.reviews++; j.reviews%reviewsPerSave == 0 && (j.guide.survey.Phase() != route.Done || j.err != nil) {
		j.save()
	}
}

func (j *journal) stage() {
	if j.began.IsZero() {
		return
	}
	g := j.guide
	j.folder.stage(&progress{
		Progress: g.survey.Progress(), Area: g.field.Area, Began: j.began, Saved: g.node.Now(),
		FlownS: g.flown.Seconds(), Paused: g.paused, EndedBy: g.reason,
	}, g.survey.Map().Gaps(), j.rows.Bytes())
	j.rows.Reset()
}

func (j *journal) save() {
	if j.stage(); j.writing {
		return
	}
	var err error
	j.writing = true
	j.guide.node.Background(func() { err = j.folder.write() }, func() { j.writing, j.err = false, err })
}
