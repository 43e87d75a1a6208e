package anytime

import (
	"math"
	"time"

	"harrier/algo/anytime"
	"harrier/algo/pilot"
)

// estimator fits the pilot's model for an agent, and cuts the flight into the
// episodes whose payoffs the agent compares with the model's.
type estimator struct {
	observer pilot.Observer
	times    []time.Time // of the latest pictures

	pictures int
	earned   float64
	actual   float64 // payoff of the last episode
}

const (
	episodePictures = 16
	// timesKept is how far back a change can be placed.
	timesKept = 1024
)

// add returns the payoff of the episode that the picture ends, or NaN.
func (e *estimator) add(seen *pilot.Observation) float64 {
	e.observer.Add(seen)
	e.times = append(e.times[max(0, len(e.times)-timesKept):], seen.State.Time)
	e.earned += e.observer.Achieved()
	if e.pictures++; e.pictures < episodePictures {
		return math.NaN()
	}
	e.actual, e.pictures, e.earned = e.earned/episodePictures, 0, 0
	return e.actual
}

// before is the time of the picture that came so many before the latest.
func (e *estimator) before(pictures int) time.Time { return e.times[max(0, len(e.times)-1-pictures)] }

func (e *estimator) Series() []float64 {
	series, _ := e.observer.Series()
	return series[:]
}

func (e *estimator) Keep(n int) { e.observer.Since(e.before(n - 1)) }

func (e *estimator) Model() anytime.Model {
	// The first estimates of a flight are little more than guesses.
	const fewestPictures = 8
	if len(e.times) < fewestPictures {
		return nil
	}
	return e.observer.Model()
}
