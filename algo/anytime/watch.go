package anytime

import "math"

// watch is a two-sided CUSUM of actual less expected payoff.
type watch struct{ above, below float64 }

// Expected is the running rules' mean payoff in the model. It is not known
// until they have played a few episodes there.
func (l *Learner) Expected() (payoff float64, known bool) {
	return l.expected.mean, l.expected.n >= fewestPairs
}

// Surprised takes a payoff that the running rules earned in the world, and
// reports when such payoffs have kept away from what the model expects, either
// way. The model is then out of date, though its parameters may look steady:
// fit it again to recent observations, and call Change.
func (l *Learner) Surprised(actual float64) bool {
	expected, known := l.Expected()
	if !known || math.IsNaN(actual) {
		return false
	}
	// The unit is the gap that goes unremarked. No one episode counts for
	// more than two units beyond it, so an alarm takes at least four.
	unit := max(l.config.Tolerance*math.Abs(expected), l.expected.deviation()+l.expected.standardError(), math.SmallestNonzeroFloat64)
	gap := max(-3, min((actual-expected)/unit, 3))
	l.watch = watch{max(0, l.watch.above+gap-1), max(0, l.watch.below-gap-1)}
	if max(l.watch.above, l.watch.below) < 7 {
		return false
	}
	l.watch = watch{}
	return true
}
