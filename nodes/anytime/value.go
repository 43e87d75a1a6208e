package anytime

import (
	"harrier/msgs"
	"harrier/ros"
)

// valueMemory gives the value node room for each context that has been met, since its
// contexts share one memory. It never lowers what the operator has set.
type valueMemory struct {
	ros      *ros.Node
	get      *ros.Client[msgs.GetParametersRequest, msgs.GetParametersResponse]
	contexts int
}

const stepsPerContext, maxContexts = 300, 4

func (v *valueMemory) start(n *ros.Node) {
	v.ros, v.get = n, n.NewClient[msgs.GetParametersRequest, msgs.GetParametersResponse]("value/get_parameters")
}

func (v *valueMemory) fit(contexts int) {
	if contexts == v.contexts {
		return
	}
	v.contexts = contexts
	steps := int64(stepsPerContext * contexts)
	v.get.Call(&msgs.GetParametersRequest{Names: []string{"memory"}}, retryPeriod, func(now *msgs.GetParametersResponse, err error) {
		// A graph may have no value node.
		if err != nil || len(now.Values) != 1 || now.Values[0].IntegerValue >= steps {
			return
		}
		v.ros.SetParametersOf("value", map[string]any{"memory": steps}, func(err error) {
			if err != nil {
				v.ros.Log().Warn("the value node's memory was not raised", "error", err)
			}
		})
	})
}
