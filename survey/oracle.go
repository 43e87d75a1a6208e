package survey

import (
	"harrier/algo/flight"
	"harrier/algo/pilot"
	"harrier/algo/sight"
	"harrier/msgs"
	"harrier/nodes/planner"
	"harrier/ros"
	"harrier/worlds/camera"
	"harrier/worlds/judge"
	"harrier/worlds/rig"
	"harrier/worlds/scenario"
)

// oracle knows the true weather where it is, takes the fastest setting that
// the judge passes in it, and knows which of its pictures are good. It has the
// same guard and guide as the others. It is a yardstick, and cannot fly.
func (s *Survey) oracle() crew {
	usable := ros.Defaults[sight.Scene]().UsableQuality
	good := func(flown flight.Setting, w scenario.Weather) bool {
		const slack = 1.01
		best := s.table.Best(w)
		return flown.SpeedMps <= slack*best.SpeedMps && flown.AltitudeM <= slack*best.AltitudeM || s.table.Passes(flown, judge.Steady(w), usable)
	}
	return crew{
		policy: Oracle, nodes: plainNodes, blind: true, params: map[string]any{"use_value": false},
		standIns: func(r *rig.Rig) map[string]func(*ros.Node) error {
			return map[string]func(*ros.Node) error{
				"quality": verdicts(r, good),
				"planner": planner.With(func(*ros.Node, *planner.Params) (planner.Method, error) { return seer{r, s.table}, nil }),
			}
		},
	}
}

type seer struct {
	rig   *rig.Rig
	table *judge.Table
}

func (s seer) Decide(*pilot.Observation) flight.Setting { return s.table.Best(s.rig.Weather()) }

// verdicts stands in for the quality node, and judges each photograph without its pixels.
func verdicts(r *rig.Rig, good func(flight.Setting, scenario.Weather) bool) func(*ros.Node) error {
	return func(n *ros.Node) error {
		out := n.NewPublisher[msgs.CameraQuality]("camera_quality", ros.Reliable)
		var m msgs.CameraQuality
		r.OnShot = func(shot *camera.Shot, w scenario.Weather) {
			transmission := float32(shot.Transmission)
			m = msgs.CameraQuality{Header: msgs.NewHeader(shot.State.Time, "camera"), Transmission: transmission, Contrast: transmission}
			if m.Usable = good(flight.Setting{SpeedMps: shot.State.SpeedMps(), AltitudeM: shot.State.HeightM}, w); m.Usable {
				m.Quality = judge.TablePass
			}
			out.Publish(&m)
		}
		return nil
	}
}
