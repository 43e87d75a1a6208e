// Package reward says what one picture was worth.
package reward

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"harrier/algo/flight"
	"harrier/algo/plugin"
)

// Picture is what is known of one picture.
type Picture struct {
	// State is the aircraft's when the picture was taken.
	State  flight.State
	Limits flight.Limits
	Camera flight.Camera
	// Quality is the chance, 0 to 1, that the wanted detail can be read, and
	// Usable says whether that is enough to keep the picture.
	Quality float64
	Usable  bool
	// Probabilities are a classifier's, one for each class.
	Probabilities []float64
}

// Source is the input that announces a picture. A reward also sees the latest
// of the other input, or zero values if there has been none.
type Source int

// The inputs that a reward can follow.
const (
	FromQuality Source = iota
	FromProbabilities
)

// Reward scores pictures.
type Reward interface {
	Source() Source
	// Of returns a score from 0 to 1. Anything else, such as NaN, marks the
	// picture as bad data, from which nothing is learned.
	Of(p *Picture) float64
}

// Plugins holds the rewards by name.
var Plugins = plugin.NewRegistry[func() Reward]("reward")

func init() {
	Plugins.Register("coverage", func() Reward { return Coverage{} })
	Plugins.Register("shannon", func() Reward { return Shannon{} })
}

// Coverage is the rate at which usable pictures cover ground, as a share of the
// most that the limits allow. The swath grows in proportion to the height.
type Coverage struct{}

// Source implements Reward.
func (Coverage) Source() Source { return FromQuality }

// Of implements Reward.
func (Coverage) Of(p *Picture) float64 {
	if !p.Usable {
		return 0
	}
	speed := min(p.State.SpeedMps()/p.Limits.MaxSpeedMps, 1)
	swath := min(max(p.State.HeightM/p.Limits.MaxAltitudeM, 0), 1)
	return p.Quality * speed * swath
}

// Shannon is the measure Σ p·log p of Vengerov's thesis, section 3.1, scaled to
// be 0 when all classes are equally likely and 1 when one is certain. Scores
// that do not sum to 1, such as percentages, are taken in proportion.
type Shannon struct{}

// Source implements Reward.
func (Shannon) Source() Source { return FromProbabilities }

// Of implements Reward.
func (Shannon) Of(p *Picture) float64 {
	scores := p.Probabilities
	if len(scores) < 2 || floats.Min(scores) < 0 {
		return math.NaN()
	}
	sum := floats.Sum(scores)
	entropy := stat.Entropy(scores)/sum + math.Log(sum)
	return min(max(1-entropy/math.Log(float64(len(scores))), 0), 1)
}
