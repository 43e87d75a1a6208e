// Package number holds the few functions of floats that math and gonum lack.
// None allocates.
package number

import (
	"math"
	"slices"
)

// Clamp keeps x within two bounds, of which the high one prevails if they
// cross. NaN stays NaN. It branches, which is quicker than min and max.
func Clamp(x, low, high float64) float64 {
	if x < low {
		x = low
	}
	if x > high {
		return high
	}
	return x
}

// Finite reports whether no value is infinite or NaN.
func Finite(values ...float64) bool {
	for _, x := range values {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return false
		}
	}
	return true
}

// Median sorts the values, and returns the upper of an even count's middle two.
func Median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
