package guide

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/paulmach/orb"

	"harrier/algo/field"
	"harrier/algo/route"
	"harrier/formats/mission"
	"harrier/formats/store"
)

// progress is what a restarted node needs in order to carry on.
type progress struct {
	route.Progress
	Area    orb.MultiPolygon `json:"area"`
	Began   time.Time        `json:"began"`
	Saved   time.Time        `json:"saved"`
	FlownS  float64          `json:"flown_s"`
	Paused  bool             `json:"paused"`
	EndedBy string           `json:"ended_by"`
}

var progressFormat = store.Format[progress]{Name: "survey progress", Version: 1, Backup: true}

// maxWaitingBytes bounds the rows kept while the disk refuses them: a day's.
const maxWaitingBytes = 16 << 20

func surveyName(began time.Time) string { return began.UTC().Format("20060102T150405Z") }

// folder is an aircraft's files. What is staged by the node is written by
// another goroutine, and staging never waits for the disk.
type folder struct {
	path   string
	origin *field.Origin

	writing sync.Mutex
	staging sync.Mutex // guards what follows
	next    *progress
	gaps    orb.MultiPolygon
	rows    []byte
}

func (f *folder) file(name string) string { return filepath.Join(f.path, name) }

func (f *folder) load() (progress, error) { return progressFormat.Load(f.file("progress.json")) }

func (f *folder) stage(p *progress, gaps orb.MultiPolygon, rows []byte) {
	f.staging.Lock()
	defer f.staging.Unlock()
	f.next, f.gaps = p, gaps
	if len(f.rows) < maxWaitingBytes {
		f.rows = append(f.rows, rows...)
	}
}

// write saves what has been staged, and whatever is staged meanwhile.
func (f *folder) write() error {
	f.writing.Lock()
	defer f.writing.Unlock()
	for {
		f.staging.Lock()
		p, gaps, rows := f.next, f.gaps, f.rows
		f.next = nil
		f.staging.Unlock()
		if p == nil {
			return nil
		}
		written, err := mission.AppendPictures(f.file("pictures.csv"), rows)
		f.staging.Lock()
		f.rows = slices.Delete(f.rows, 0, written)
		f.staging.Unlock()
		if err = errors.Join(err, f.writeGaps(p.Began, gaps), progressFormat.Save(f.file("progress.json"), *p)); err != nil {
			return err
		}
	}
}

func (f *folder) writeGaps(began time.Time, gaps orb.MultiPolygon) error {
	content, err := mission.GapsGeoJSON(gaps, f.origin)
	if err != nil {
		return err
	}
	if err := os.WriteFile(f.file(".gaps"), content, 0o644); err != nil {
		return err
	}
	return os.Rename(f.file(".gaps"), f.file("gaps-"+surveyName(began)+".geojson"))
}
