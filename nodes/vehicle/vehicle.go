// Package vehicle is the last node before the aircraft. It passes goals or
// setpoints through the guard, and on to an autonomy stack through an adapter.
package vehicle

import (
	"fmt"
	"math"
	"time"

	"github.com/paulmach/orb"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/algo/guard"
	"harrier/algo/number"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

// period is the usual time between commands when no request prompts one.
const period = 100 * time.Millisecond

type vehicle struct {
	node     *ros.Node
	params   Params
	aircraft *aircraft.Aircraft
	guard    *guard.Guard
	field    *field.Field // nil when none is given

	adapter Adapter
	pacer   Pacer // one of these two is the adapter, and the other is nil
	steerer Steerer
	authority

	goalMps    float64
	goalHolds  bool
	goalAt     time.Time
	setpoint   msgs.Twist
	setpointAt time.Time

	state     flight.State
	why       guard.Reason
	commanded bool // since the timer last fired
}

// New builds the node.
func New(n *ros.Node) error {
	v := &vehicle{node: n}
	if err := n.Declare(&v.params, func() error { return v.guard.Configure(v.guardConfig()) }); err != nil {
		return err
	}
	if err := v.startGuard(); err != nil {
		return err
	}
	if err := v.connect(); err != nil {
		return err
	}
	v.aircraft = aircraft.Follow(n, &v.params.Params)
	v.aircraft.ShowPictures(v.guard, nil)
	n.Subscribe("goal", ros.Sensor, v.onGoal)
	if v.steerer != nil {
		n.Subscribe("setpoint", ros.Sensor, v.onSetpoint)
	}
	n.Every(period, func() {
		if !v.commanded {
			v.command()
		}
		v.commanded = false
	})
	v.reportOnSurvey()
	v.serveOperator()
	n.Diagnose(v.diagnose)
	return nil
}

func (v *vehicle) startGuard() (err error) {
	if v.params.Field.Given() {
		if v.field, err = v.params.Field.Load(); err != nil {
			return err
		}
	}
	v.guard, err = guard.New(v.guardConfig())
	return err
}

func (v *vehicle) guardConfig() guard.Config {
	config := v.params.GuardConfig(v.params.Guard)
	config.NeedsFloor = true
	if v.field != nil {
		config.Fence = v.field.Fence
	}
	return config
}

func (v *vehicle) connect() error {
	build, err := Adapters.Get(v.params.Adapter)
	if err != nil {
		return err
	}
	if v.adapter, err = build(v.node, &v.params); err != nil {
		return err
	}
	switch adapter := v.adapter.(type) {
	case Steerer:
		v.steerer = adapter
	case Pacer:
		v.pacer = adapter
	default:
		return fmt.Errorf("vehicle adapter %q is neither a Pacer nor a Steerer", v.params.Adapter)
	}
	return nil
}

func (v *vehicle) onGoal(m *msgs.Goal) {
	v.goalMps, v.goalHolds, v.goalAt = float64(m.SpeedMps), m.Hold, v.node.Now()
	if v.pacer != nil {
		v.command()
	}
}

func (v *vehicle) onSetpoint(m *msgs.TwistStamped) {
	v.setpoint, v.setpointAt = m.Twist, v.node.Now()
	v.command()
}

// command is the control step.
func (v *vehicle) command() {
	v.commanded = true
	now := v.node.Now()
	var trusted bool
	v.state, trusted = v.aircraft.State()
	v.decideControl(trusted)
	switch stale := v.stale(now, trusted); {
	case v.inControl && v.steerer != nil:
		v.steer(now, stale)
	case v.inControl:
		v.pace(now, stale)
	case v.steerer != nil && v.paused == "":
		v.steerer.Standby()
	}
}

// stale names the most serious of the inputs that the guard cannot watch itself.
func (v *vehicle) stale(now time.Time, trusted bool) guard.Reason {
	switch {
	case !trusted:
		return guard.StaleOdometry
	case v.steerer != nil && guard.Stale(now, v.setpointAt, max(v.params.Odometry.PeriodS, period.Seconds())):
		return guard.StaleSetpoint
	case guard.Stale(now, v.goalAt, v.params.Camera.PeriodS):
		return guard.StaleGoal
	case v.goalHolds:
		return guard.HeldGoal
	}
	return guard.None
}

func (v *vehicle) steer(now time.Time, stale guard.Reason) {
	m := Motion{From: v.state, Frame: v.aircraft.Frame(), Trusted: stale != guard.StaleOdometry}
	m.Velocity, v.why = v.guard.Velocity(now, flight.Vec(v.setpoint.Linear), v.state, stale)
	if rate := v.setpoint.Angular.Z; stale < guard.StaleSetpoint && !math.IsNaN(rate) {
		m.YawRateRadps = number.Clamp(rate, -v.params.YawRateRadps, v.params.YawRateRadps)
	}
	v.steerer.Steer(m)
}

func (v *vehicle) pace(now time.Time, stale guard.Reason) {
	// The stack keeps its own altitude, so the speed has to suit the present one.
	want, state := flight.Setting{SpeedMps: min(v.goalMps, v.params.unattendedMps()), AltitudeM: v.state.HeightM}, &v.state
	if stale == guard.StaleOdometry {
		state = nil
	}
	want, v.why = v.guard.Goal(now, want, v.state, stale)
	v.pacer.Pace(min(want.SpeedMps, v.params.unattendedMps()), state)
}

// reportOnSurvey tells the learners when flight is not the survey's: before
// take-off, in a pilot's hands, or on a stack's own way to and from the field.
func (v *vehicle) reportOnSurvey() {
	onSurvey := v.node.NewPublisher[msgs.Bool]("on_survey", ros.Reliable)
	var m msgs.Bool
	v.node.Every(aircraft.SurveyPeriod/2, func() {
		at := orb.Point{v.state.Position.X, v.state.Position.Y}
		m.Data = v.inControl && (v.steerer != nil || v.field == nil || v.field.Contains(at))
		onSurvey.Publish(&m)
	})
}

func (v *vehicle) diagnose() (ros.Level, string) {
	switch {
	case !v.inControl:
		return ros.Warn, v.waiting
	case v.why == guard.StaleSetpoint && v.setpointAt.IsZero():
		return ros.Warn, "holding: waiting for setpoints on topic setpoint"
	case v.why == guard.StaleGoal && v.goalAt.IsZero():
		return ros.Warn, "holding: waiting for goals on topic goal"
	case v.why.Holding(), v.steerer != nil && v.why >= guard.DescentUndone:
		return ros.Warn, v.why.String()
	case v.adapter == advice{}:
		return ros.OK, "advice only: nothing is sent to the aircraft"
	}
	return ros.OK, "in control"
}
