package quality

import (
	"math/rand/v2"
	"testing"
	"time"

	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
)

func TestEachPictureIsJudgedOnceWhateverItsDelivery(t *testing.T) {
	for name, c := range map[string]struct {
		qos ros.QoS
		// secondLate is how long after the first copy of a picture the second comes.
		secondLate time.Duration
	}{
		"best effort":            {qos: ros.Sensor},
		"reliable":               {qos: ros.Reliable},
		"reliable and overtaken": {qos: ros.Reliable, secondLate: 1500 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			g := lockstep.New(time.Unix(1000, 0))
			copies := 0
			g.Fault = func(m *lockstep.Message) (delay time.Duration, drop bool) {
				if m.Topic == "/camera/image_raw" {
					copies++
					return time.Duration(1-copies%2) * c.secondLate, false
				}
				return 0, false
			}
			sent, judged := 0, 0
			camera := func(n *ros.Node) error {
				n.Subscribe("camera_quality", ros.Reliable, func(*msgs.CameraQuality) { judged++ })
				out, pixels := n.NewPublisher[msgs.Image]("camera/image_raw", c.qos), rand.NewChaCha8([32]byte{})
				n.Every(time.Second, func() {
					m := &msgs.Image{Header: msgs.NewHeader(n.Now(), ""), Width: 320, Height: 240, Step: 320, Encoding: "mono8", Data: make([]byte, 320*240)}
					_, _ = pixels.Read(m.Data)
					out.Publish(m)
					sent++
				})
				return nil
			}
			for _, err := range []error{g.Start("quality", ros.Options{}, New), g.Start("camera", ros.Options{}, camera)} {
				if err != nil {
					t.Fatal(err)
				}
			}
			g.Advance(6900 * time.Millisecond)
			if err := g.Close(); err != nil || judged != sent || sent == 0 {
				t.Errorf("%d verdicts on %d pictures, and the error %v", judged, sent, err)
			}
		})
	}
}
