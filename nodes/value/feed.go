package value

import (
	"time"

	"harrier/algo/reward"
	"harrier/msgs"
)

const maxClasses = 1 << 16

// feed is what is needed to count each picture once. A quality node repeats
// detector/quality on camera_quality, so one picture can come on both.
type feed struct {
	verdictAt  time.Time // arrival of the last camera_quality
	detectorAt time.Time // arrival of the last detector/quality that was counted
	stamp      msgs.Time // of the last camera_quality
	blank      bool
}

func (v *node) onQuality(m *msgs.CameraQuality) {
	now, f := v.ros.Now(), &v.feed
	if m.Header.Stamp == f.stamp && f.stamp != (msgs.Time{}) {
		v.refuse("camera_quality repeats one stamp")
		return
	}
	counted := now.Sub(f.detectorAt).Abs() < v.period()/2
	f.verdictAt, f.detectorAt, f.stamp = now, time.Time{}, m.Header.Stamp
	f.blank = m.Blank
	if !counted {
		v.takeQuality(m.Header.Stamp, float64(m.Quality), m.Usable)
	}
}

func (v *node) onDetector(m *msgs.Float32) {
	now := v.ros.Now()
	if now.Sub(v.feed.verdictAt).Abs() > v.patience() {
		v.feed.detectorAt, v.feed.blank = now, false
		v.takeQuality(msgs.Time{}, float64(m.Data), m.Data >= float32(v.params.Scene.UsableQuality))
	}
}

func (v *node) takeQuality(stamp msgs.Time, quality float64, usable bool) {
	if !isShare(quality) {
		v.refuse("the quality is not a number from 0 to 1")
		return
	}
	v.picture.Quality, v.picture.Usable = quality, usable
	if v.reward.Source() == reward.FromQuality {
		v.score(stamp)
	}
}

func (v *node) onProbabilities(m *msgs.Float32MultiArray) {
	if len(m.Data) > maxClasses {
		v.refuse("detector/probabilities has more than 65536 classes")
		return
	}
	p := &v.picture
	p.Probabilities = p.Probabilities[:0]
	for _, x := range m.Data {
		p.Probabilities = append(p.Probabilities, float64(x))
	}
	if v.reward.Source() == reward.FromProbabilities {
		v.score(msgs.Time{})
	}
}
