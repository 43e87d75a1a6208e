package td

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Scale is the usual level and spread of a quantity, in its own units.
type Scale struct {
	Mean float64 `json:"mean"`
	// Spread is 0 for a quantity that never varied, which is then ignored.
	Spread float64 `json:"spread"`
}

// maxSpreads bounds a standardised value, so that one wild number can neither
// overflow a fit nor throw a forecast far outside what was seen.
const maxSpreads = 10

// Between is the scale of a quantity that ranges from low to high.
func Between(low, high float64) Scale { return Scale{Mean: (low + high) / 2, Spread: (high - low) / 4} }

// stateScale passes over wild values, such as −9999 for a lost reading, which
// would squeeze the others into a point.
func stateScale(values []float64) Scale {
	all := scaleOf(values)
	tame := slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return math.Abs(all.Standard(x)) == maxSpreads })
	if s := scaleOf(tame); s.Spread > 0 {
		return s
	}
	return all
}

// rewardScale is wide enough to leave every reward whole: a rare large one is part of the value.
func rewardScale(values []float64) Scale {
	s := scaleOf(values)
	s.Spread = max(s.Spread, (slices.Max(values)-s.Mean)/maxSpreads, (s.Mean-slices.Min(values))/maxSpreads)
	return s
}

func scaleOf(values []float64) Scale {
	if slices.Min(values) == slices.Max(values) {
		return Scale{Mean: values[0]}
	}
	mean, spread := stat.PopMeanStdDev(values, nil)
	return Scale{mean, spread}
}

// Standard is how many spreads x lies above the mean.
func (s Scale) Standard(x float64) float64 {
	if s.Spread == 0 {
		return 0
	}
	return min(max((x-s.Mean)/s.Spread, -maxSpreads), maxSpreads)
}
