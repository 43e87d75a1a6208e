package vehicle

import (
	"errors"

	"harrier/algo/flight"
	"harrier/msgs"
	"harrier/ros"
)

func init() { Adapters.Register("nav2", newNav2) }

// nav2 limits the speed of Nav2's controller. It sends a percentage, since a
// limit in m/s can raise the controller's own maximum, and never 0, which
// means no limit. It repeats itself, since a controller that restarts forgets.
type nav2 struct {
	node   *ros.Node
	params *Params
	limit  *ros.Publisher[msgs.SpeedLimit]
	out    msgs.SpeedLimit
}

func newNav2(n *ros.Node, p *Params) (Adapter, error) {
	if p.Nav2MaxSpeedMps == 0 {
		return nil, errors.New("the nav2 adapter needs nav2.max_speed_mps: the top speed set in Nav2's controller")
	}
	return &nav2{node: n, params: p, limit: n.NewPublisher[msgs.SpeedLimit]("speed_limit", ros.Reliable)}, nil
}

func (*nav2) Refusal() string { return "" }

func (a *nav2) Pace(speedMps float64, _ *flight.State) {
	a.out = msgs.SpeedLimit{Header: msgs.NewHeader(a.node.Now(), ""), Percentage: true,
		SpeedLimit: 100 * min(speedMps/a.params.Nav2MaxSpeedMps, 1)}
	a.limit.Publish(&a.out)
}

func (a *nav2) Release() {
	a.Pace(a.params.restingMps(), nil)
}
