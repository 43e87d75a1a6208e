package thesis

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// score is how well a model forecast one series.
type score struct {
	// cost is the thesis's error: the mean negative log-likelihood of the
	// standardised target, divided by that under the standard normal.
	cost float64
	nmse float64
}

// newScore takes the means of the negative log-likelihood and of the squared
// error, in the targets' own units.
func newScore(negativeLogLikelihood, squaredError float64, targets []float64) score {
	variance := stat.PopVariance(targets, nil)
	naive := (1 + math.Log(2*math.Pi)) / 2
	return score{cost: (negativeLogLikelihood - math.Log(variance)/2) / naive, nmse: squaredError / variance}
}
