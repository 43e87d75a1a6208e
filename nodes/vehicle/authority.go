package vehicle

import (
	"harrier/msgs"
)

// undershootM is how far below the lowest altitude control may be taken.
const undershootM = 1

// authority is whether Harrier commands the aircraft.
type authority struct {
	inControl bool
	waiting   string // why not
	paused    string // why control may not be taken until the operator resumes
}

// decideControl takes control or lets go. Take-off is never Harrier's, and
// once it has been stopped from steering it does not steer again unasked: the
// mode that gives it control is also the one that a ground station uses.
func (v *vehicle) decideControl(trusted bool) {
	refusal := v.adapter.Refusal()
	if refusal != "" && v.inControl && v.steerer != nil {
		v.paused = "control was taken away: call ~/resume to offer it again"
	}
	switch {
	case v.paused != "":
		v.waiting = v.paused
	case refusal != "":
		v.waiting = refusal
	case v.inControl:
		return
	case !trusted:
		v.waiting = "waiting for odometry before taking control"
	case v.state.HeightM < v.guard.LowestM()-undershootM:
		v.waiting = "waiting for the aircraft to climb to the lowest altitude allowed"
	case v.pacer != nil && v.goalAt.IsZero():
		v.waiting = "waiting for goals on topic goal"
	default:
		v.inControl = true
		v.guard.TakeOver()
		return
	}
	v.release()
}

func (v *vehicle) release() {
	if v.inControl {
		v.inControl = false
		v.adapter.Release()
	}
}

func (v *vehicle) serveOperator() {
	v.waiting = "starting"
	serve := func(name, reply string, act func()) {
		v.node.Serve(name, func(_ *msgs.TriggerRequest, resp *msgs.TriggerResponse) {
			act()
			v.command()
			resp.Success, resp.Message = true, reply
		})
	}
	serve("~/pause", "Harrier has let go of the aircraft", func() { v.paused = "paused: call ~/resume" })
	serve("~/resume", "Harrier takes control when the stack gives it", func() { v.paused = "" })
	serve("~/reset", "a stop for low visibility is lifted", v.guard.Reset)
	v.node.OnClose(func() error {
		v.release()
		return nil
	})
}
