package vehicle

import (
	"fmt"
	"math"
	"time"

	"harrier/algo/flight"
	"harrier/algo/guard"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

func init() { Adapters.Register("mavros_mission", newMissionSpeed) }

const (
	// MAV_CMD_DO_CHANGE_SPEED, with its speed type and "no change of throttle".
	doChangeSpeed, groundSpeed, sameThrottle = 178, 1, -1
	// ackTimeout outlasts MAVROS's own 5 s, since MAVROS throws if it is given
	// a command while the same one is pending.
	ackTimeout = 6 * time.Second
	// Commands are spaced, and speeds rounded down, to spare the autopilot's link.
	commandGapS, speedStepMps = 0.5, 0.25
	// toleranceMps is how closely an autopilot holds a speed in wind.
	toleranceMps = 0.75
	// lagS is how long an autopilot may take to begin changing its speed.
	lagS = 4
	// restoreTries bounds the attempts to restore the nominal speed.
	restoreTries = 3
)

// missionSpeed changes the speed of a PX4 or ArduPilot mission, and nothing
// else. An acknowledgement proves little: PX4 accepts any speed, caps it
// silently and can lose it at a waypoint. So the speed is also measured.
type missionSpeed struct {
	*reports
	params  *Params
	client  *ros.Client[msgs.CommandLongRequest, msgs.CommandLongResponse]
	request msgs.CommandLongRequest
	sentAt  time.Time
	pending bool

	acceptedMps float64   // 0 when the autopilot's speed is not known to be ours
	agreedAt    time.Time // when the measured speed last matched it, or it was sent again
	resent      int       // times since they last matched
	problem     string

	releasing bool
	tries     int // at restoring the speed, since Release
}

func newMissionSpeed(n *ros.Node, p *Params) (Adapter, error) {
	a := &missionSpeed{reports: watchMAVROS(n, "AUTO.MISSION", "AUTO"), params: p,
		client:  n.NewClient[msgs.CommandLongRequest, msgs.CommandLongResponse]("mavros/cmd/command"),
		request: msgs.CommandLongRequest{Command: doChangeSpeed, Param1: groundSpeed, Param3: sameThrottle}}
	n.Diagnose(func() (ros.Level, string) { return aircraft.Warning(a.problem, "no speed command has failed") })
	return a, nil
}

func (a *missionSpeed) Pace(speedMps float64, s *flight.State) {
	now := a.node.Now()
	a.releasing = false
	a.verify(now, s)
	speedMps = max(math.Floor(speedMps/speedStepMps)*speedStepMps, a.params.Limits.MinSpeedMps)
	gapS := commandGapS
	if riseMps := speedMps - a.acceptedMps; a.acceptedMps > 0 && riseMps > 0 && riseMps <= speedStepMps {
		gapS = lagS // so that a goal on the edge of a step does not chatter
	}
	if !a.pending && float32(speedMps) != float32(a.acceptedMps) && now.Sub(a.sentAt).Abs().Seconds() >= gapS {
		a.send(speedMps)
	}
}

// verify forgets an accepted speed that the aircraft has had time to reach and has not.
func (a *missionSpeed) verify(now time.Time, s *flight.State) {
	if a.acceptedMps == 0 || s == nil {
		a.agreedAt = now
		return
	}
	errorMps := s.SpeedMps() - a.acceptedMps
	switch dueS := lagS + math.Abs(errorMps)/a.params.Limits.AccelerationMps2; {
	case math.Abs(errorMps) <= toleranceMps:
		a.agreedAt, a.resent, a.problem = now, 0, ""
	case now.Sub(a.agreedAt).Abs().Seconds() > dueS:
		if a.resent++; a.resent >= guard.MissedPeriods {
			a.problem = fmt.Sprintf("the autopilot accepts %.1f m/s but flies at %.0f: check its own speed limit", a.acceptedMps, s.SpeedMps())
		}
		a.acceptedMps = 0
	}
}

func (a *missionSpeed) send(speedMps float64) {
	a.request.Param2, a.sentAt, a.pending = float32(speedMps), a.node.Now(), true
	a.client.Call(&a.request, ackTimeout, a.answered)
}

func (a *missionSpeed) answered(reply *msgs.CommandLongResponse, err error) {
	a.pending, a.acceptedMps = false, 0
	switch {
	case err != nil:
		a.problem = "the speed could not be sent: " + err.Error()
	case !reply.Success:
		a.problem = fmt.Sprintf("the autopilot did not accept the speed (MAV_RESULT %d)", reply.Result)
	default:
		a.acceptedMps = float64(a.request.Param2)
		if a.resent < guard.MissedPeriods {
			a.problem = ""
		}
	}
	if a.releasing && a.acceptedMps == 0 {
		// Diagnostics have stopped if the node is closing.
		a.node.Log().Warn("the nominal speed is not yet restored: " + a.problem)
	}
	a.restore()
}

// Release restores the nominal speed by value, since ArduPilot has no way to
// ask for the mission's own. Out of the mission it sends nothing: the command
// would change the speed of the pilot's mode.
func (a *missionSpeed) Release() {
	a.releasing, a.tries, a.acceptedMps = true, 0, 0
	if !a.pending {
		a.restore()
	}
}

func (a *missionSpeed) restore() {
	restingMps := a.params.restingMps()
	if a.releasing && a.tries < restoreTries && a.Refusal() == "" && float32(a.acceptedMps) != float32(restingMps) {
		a.tries++
		a.send(restingMps)
	}
}
