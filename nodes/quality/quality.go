// Package quality is the node that judges each picture, and fits the
// conditions in which it was taken.
package quality

import (
	"time"

	"harrier/algo/guard"
	measure "harrier/algo/quality"
	"harrier/algo/sight"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

// Params are the node's parameters.
type Params struct {
	aircraft.SightParams
	Source     string  `param:"source" default:"auto" choices:"auto,pictures,detector" doc:"What judges a picture. auto takes the user's detector while it speaks, and otherwise the pixels."`
	Measure    string  `param:"measure" default:"spectral" readonly:"true" doc:"Quality measure plugin."`
	LeastNoise float64 `param:"least_noise" default:"0" range:"0,1" doc:"Noise to assume at least, as a share of the brightness. Use 0.035, as is done for JPEG, for raw pictures that have been compressed on their way."`
	WindowPx   int     `param:"window_px" default:"0" range:"0,1024" unit:"px" readonly:"true" doc:"If not 0, each picture is a mosaic of full-resolution windows of this side, and camera/preview has the whole view."`
}

type node struct {
	ros     *ros.Node
	params  Params
	craft   *aircraft.Aircraft
	measure measure.Measure
	eye     sight.Eye

	frames     frames
	detectorAt time.Time
	sentAt     time.Time
	// fault is what was wrong with the last input; caveat is what is odd about good ones.
	fault, caveat string

	verdicts *ros.Publisher[msgs.CameraQuality]
	verdict  msgs.CameraQuality
}

// New builds the node.
func New(n *ros.Node) error {
	q := &node{ros: n, fault: "waiting for pictures on topic camera/image_raw or camera/image_raw/compressed, or for detector/quality"}
	if err := n.Declare(&q.params, nil); err != nil {
		return err
	}
	newMeasure, err := measure.Measures.Get(q.params.Measure)
	if err != nil {
		return err
	}
	q.measure = newMeasure()
	q.verdicts = n.NewPublisher[msgs.CameraQuality]("camera_quality", ros.Reliable)
	q.craft = aircraft.Follow(n, &q.params.Params)
	q.subscribeToCamera()
	q.subscribeToDetector()
	n.Diagnose(q.diagnose)
	return nil
}

func (q *node) send() {
	q.verdicts.Publish(&q.verdict)
	q.sentAt, q.fault = q.ros.Now(), ""
}

func (q *node) stale(at time.Time) bool { return guard.Stale(q.ros.Now(), at, q.params.Camera.PeriodS) }

func (q *node) diagnose() (ros.Level, string) {
	switch {
	case q.fault != "":
		return ros.Warn, q.fault
	case q.stale(q.sentAt):
		return ros.Warn, "pictures have stopped, or are slower than camera.period_s"
	}
	return aircraft.Warning(q.caveat, "judging pictures")
}
