package vehicle

import (
	"harrier/algo/flight"
	"harrier/ros"
)

func init() {
	Adapters.Register("advice", func(*ros.Node, *Params) (Adapter, error) { return advice{}, nil })
}

// advice sends nothing to the aircraft. The pilot reads the planner's goals.
type advice struct{}

func (advice) Refusal() string             { return "" }
func (advice) Release()                    {}
func (advice) Pace(float64, *flight.State) {}
