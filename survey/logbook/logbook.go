package logbook

import (
	"slices"
	"time"

	"harrier/algo/flight"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

// Logbook writes a Flight from the topics.
type Logbook struct {
	Flight

	now     func() time.Time
	craft   *aircraft.Tracker
	start   time.Time
	byStamp map[msgs.Time]int
	goal    Sample // The last goal, in a sample's fields.
	album   album
}

// Open has a node keep a logbook. p says how the aircraft reports its state,
// and now is the clock that stamps it.
func Open(n *ros.Node, p *aircraft.Params, now func() time.Time) *Logbook {
	l := &Logbook{Flight: Flight{Camera: p.Camera, Limits: p.Limits}, now: now, craft: aircraft.NewTracker(&p.Odometry), byStamp: map[msgs.Time]int{}}
	n.Subscribe("odom", ros.Sensor, func(m *msgs.Odometry) { l.craft.Odometry(now(), m) })
	n.Subscribe("twist", ros.Sensor, func(m *msgs.TwistStamped) { l.craft.Twist(now(), m) })
	n.Subscribe("pose", ros.Sensor, func(m *msgs.PoseStamped) { l.craft.Pose(now(), m) })
	n.Subscribe("range", ros.Sensor, func(m *msgs.Range) { l.craft.Range(now(), m) })
	aircraft.SubscribeToPictures(n, &p.Camera, "camera/image_raw", l.album.onFrame)
	aircraft.SubscribeToPictures(n, &p.Camera, "camera/image_raw/compressed", l.album.onCompressed)
	n.Subscribe("camera/preview", ros.Sensor, l.album.onPreview)
	n.Subscribe("camera_quality", ros.Sensor, l.onQuality)
	n.Subscribe("goal", ros.Reliable, l.onGoal)
	n.Subscribe("value", ros.Sensor, func(m *msgs.Value) {
		if s := l.sample(m.Header.Stamp); s != nil {
			s.Reward, s.Value, s.Context = float64(m.Reward), aircraft.ValueOf(m).Forecast, slices.Clone(m.Context)
		}
	})
	n.Subscribe("photo", ros.Reliable.Keep(10_000), func(m *msgs.Photo) {
		if s := l.sample(m.Header.Stamp); s != nil {
			s.Kept = m.Kept
		}
	})
	n.Subscribe("context_change", ros.Reliable, func(m *msgs.ContextChange) {
		l.Changes = append(l.Changes, Change{m.Header.Stamp.Time().Sub(l.start).Seconds(), m.What})
	})
	n.Subscribe("rules/running", ros.Latched, func(m *msgs.String) {
		l.Rules = append(l.Rules, Rules{l.lastS(), m.Data})
	})
	return l
}

// Close returns the flight, with its pictures.
func (l *Logbook) Close() *Flight {
	for _, p := range l.album.kept {
		if i, ok := l.byStamp[p.stamp]; ok {
			l.Pictures = append(l.Pictures, Picture{Sample: i, Frame: p.frame, Preview: p.preview})
		}
	}
	return &l.Flight
}

func (l *Logbook) sample(stamp msgs.Time) *Sample {
	if i, ok := l.byStamp[stamp]; ok {
		return &l.Samples[i]
	}
	return nil
}

// lastS is the time of the latest picture.
func (l *Logbook) lastS() float64 {
	if len(l.Samples) == 0 {
		return 0
	}
	return l.Samples[len(l.Samples)-1].TimeS
}

func (l *Logbook) onQuality(m *msgs.CameraQuality) {
	state, ok := l.craft.At(l.now(), m.Header.Stamp.Time())
	if !ok {
		return
	}
	if l.start.IsZero() {
		l.start = state.Time
	}
	l.byStamp[m.Header.Stamp] = len(l.Samples)
	l.Samples = append(l.Samples, Sample{
		TimeS: state.Time.Sub(l.start).Seconds(), State: state, Goal: l.goal.Goal, Guard: l.goal.Guard, Fired: l.goal.Fired,
		Quality: float64(m.Quality), BlurPx: float64(m.BlurPx), Transmission: float64(m.Transmission), Noise: float64(m.Noise),
		VisibilityM: float64(m.VisibilityM), Usable: m.Usable,
	})
}

func (l *Logbook) onGoal(m *msgs.Goal) {
	l.goal = Sample{Goal: flight.Setting{SpeedMps: float64(m.SpeedMps), AltitudeM: float64(m.AltitudeM)}, Guard: m.Guard}
	for i := range min(len(m.Rules), len(m.Strengths)) {
		l.goal.Fired = append(l.goal.Fired, Fired{m.Rules[i], float64(m.Strengths[i])})
	}
	if len(l.Samples) > 0 {
		s := &l.Samples[len(l.Samples)-1]
		s.Goal, s.Guard, s.Fired = l.goal.Goal, l.goal.Guard, l.goal.Fired
	}
}
