package planner

import (
	"harrier/algo/flight"
	"harrier/algo/pilot"
	"harrier/ros"
)

func init() {
	Methods.Register("fixed", func(n *ros.Node, _ *Params) (Method, error) {
		f := new(fixed)
		return f, n.Declare(f, nil)
	})
	AllParams = append(AllParams, fixed{})
}

// fixed is today's practice: one setting for the whole flight.
type fixed struct {
	SpeedMps  float64 `param:"fixed.speed_mps" default:"8" range:"0.1,50" unit:"m/s" doc:"Speed of the fixed method."`
	AltitudeM float64 `param:"fixed.altitude_m" default:"60" range:"1,500" unit:"m" doc:"Altitude of the fixed method."`
}

func (f *fixed) Decide(*pilot.Observation) flight.Setting { return flight.Setting(*f) }
