package quality

import (
	"harrier/msgs"
	"harrier/ros"
)

func (q *node) subscribeToDetector() {
	ros.Subscribe(q.ros, "detector/quality", ros.Sensor, func(m *msgs.Float32) { q.onDetector(m.Data) })
	ros.Subscribe(q.ros, "detector/probabilities", ros.Sensor, func(m *msgs.Float32MultiArray) {
		// The chance that the likeliest class is right. Percentages serve as well.
		var sum, likeliest float32
		for _, p := range m.Data {
			if sum, likeliest = sum+p, max(likeliest, p); p < 0 {
				q.onDetector(-1)
				return
			}
		}
		q.onDetector(likeliest / sum)
	})
}

func (q *node) onDetector(quality float32) {
	if q.params.Source == "pictures" {
		return
	}
	if sound := quality >= 0 && quality <= 1; !sound {
		q.fault = "the detector's quality is not a number from 0 to 1"
		return
	}
	q.detectorAt = q.ros.Now()
	// A detector's word has no stamp, and is taken to be about the present.
	stamp := q.detectorAt
	if s, trusted := q.craft.State(); trusted {
		stamp = s.Time
	}
	if header := msgs.NewHeader(stamp, ""); header.Stamp != q.verdict.Header.Stamp {
		q.verdict = msgs.CameraQuality{Header: header, Quality: quality, Usable: float64(quality) >= q.params.Scene.UsableQuality}
		q.send()
	}
}

// deferring reports whether the detector, and not the pixels, judges pictures now.
func (q *node) deferring() bool {
	return q.params.Source == "detector" || q.params.Source == "auto" && !q.stale(q.detectorAt)
}
