// Package pilot chooses a speed and an altitude. The model of sight gives a
// reference, and fuzzy rules say how far to depart from it. The package also
// holds the small model of a flight in which the learner tries other rules.
package pilot

import (
	_ "embed"
	"math"

	"harrier/algo/flight"
	"harrier/algo/fuzzy"
	"harrier/algo/sight"
)

// Config is what the operator has stated.
type Config struct {
	Camera flight.Camera
	Limits flight.Limits
	Scene  sight.Scene
}

// Observation is what is known after one picture.
type Observation struct {
	// State is the aircraft's when the picture was taken.
	State flight.State
	// Verdict holds a quality alone, and Sighted is false, when it comes from
	// the user's own detector.
	sight.Verdict
	Sighted, Usable bool
	// Blank says that the picture shows nothing at all.
	Blank bool
	Value
}

// Value is the value node's word. The zero Value is none.
type Value struct {
	Known bool
	// Forecast is the value times 1−γ, which has the scale of Reward.
	Reward, Forecast float64
	// Certainty is the probability of the likeliest context.
	Certainty float64
}

// The rules' inputs and outputs, which docs/rules.md describes.
const (
	inDoubt = iota
	inTrend
	inRoom
	inChoice
	inQuality
	inVisibility
	inValue
	inOutlook
	inContext
	inputs
)

const (
	outAltitude = iota
	outSpeed
	outputs
)

// Inputs and Outputs are the names that rules may use.
var (
	Inputs = []string{
		inDoubt: "doubt", inTrend: "trend", inRoom: "room", inChoice: "choice", inQuality: "quality", inVisibility: "visibility_m",
		inValue: "value", inOutlook: "outlook", inContext: "context",
	}
	Outputs = []string{outAltitude: "altitude", outSpeed: "speed"}
)

// DefaultRulesText is the rule file that flies unless the operator gives another.
//
//go:embed default.rules
var DefaultRulesText string

// DefaultRules returns the default rules, parsed.
func DefaultRules() *fuzzy.Base {
	base, err := fuzzy.Parse(DefaultRulesText)
	if err != nil {
		panic(err) // The text is part of the program, and tested.
	}
	return base
}

// Advice turns Inputs into Outputs, as a rule base that is bound to them does.
type Advice interface{ Eval(in, out []float64) }

// Pilot decides, a picture at a time. It allocates nothing.
type Pilot struct {
	Config
	Rules Advice

	feel   feel
	probe  probe
	board  board
	choice float64
}

// Decide returns the setting to ask for. The guard comes after it.
func (p *Pilot) Decide(o *Observation) flight.Setting {
	if !o.Sighted {
		return p.board.trim(p.Rules, p.feel.reference(&p.Config, o), o)
	}
	model := sight.Model{Camera: p.Camera, Scene: p.Scene, Conditions: o.Conditions}
	r := p.refer(&model)
	p.choice += (measured(&model, o) - p.choice) / choicePictures
	r.choice = p.choice
	s := p.board.trim(p.Rules, r, o)
	// The altitude takes a while to reach, and some autopilots never follow it.
	if heightM := o.State.HeightM / max(1, s.AltitudeM/r.AltitudeM); math.Abs(heightM/r.AltitudeM-1) > nearShare {
		if speedMps, ok := model.Fastest(heightM, p.Scene.TargetQuality, p.Limits); ok {
			s.SpeedMps *= max(speedMps/r.SpeedMps, slowestShare)
		}
	}
	s.AltitudeM *= p.probe.factor(&p.Config, o, r)
	return s
}

// choicePictures is how many pictures the input choice is the mean of.
const choicePictures = 20

// measured is 1 for a picture that was judged by its own smear, and 0 for one
// that was judged by the smear to be expected.
func measured(model *sight.Model, o *Observation) float64 {
	const rounding = 1e-4
	if math.Abs(o.Quality-model.Quality(flight.Setting{SpeedMps: o.State.SpeedMps(), AltitudeM: o.State.HeightM})) > rounding {
		return 1
	}
	return 0
}

// slowestShare keeps an aircraft that is a little too high from crawling, for
// a gain in quality that its descent will bring sooner.
const slowestShare = 0.7

// nearShare is how far from the reference's altitude its speed still holds.
const nearShare = 0.04

// A reference is the setting that would be best if the estimates were exact.
type reference struct {
	flight.Setting
	// sensitivity is the share by which the altitude falls for each share by
	// which the haze thickens: about 1 in fog, and 0 in clear air.
	sensitivity float64
	// choice is the share of pictures whose own smear can be measured. Where
	// shake sets the limit, the sharp ones can then be picked from a faster flight.
	choice float64
}

func (c *Config) refer(model *sight.Model) reference {
	const step = 0.2
	r := reference{Setting: model.Best(c.Scene.TargetQuality, c.Limits)}
	thicker := *model
	thicker.ExtinctionPerM = sight.Extinction(sight.Level(model.ExtinctionPerM) + step)
	// Thicker haze would also mean bolder ground than was thought.
	thicker.Clutter *= thicker.Washed(r.AltitudeM) / model.Washed(r.AltitudeM)
	lowerM, _ := thicker.Ceiling(r.SpeedMps, c.Scene.TargetQuality, c.Limits)
	r.sensitivity = max(0, math.Log(r.AltitudeM/lowerM)/step)
	if lowerM == c.Limits.MinAltitudeM && model.ExtinctionPerM*lowerM > 0.5 {
		r.sensitivity = 1 // It would fall, if there were room.
	}
	return r
}

// A board holds the rules' inputs and outputs.
type board struct {
	in  [inputs]float64
	out [outputs]float64
}

// trendS is how far ahead the input trend looks.
const trendS = 10

func (b *board) trim(rules Advice, r reference, o *Observation) flight.Setting {
	unknown := math.NaN()
	b.in = [inputs]float64{
		inDoubt:   r.sensitivity * o.Haze.Doubt,
		inTrend:   -r.sensitivity * o.Haze.TrendPerS * trendS,
		inRoom:    r.AltitudeM/max(o.State.HeightM, 1) - 1,
		inChoice:  r.choice,
		inQuality: o.Quality, inVisibility: unknown, inValue: unknown, inOutlook: unknown, inContext: unknown,
	}
	if o.Sighted {
		b.in[inVisibility] = sight.Koschmieder / o.ExtinctionPerM
	}
	if o.Known {
		b.in[inValue], b.in[inOutlook], b.in[inContext] = o.Forecast, o.Forecast-o.Reward, o.Certainty
	}
	b.out = [outputs]float64{outAltitude: 1, outSpeed: 1}
	rules.Eval(b.in[:], b.out[:])
	return flight.Setting{SpeedMps: r.SpeedMps * b.out[outSpeed], AltitudeM: r.AltitudeM * b.out[outAltitude]}
}
