package pilot

import (
	"math"
	"math/rand/v2"
	"sync"

	"harrier/algo/flight"
	"harrier/algo/fuzzy"
	"harrier/algo/sight"
)

// Model is the learner's simulation of a minute or two of flight in one
// context. It is fitted to observations, and knows nothing of any simulator.
// It is for one goroutine at a time.
type Model struct {
	config     Config
	conditions sight.Conditions
	// doubt is the standard error of the estimated haze.
	doubt float64
	// choice is the share of pictures whose own smear can be measured.
	choice  float64
	climate climate

	prepare sync.Once
	// references has the reference for each of a ladder of hazes, since finding
	// one takes longer than a whole episode.
	references [rungs]reference
	board      board
}

// The ladder's rungs are in steps of the haze's logarithm, from clear air.
const rungs, rungStep = 28, 0.2

// Context implements anytime.Model.
func (m *Model) Context() []float64 {
	context := m.config.context(m.conditions)
	return context[:]
}

// Payoff implements anytime.Model. It is the rate at which usable pictures
// cover ground, against what exact knowledge would give, less a penalty for
// falling short of the target quality.
func (m *Model) Payoff(rules *fuzzy.Engine, seed uint64) float64 {
	const (
		steps, stepS = 32, 2.5
		// A gap costs the flight back to it, beyond the time lost.
		gapCost = 0.5
		// shortfallCost is the share of the payoff that each point of quality under the target costs.
		shortfallCost = 0.04
		// forecastS is about how far behind the reward the value node's forecast runs.
		forecastS = 8
	)
	m.prepare.Do(m.climb)
	rng := rand.New(rand.NewPCG(seed, 6))
	c, l := &m.config, &m.config.Limits
	truth := sight.Model{Camera: c.Camera, Scene: c.Scene, Conditions: m.conditions}
	haze := sight.Level(m.conditions.ExtinctionPerM)
	front := m.climate.draw(haze, steps*stepS, rng)
	doubt := m.doubt * math.Exp(0.4*rng.NormFloat64())
	mistake := doubt * rng.NormFloat64()

	flown := m.at(haze + mistake).Setting
	o := Observation{Sighted: true, Value: Value{Known: true, Forecast: flown.SpeedMps * flown.AltitudeM / (l.MaxSpeedMps * l.MaxAltitudeM)}}
	var earned, possible, kept, keptQuality float64
	for step := range steps {
		before := haze
		haze = front.advance(haze, float64(step)*stepS, stepS)
		truth.ExtinctionPerM = sight.Extinction(haze)
		quality := truth.Quality(flown)
		rate := flown.SpeedMps * flown.AltitudeM
		best := m.at(haze)
		possible += best.SpeedMps * best.AltitudeM

		// Pictures are kept or not by what the aircraft believes of them.
		believed := truth
		believed.ExtinctionPerM = sight.Extinction(haze + mistake)
		o.Conditions, o.Quality = believed.Conditions, believed.Quality(flown)
		covered := 0.0
		if o.Quality >= c.Scene.UsableQuality {
			covered = 1
		}
		if rng.Float64() < m.choice {
			covered, quality = m.pick(&truth, flown, rng)
		}
		earned += rate * (covered - gapCost*(1-covered))
		kept, keptQuality = kept+rate*covered, keptQuality+rate*covered*quality
		o.Reward = covered * o.Quality * rate / (l.MaxSpeedMps * l.MaxAltitudeM)
		o.State.HeightM, o.Haze = flown.AltitudeM, sight.Haze{Doubt: doubt, TrendPerS: (haze - before) / stepS}
		o.Forecast += (o.Reward - o.Forecast) * stepS / forecastS
		o.Certainty = 1 / (1 + 4*math.Abs(o.Reward-o.Forecast))

		goal := m.board.trim(rules, m.at(haze+mistake), &o)
		flown.SpeedMps = towards(flown.SpeedMps, goal.SpeedMps, l.AccelerationMps2*stepS, l.AccelerationMps2*stepS, l.MinSpeedMps, l.MaxSpeedMps)
		flown.AltitudeM = towards(flown.AltitudeM, goal.AltitudeM, l.DescentMps*stepS, l.ClimbMps*stepS, l.MinAltitudeM, l.MaxAltitudeM)
	}
	if kept == 0 {
		return 0
	}
	// Picking by measured smear keeps pictures about this much worse than it believes.
	const pickedLoss = 0.01
	shortfall := max(0, c.Scene.TargetQuality+pickedLoss*min(1, 4*m.choice)-keptQuality/kept)
	return max(0, earned/possible*(1-100*shortfallCost*shortfall))
}

// pick keeps the sharp ones among the pictures of one piece of ground. It gives
// the chance that there are enough, and their mean quality.
func (m *Model) pick(model *sight.Model, flown flight.Setting, rng *rand.Rand) (covered, quality float64) {
	const (
		draws = 6
		// The smear is measured with this error, and the guide wants this many good pictures in reach.
		errPx, wanted = 0.3, 2
	)
	c := &m.config
	steadyPx, shakePx := model.ExposureS*flown.SpeedMps/c.Camera.ResolutionM(flown.AltitudeM), model.ShakePx(flown)
	sharp := 0.0
	for range draws {
		smearPx := math.Hypot(steadyPx+shakePx*rng.NormFloat64(), shakePx*rng.NormFloat64())
		if model.QualityWithSmear(flown.AltitudeM, smearPx+errPx*rng.NormFloat64()) >= c.Scene.UsableQuality {
			sharp, quality = sharp+1, quality+model.QualityWithSmear(flown.AltitudeM, smearPx)
		}
	}
	_, alongM := c.Camera.FootprintM(flown.AltitudeM)
	looks := alongM * (1 - c.Limits.ForwardOverlap) / (flown.SpeedMps * c.Camera.PeriodS)
	return 1 - math.Pow(1-sharp/draws, looks/wanted), quality / max(sharp, 1)
}

func towards(from, to, down, up, low, high float64) float64 {
	return max(low, min(max(from-down, min(to, from+up)), high))
}

func (m *Model) climb() {
	model := sight.Model{Camera: m.config.Camera, Scene: m.config.Scene, Conditions: m.conditions}
	for rung := range m.references {
		model.ExtinctionPerM = sight.Extinction(float64(rung) * rungStep)
		m.references[rung] = m.config.refer(&model)
	}
}

// at interpolates the reference for a level of haze.
func (m *Model) at(haze float64) reference {
	place := max(0, min(haze/rungStep, rungs-1.001))
	low, high, share := m.references[int(place)], m.references[int(place)+1], place-math.Floor(place)
	between := func(a, b float64) float64 { return a + share*(b-a) }
	return reference{
		flight.Setting{SpeedMps: between(low.SpeedMps, high.SpeedMps), AltitudeM: between(low.AltitudeM, high.AltitudeM)},
		between(low.sensitivity, high.sensitivity), m.choice,
	}
}

// A climate says how the haze has been seen to come and go.
type climate struct {
	// thinnest and thickest are levels of haze.
	thinnest, thickest float64
	// frontsPerS is how often it changes, and ratePerS how fast it then does.
	frontsPerS, ratePerS float64
}

// A front is a change of haze to another level, from a time on.
type front struct{ atS, level, ratePerS float64 }

func (c climate) draw(haze, spanS float64, rng *rand.Rand) front {
	f := front{atS: rng.ExpFloat64() / c.frontsPerS, level: c.thickest, ratePerS: c.ratePerS * math.Exp(0.3*rng.NormFloat64())}
	if rng.Float64()*(c.thickest-c.thinnest) < haze-c.thinnest {
		f.level = c.thinnest
	}
	if f.atS < spanS {
		f.atS /= 2 // Leaves time for its consequences.
	}
	return f
}

func (f front) advance(haze, nowS, stepS float64) float64 {
	if nowS < f.atS {
		return haze
	}
	return haze + max(-f.ratePerS*stepS, min(f.level-haze, f.ratePerS*stepS))
}
