package aircraft

import (
	"time"

	"harrier/algo/flight"
	"harrier/algo/guard"
	"harrier/msgs"
	"harrier/ros"
)

// pictureDelayS is the delay that any camera is allowed, however short its period.
const pictureDelayS = 2

// GuardConfig is the guard's settings under these parameters, with no fence.
func (p *Params) GuardConfig(g guard.Params) guard.Config {
	return guard.Config{Limits: p.Limits, Camera: p.Camera, Params: g}
}

// SubscribeToPictures subscribes twice. Only best effort hears every camera,
// but it loses a picture that overflows the socket's buffer, as most raw ones
// do. So while a camera delivers reliably, that copy is the one taken. Its first
// picture may come by both.
func SubscribeToPictures[M any, P msgs.Pointer[M]](n *ros.Node, camera *flight.Camera, topic string, take func(*M)) {
	var reliableAt time.Time
	n.Subscribe[M, P](topic, ros.Reliable.Keep(1), func(m *M) {
		reliableAt = n.Now()
		take(m)
	})
	n.Subscribe[M, P](topic, ros.Sensor.Keep(1), func(m *M) {
		if guard.Stale(n.Now(), reliableAt, camera.PeriodS) {
			take(m)
		}
	})
}

// ShowPictures subscribes to camera_quality and shows each verdict to the
// guard, then to next if that is not nil. A verdict on a picture that is
// repeated or late goes to neither, and so counts as missed.
func (a *Aircraft) ShowPictures(g *guard.Guard, next func(*msgs.CameraQuality)) {
	var (
		last   msgs.Time
		seenAt time.Time
		fault  = "waiting for verdicts on topic camera_quality"
	)
	a.node.Subscribe("camera_quality", ros.Sensor, func(m *msgs.CameraQuality) {
		fault, last = a.untimely(m.Header.Stamp, last), m.Header.Stamp
		if fault != "" {
			return
		}
		seenAt, fault = a.node.Now(), "verdicts on topic camera_quality have stopped, or are slower than camera.period_s"
		g.Observe(seenAt, pictureOf(m))
		if next != nil {
			next(m)
		}
	})
	a.node.Diagnose(func() (ros.Level, string) {
		if guard.Stale(a.node.Now(), seenAt, a.params.Camera.PeriodS) {
			return ros.Warn, fault
		}
		return ros.OK, "pictures are arriving"
	})
}

// pictureOf leaves out the measures of a blank picture, whose noise would pass for a gain in contrast.
func pictureOf(m *msgs.CameraQuality) guard.Picture {
	if m.Blank {
		return guard.Picture{Blank: true, VisibilityM: float64(m.VisibilityM)}
	}
	return guard.Picture{Usable: m.Usable, Quality: float64(m.Quality), Transmission: float64(m.Transmission),
		Contrast: float64(m.Contrast), VisibilityM: float64(m.VisibilityM)}
}

// untimely says what is wrong with a picture's stamp, or is "".
func (a *Aircraft) untimely(stamp, last msgs.Time) string {
	s, trusted := a.State()
	switch {
	case stamp == msgs.Time{}:
	case stamp == last:
		return "the camera is stuck: its pictures have one stamp"
	case trusted && s.Time.Sub(stamp.Time()).Abs().Seconds() > max(guard.MissedPeriods*a.params.Camera.PeriodS, pictureDelayS):
		return "pictures arrive late, or are not stamped by the odometry's clock"
	}
	return ""
}
