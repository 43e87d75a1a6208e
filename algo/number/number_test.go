package number

import (
	"math"
	"testing"
)

func TestClampLetsTheHighBoundPrevailAndHidesNoNaN(t *testing.T) {
	if got := [...]float64{Clamp(0, 1, 3), Clamp(2, 1, 3), Clamp(4, 1, 3), Clamp(0, 3, 1)}; got != [...]float64{1, 2, 3, 1} || Finite(Clamp(math.NaN(), 1, 3)) {
		t.Error(got)
	}
}

func TestOneInfinityIsEnoughNotToBeFinite(t *testing.T) {
	if !Finite(0, -math.MaxFloat64) || Finite(0, math.Inf(-1)) {
		t.Fail()
	}
}

func TestTheMedianOfAnEvenCountIsTheUpperMiddle(t *testing.T) {
	if got := Median([]float64{9, 1, 4, 2}); got != 4 {
		t.Error(got)
	}
}
