package anytime

import (
	_ "embed"
	"math"
	"math/cmplx"
	"math/rand/v2"

	"harrier/algo/anytime"
	"harrier/algo/fuzzy"
)

//go:embed cat.rules
var catRules string

var catInputs, catOutputs = []string{"range", "bearing", "heading"}, []string{"speed", "turn"}

// mouse is the game of Ramsey and Grefenstette, "Case-Based Anytime Learning"
// (1994), which leaves the numbers open. It serves as the world and, with fitted
// parameters, as the learner's model. Lengths are in metres, and time in steps.
type mouse struct {
	speed   float64 // mean
	turnDeg float64 // standard deviation of a step's turn
	size    float64 // which has no effect
}

// mice are the baseline, high-turn and high-speed contexts.
var mice = []mouse{{speed: 14, turnDeg: 15}, {speed: 14, turnDeg: 75}, {speed: 28, turnDeg: 15}}

const (
	episodeSteps  = 20
	trackingRange = 100
	speedSpread   = 3
	degree        = math.Pi / 180
)

// Payoff is the share of the steps for which the cat keeps the mouse in range.
// The mouse escapes for good if it hears the cat, from further off the faster
// the cat moves.
func (m mouse) Payoff(cat *fuzzy.Engine, seed uint64) float64 {
	var source rand.PCG
	source.Seed(seed, 1)
	random := rand.New(&source)
	// Directions are unit complex numbers, and offset runs from cat to mouse.
	offset, facing := complex(70+20*random.Float64(), 0), cmplx.Rect(1, 30*degree*random.NormFloat64())
	course := cmplx.Rect(1, 45*degree*random.NormFloat64())
	var in [3]float64
	var out [2]float64
	distance, tracked := real(offset), 0.0
	for range episodeSteps {
		in[0] = distance + 4*random.NormFloat64()
		in[1] = cmplx.Phase(offset*cmplx.Conj(facing))/degree + 5*random.NormFloat64()
		in[2] = cmplx.Phase(course*cmplx.Conj(offset))/degree + 10*random.NormFloat64()
		cat.Eval(in[:], out[:])
		facing *= cmplx.Rect(1, out[1]*degree)
		course *= cmplx.Rect(1, m.turnDeg*degree*random.NormFloat64())
		offset += course*complex(m.speed+speedSpread*random.NormFloat64(), 0) - facing*complex(out[0], 0)
		if distance = cmplx.Abs(offset); distance < 35+out[0]+8*random.NormFloat64() {
			break
		}
		if distance <= trackingRange {
			tracked++
		}
	}
	return tracked / episodeSteps
}

// Context includes the size, since the learner is not told that it is irrelevant.
func (m mouse) Context() []float64 { return []float64{m.speed / 4, m.turnDeg / 20, m.size / 4} }

// glimpse is what the monitor learns from an episode: one noisy speed, turn and size.
func (m mouse) glimpse(random *rand.Rand) []float64 {
	return []float64{m.speed + speedSpread*random.NormFloat64(), m.turnDeg * random.NormFloat64(), m.size + random.NormFloat64()}
}

// glimpses estimates a mouse.
type glimpses [][]float64

func (g *glimpses) Series() []float64 { return (*g)[len(*g)-1] }

func (g *glimpses) Keep(n int) { *g = (*g)[len(*g)-n:] }

func (g *glimpses) Model() anytime.Model {
	var sum mouse
	for _, seen := range *g {
		sum = mouse{sum.speed + seen[0], sum.turnDeg + seen[1]*seen[1], sum.size + seen[2]}
	}
	n := float64(len(*g))
	if n < 4 {
		return nil
	}
	return mouse{sum.speed / n, math.Sqrt(sum.turnDeg / n), sum.size / n}
}
