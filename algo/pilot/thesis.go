package pilot

import (
	_ "embed"
	"math"

	"harrier/algo/flight"
)

// ThesisRulesText holds the two rules of Vengerov's thesis, section 5.4.
//
//go:embed thesis.rules
var ThesisRulesText string

// ThesisInputs and ThesisOutputs are the names that those rules use.
var ThesisInputs, ThesisOutputs = []string{"value", "sum"}, []string{"goal"}

// Thesis flies as the thesis does: when the value is below its usual level, it
// moves speed and altitude together towards the other side of their middle.
type Thesis struct {
	// Rules are bound to ThesisInputs and ThesisOutputs.
	Rules Advice

	seen, mean, variance float64 // of the value
	in                   [2]float64
	out                  [1]float64
}

// Decide scales speed and altitude to run from −1 to 1 within the limits, and
// moves each by the thesis's equation 1, with half of the rules' goal.
func (t *Thesis) Decide(l flight.Limits, o *Observation) flight.Setting {
	scaled := func(x, low, high float64) float64 { return (2*x - low - high) / max(high-low, 1e-9) }
	speed, altitude := scaled(o.State.SpeedMps(), l.MinSpeedMps, l.MaxSpeedMps), scaled(o.State.HeightM, l.MinAltitudeM, l.MaxAltitudeM)
	t.in = [...]float64{t.standardise(o.Value), speed + altitude}
	t.Rules.Eval(t.in[:], t.out[:])
	next := func(x, low, high float64) float64 { return low + (high-low)*(1+math.Tanh(x+t.out[0]/2))/2 }
	return flight.Setting{SpeedMps: next(speed, l.MinSpeedMps, l.MaxSpeedMps), AltitudeM: next(altitude, l.MinAltitudeM, l.MaxAltitudeM)}
}

// standardise uses the last values, about as many as the thesis trains on.
func (t *Thesis) standardise(v Value) float64 {
	const memory, leastSpread = 500, 0.01
	if !v.Known {
		return math.NaN()
	}
	t.seen = min(t.seen+1, memory)
	gap := v.Forecast - t.mean
	t.mean += gap / t.seen
	t.variance += (gap*(v.Forecast-t.mean) - t.variance) / t.seen
	return (v.Forecast - t.mean) / max(math.Sqrt(t.variance), leastSpread)
}
