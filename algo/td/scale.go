package td

import (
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

// ScaleOf is the mean and standard deviation of some values.
func ScaleOf(values []float64) Scale {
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
