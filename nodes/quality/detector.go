package quality

import (
	"slices"

	"harrier/msgs"
	"harrier/ros"
)

func (q *node) subscribeToDetector() {
	q.ros.Subscribe("detector/quality", ros.Sensor, func(m *msgs.Float32) { q.onDetector(m.Data) })
	q.ros.Subscribe("detector/probabilities", ros.Sensor, func(m *msgs.Float32MultiArray) { q.onDetector(likeliest(m.Data)) })
}

// likeliest is the chance that the likeliest class is right, or -1 for what are
// not probabilities or percentages. Those that fall short of the whole are not
// scaled up to it: a detector that sees nothing gives every class next to none.
func likeliest(probabilities []float32) float32 {
	if len(probabilities) == 0 || slices.Min(probabilities) < 0 {
		return -1
	}
	var sum float32
	for _, p := range probabilities {
		sum += p
	}
	greatest, whole := slices.Max(probabilities), float32(1)
	if greatest > 1.001 {
		whole = 100
	}
	return greatest / max(sum, whole)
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
