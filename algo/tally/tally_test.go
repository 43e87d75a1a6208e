package tally

import (
	"math"
	"testing"
)

func TestALargeOffsetAndFadingKeepTheMeanAndVariance(t *testing.T) {
	var sum Tally
	for _, x := range []float64{4, 7, 13, 16} {
		sum.Add(1e9 + x)
	}
	if sum.Fade(2); sum.Mean != 1e9+10 || sum.Variance() != 30 || math.Abs(sum.StandardError()-math.Sqrt(15)) > 1e-12 {
		t.Errorf("%+v", sum)
	}
}
