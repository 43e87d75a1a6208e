package anytime

import (
	"math"
	"slices"

	"harrier/algo/fuzzy"
	"harrier/algo/tally"
)

// trial plays a challenger and the running rules on the same fresh episodes,
// which the optimiser has not chosen it by.
type trial struct {
	challenger *fuzzy.Engine
	recalled   bool // whether it comes from a case
	seed       uint64
	halfway    bool        // whether the running rules have played the seed
	theirs     float64     // and what they earned
	payoffs    tally.Tally // the challenger's
	lead       tally.Tally
}

const (
	fewestPairs, mostPairs = 6, 128

	// unseenLoss is a share of the payoff. Rules often gain a little in most
	// episodes and lose a lot in a rare one, which a short trial would miss. So
	// every trial is judged as if one pair had been lost by this much more.
	unseenLoss = 0.25
)

// hopeful reports whether more pairs may yet win the trial. The lead that it
// asks for grows to about 1.4 standard errors.
func (t *trial) hopeful() bool {
	return t.lead.N < mostPairs && t.lead.Mean > unseenLoss*math.Abs(t.payoffs.Mean)/mostPairs+t.lead.Deviation()*t.lead.N/mostPairs/8
}

// won asks for a lead of two standard errors, and up to four while the pairs are
// few, since the test is made again after each of them.
func (t *trial) won() bool {
	return t.lead.Mean-unseenLoss*math.Abs(t.payoffs.Mean)/t.lead.N > (2+12/t.lead.N)*t.lead.StandardError()
}

func (l *Learner) challenge(base *fuzzy.Base, recalled bool) {
	if base == l.Running() {
		l.settled = true
	} else if engine, err := l.bind(base); err == nil {
		l.trials = append(l.trials, &trial{challenger: engine, recalled: recalled})
	}
}

// consulting reports whether a case is waiting for the end of its trial.
func (l *Learner) consulting() bool {
	return slices.ContainsFunc(l.trials, func(t *trial) bool { return t.recalled })
}

// stepTrial plays one episode of the first trial.
func (l *Learner) stepTrial() {
	t := l.trials[0]
	if t.halfway = !t.halfway; t.halfway {
		t.seed = l.random.Uint64()
		t.theirs = l.payoff(l.running, t.seed)
		l.expected.Add(t.theirs)
		return
	}
	payoff := l.payoff(t.challenger, t.seed)
	t.payoffs.Add(payoff)
	t.lead.Add(l.discount(t.challenger, payoff) - l.discount(l.running, t.theirs))
	switch {
	case t.lead.N < fewestPairs:
		return
	case t.won():
		l.running, l.expected = t.challenger, t.payoffs
		l.counts.Promotions++
	case t.hopeful():
		return
	}
	l.trials, l.settled = l.trials[1:], l.settled || !t.recalled
}
