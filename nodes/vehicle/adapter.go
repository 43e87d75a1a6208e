package vehicle

import (
	"time"

	"harrier/algo/flight"
	"harrier/algo/guard"
	"harrier/algo/plugin"
	"harrier/ros"
)

// Adapter speaks to one autonomy stack. Each is also a Pacer or a Steerer, and
// is given nothing that has not passed the guard.
type Adapter interface {
	// Refusal says why the stack is not taking commands now, or is "".
	Refusal() string
	// Release leaves the stack as it should be without Harrier. It is called
	// when control ends, whoever ended it, and when the node closes.
	Release()
}

// Pacer sets the speed at which a stack follows a path of its own.
type Pacer interface {
	Adapter
	// Pace is called five times a second or more while in control. The speed is
	// safe for the stack to keep if Harrier is killed. s is nil when odometry
	// is not trusted.
	Pace(speedMps float64, s *flight.State)
}

// Steerer moves the aircraft along the guide's lines.
type Steerer interface {
	Adapter
	// Steer is called five times a second or more while in control.
	Steer(Motion)
	// Standby is called as often while waiting to be given control.
	Standby()
}

// Motion is a velocity to fly at now. The zero Motion is a hover.
type Motion struct {
	// Velocity is east-north-up, and the yaw rate anticlockwise from above.
	Velocity     flight.Vec
	YawRateRadps float64
	// From is the aircraft's state, in the frame of that name. When it is not
	// Trusted it is an old one, and the motion is a hover.
	From    flight.State
	Frame   string
	Trusted bool
}

// Adapters holds the adapters that the parameter `adapter` can name. The
// parameters given to one follow changes in flight.
var Adapters = plugin.NewRegistry[func(*ros.Node, *Params) (Adapter, error)]("vehicle adapter")

// reports is a stack's account of whether it takes commands, which is believed
// only while it is fresh.
type reports struct {
	node    *ros.Node
	periodS float64
	silence string // the refusal when no report is fresh
	refusal string
	heardAt time.Time
}

func (r *reports) hear(refusal string) { r.refusal, r.heardAt = refusal, r.node.Now() }

// Refusal implements Adapter.
func (r *reports) Refusal() string {
	if guard.Stale(r.node.Now(), r.heardAt, r.periodS) {
		return r.silence
	}
	return r.refusal
}
