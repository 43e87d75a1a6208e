package genetic

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// credit is a rule's record under profit sharing: each episode pays the rules
// that fired in it, by their share of the firing.
type credit struct {
	share float64 // of the firing, a fading sum over episodes
	gain  float64 // the same, weighted by the episodes' advantages
}

// creditFade forgets episodes, since the rules round a rule keep changing.
const creditFade = 0.9

// strength is the mean advantage of the episodes that the rule fired in.
func (c credit) strength() float64 { return c.gain / (c.share + 1e-9) }

// silent rules belong to situations that the model does not now produce.
// Nothing can be learned about them, so they are passed on untouched.
func (c credit) silent() bool { return c.share < 1e-3 }

// assignCredit pays out one episode, which all the members have played. The
// advantage is the share of the others that a member beat, from −1 to 1, so
// neither an easy episode nor the payoff's units count.
func assignCredit(members []*member) {
	payoffs := make([]float64, 0, 32) // on the stack, at the usual sizes
	for _, m := range members {
		payoffs = append(payoffs, m.last)
	}
	slices.Sort(payoffs)
	for _, m := range members {
		beaten, _ := slices.BinarySearch(payoffs, m.last)
		level, _ := slices.BinarySearch(payoffs[beaten:], math.Nextafter(m.last, math.Inf(1)))
		ahead := len(payoffs) - beaten - level
		advantage := float64(beaten-ahead) / float64(len(members))
		activity := m.engine.Activity()
		total := floats.Sum(activity) + 1e-9
		for i, c := range m.credit {
			share := activity[i] / total
			m.credit[i] = credit{creditFade*c.share + share, creditFade*c.gain + share*advantage}
		}
	}
}
