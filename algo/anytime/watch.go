package anytime

import "math"

// watch is a two-sided CUSUM of actual less expected payoff.
type watch struct {
	above, below float64
	recent       float64 // a fading mean of the gaps since both sums were 0
	// known is the gap last reported. A model that is always off surprises only once.
	known float64
}

// Expected is the running rules' mean payoff in the model. It is not known
// until they have played a few episodes there.
func (l *Learner) Expected() (payoff float64, known bool) {
	return l.expected.Mean, l.expected.N >= fewestPairs
}

// surprised takes a payoff that the running rules earned in the world, and
// reports when such payoffs have kept away from what the model expects, either
// way. The model may then be out of date, though its parameters look steady.
func (l *Learner) surprised(actual float64) bool {
	expected, known := l.Expected()
	if !known || !(math.Abs(actual) < math.Inf(1)) {
		return false
	}
	w := &l.watch
	if w.above+w.below == 0 {
		w.recent = actual - expected
	}
	w.recent += (actual - expected - w.recent) / 2
	// The unit is the gap that goes unremarked. No one episode counts for
	// more than two units beyond it, so an alarm takes at least four.
	unit := max(l.config.Tolerance*math.Abs(expected), l.expected.Deviation()+l.expected.StandardError(), math.SmallestNonzeroFloat64)
	gap := max(-3, min((actual-expected-w.known)/unit, 3))
	w.above, w.below = max(0, w.above+gap-1), max(0, w.below-gap-1)
	if max(w.above, w.below) < 7 {
		return false
	}
	*w = watch{known: w.recent}
	return true
}
