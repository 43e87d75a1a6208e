// Package aircraft is what every node knows of the aircraft: the parameters
// that they have to agree on, its state, and whether it is surveying.
package aircraft

import (
	"harrier/algo/flight"
	"harrier/msgs"
	"harrier/ros"
)

// Aircraft follows the aircraft for one node, and tells its diagnostics when
// odometry or the height above ground cannot be trusted.
type Aircraft struct {
	node    *ros.Node
	params  *Params
	tracker *Tracker
	frame   string
	survey  survey
	// OnOdometry, if set, is called after each odometry message with the
	// results of State.
	OnOdometry func(s flight.State, trusted bool)
}

// Follow subscribes to odom, or to pose and twist, and to range. It follows
// changes to p.
func Follow(n *ros.Node, p *Params) *Aircraft {
	a := &Aircraft{node: n, params: p, tracker: NewTracker(&p.Odometry)}
	if p.Odometry.Source == "pose_twist" {
		n.Subscribe("twist", ros.Sensor, func(m *msgs.TwistStamped) { a.tracker.Twist(n.Now(), m) })
		n.Subscribe("pose", ros.Sensor, func(m *msgs.PoseStamped) {
			a.tracker.Pose(n.Now(), m)
			a.heard(m.Header.FrameID)
		})
	} else {
		n.Subscribe("odom", ros.Sensor, func(m *msgs.Odometry) {
			a.tracker.Odometry(n.Now(), m)
			a.heard(m.Header.FrameID)
		})
	}
	n.Subscribe("range", ros.Sensor, func(m *msgs.Range) { a.tracker.Range(n.Now(), m) })
	n.Diagnose(func() (ros.Level, string) { return Warning(a.tracker.Problem(n.Now()), "odometry is trusted") })
	return a
}

func (a *Aircraft) heard(frame string) {
	a.frame = frame
	if a.OnOdometry != nil {
		a.OnOdometry(a.State())
	}
}

// State returns the latest trusted state, and false when it is stale or in
// doubt: then nothing may be flown on it or learned from it.
func (a *Aircraft) State() (flight.State, bool) { return a.tracker.State(a.node.Now()) }

// At returns the state at a stamp of the last ten seconds, such as a
// picture's, and false if odometry was not trusted then or is not now.
func (a *Aircraft) At(stamp msgs.Time) (flight.State, bool) {
	return a.tracker.At(a.node.Now(), stamp.Time())
}

// Frame is the name of the odometry's frame, or "" until it has been heard.
func (a *Aircraft) Frame() string { return a.frame }

// Warning is a diagnosis: a warning if there is a problem, and otherwise fine.
func Warning(problem, fine string) (ros.Level, string) {
	if problem != "" {
		return ros.Warn, problem
	}
	return ros.OK, fine
}
