package anytime

import (
	"math"
	"math/rand/v2"
	"time"

	"harrier/algo/flight"
	"harrier/algo/sight"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

// flyer is an aircraft that follows the planner's goals along one endless line,
// and gives verdicts on its pictures. It keeps what it hears.
type flyer struct {
	ros    *ros.Node
	params aircraft.SightParams

	visibilityM float64
	// spoil, if set, alters each verdict. With stubborn, goals are not followed.
	spoil    func(*msgs.CameraQuality)
	stubborn bool
	phase    uint8

	flown, goal flight.Setting
	eastM       float64

	goals    int
	running  string
	progress msgs.Learning
	changes  []msgs.ContextChange
}

const clearM, fogM = 15000, 100

func (f *flyer) start(n *ros.Node) error {
	f.ros, f.phase, f.flown = n, msgs.SurveyStatusLine, flight.Setting{SpeedMps: 15, AltitudeM: 60}
	f.goal = f.flown
	odom := n.NewPublisher[msgs.Odometry]("odom", ros.Sensor)
	verdicts := n.NewPublisher[msgs.CameraQuality]("camera_quality", ros.Sensor)
	status := n.NewPublisher[msgs.SurveyStatus]("survey_status", ros.Sensor)
	n.Subscribe("goal", ros.Reliable, func(m *msgs.Goal) {
		if f.goals++; !f.stubborn {
			f.goal = flight.Setting{SpeedMps: float64(m.SpeedMps), AltitudeM: float64(m.AltitudeM)}
		}
	})
	n.Subscribe("rules/running", ros.Latched, func(m *msgs.String) { f.running = m.Data })
	n.Subscribe("learning", ros.Sensor, func(m *msgs.Learning) { f.progress = *m })
	n.Subscribe("context_change", ros.Reliable, func(m *msgs.ContextChange) { f.changes = append(f.changes, *m) })
	random, last := rand.New(rand.NewPCG(1, 1)), n.Now()
	n.Every(time.Second/4, func() {
		elapsedS := min(n.Now().Sub(last).Seconds(), 10) // a simulated clock starts in 1970
		towards := func(from, to float64) float64 { return from + max(-2*elapsedS, min(to-from, 2*elapsedS)) }
		f.flown = flight.Setting{SpeedMps: towards(f.flown.SpeedMps, f.goal.SpeedMps), AltitudeM: towards(f.flown.AltitudeM, f.goal.AltitudeM)}
		f.eastM += f.flown.SpeedMps * elapsedS
		if n.Now().Unix() != last.Unix() {
			m := f.verdict(last, random)
			status.Publish(&msgs.SurveyStatus{Header: m.Header, Phase: f.phase})
			verdicts.Publish(m)
		}
		last = n.Now()
		m := msgs.Odometry{Header: msgs.NewHeader(last, "map")}
		m.Pose.Pose = msgs.Pose{Position: msgs.Point{X: f.eastM, Z: f.flown.AltitudeM}, Orientation: msgs.Quaternion{W: 1}}
		m.Twist.Twist.Linear.X = f.flown.SpeedMps
		odom.Publish(&m)
	})
	return n.Declare(&f.params, nil)
}

func (f *flyer) verdict(stamp time.Time, random *rand.Rand) *msgs.CameraQuality {
	model := sight.Model{Camera: f.params.Camera, Scene: f.params.Scene, Conditions: sight.Conditions{
		ExtinctionPerM: sight.Koschmieder / f.visibilityM * math.Exp(0.02*random.NormFloat64()),
		Airlight:       0.6, Noise: 0.035, ExposureS: 0.001, SoftnessPx: 0.7, Clutter: 0.2, ShakeRadps: 0.03,
	}}
	quality := model.Quality(f.flown)
	m := &msgs.CameraQuality{Header: msgs.NewHeader(stamp, "camera"), Quality: float32(quality), Usable: quality >= model.Scene.UsableQuality, Contrast: 0.1}
	aircraft.SetConditions(m, sight.Verdict{Conditions: model.Conditions, Haze: sight.Haze{Doubt: 0.08}}, f.flown.AltitudeM)
	if f.spoil != nil {
		f.spoil(m)
	}
	return m
}
