package planner

import (
	"math"

	"harrier/algo/flight"
	"harrier/algo/pilot"
	"harrier/ros"
)

func init() {
	Methods.Register("reactive", func(n *ros.Node, shared *Params) (Method, error) {
		r := &reactive{shared: shared}
		return r, n.Declare(&r.params, nil)
	})
	AllParams = append(AllParams, reactiveParams{})
}

type reactiveParams struct {
	Smear  float64 `param:"reactive.smear" default:"0.95" range:"0.01,10" doc:"Longest smear that the reactive method allows, in smallest details."`
	Target float64 `param:"reactive.target_quality" default:"0.972" range:"0.05,0.999" doc:"Quality that the reactive method steers for."`
	Gain   float64 `param:"reactive.gain" default:"0.06" range:"0,1" doc:"Share by which it changes altitude for each unit of error in the quality's log odds."`
}

// reactive is the best simple rule: speed from the smear limit, and altitude
// by feedback on the quality.
type reactive struct {
	shared *Params
	params reactiveParams
}

func (r *reactive) Decide(o *pilot.Observation) flight.Setting {
	const surest = 1e-6
	logOdds := func(p float64) float64 { return math.Log((p + surest) / (1 - p + surest)) }
	return flight.Setting{
		SpeedMps:  min(r.params.Smear*r.shared.Camera.DetailM/o.ExposureS, r.shared.Limits.MaxSpeedMps),
		AltitudeM: o.State.HeightM * math.Exp(r.params.Gain*(logOdds(o.Quality)-logOdds(r.params.Target))),
	}
}
