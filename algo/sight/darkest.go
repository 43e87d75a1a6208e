package sight

import "math"

const (
	// The typical gap is that of ground with shadows, which errs towards haze.
	typicalGap, gapSpread = 0.12, 0.35
	// The gap of one picture strays by this much until the ground shows otherwise,
	// but by no less than the least, and alike in this many running.
	gapScatter, leastGapScatter, gapRun = 0.6, 0.08, 20
	gapWander                           = 0.001
	// Ground with so great a darkness, or a gap this much more than usual, is plain and says nothing.
	plainest, plainGap = 4, 1
)

// darkness is the most that F can be, given a picture's darkest tone: the veil
// cannot be brighter than that.
func darkness(darkestShare float64) float64 { return -math.Log(max(1-darkestShare, 1e-3)) }

// darkest takes a picture's darkest tone. It is weak evidence of haze, since
// the ground may be plain, but firm evidence against it.
func (t *tracker) darkest(share, heightM float64) {
	const firmness = 0.08
	most, darker := darkness(share), -math.Log(t.shade)
	all := mix(&t.beliefs, t.chance)
	f, _, _ := fade(all.mean[level], all.mean[logKappa]+darker, heightM)
	stray := min(math.Abs(most-f-all.mean[gap]), plainGap)
	t.gapScatter2 += (stray*stray - t.gapScatter2) / (3 * gapRun)
	t.weighGaps(most - f)
	for mood := range moods {
		b := &t.beliefs[mood]
		f, byLevel, _ := fade(b.mean[level], b.mean[logKappa]+darker, heightM)
		// However great the doubt, it takes a run of pictures to move the estimate.
		gapWeight, scatter := 1.0, math.Sqrt(gapRun)*max(leastGapScatter, math.Sqrt(t.gapScatter2), 2*byLevel*math.Sqrt(b.covariance[level][level]))
		if f > most+firmness {
			// Ground brighter than was thought explains so much. Beyond that the
			// level is at fault, however sure of it the filter was.
			const brighter = 0.6
			b.decay(logKappa, 0, 1, min(f-most, brighter))
			b.decay(level, 0, 1, max(0, min(f-most-brighter, 1))/2)
			gapWeight, scatter = 0, firmness
		} else if most > plainest || most-f-b.mean[gap] > plainGap {
			continue
		}
		b.update(most, scatter, func(x vector) (float64, vector) {
			// Slow haze must not be put down to the ground, so κ takes part only in the bound.
			f, byLevel, byKappa := fade(x[level], x[logKappa]+darker, heightM)
			return f + gapWeight*x[gap], vector{level: byLevel, logKappa: (1 - gapWeight) * byKappa, gap: gapWeight}
		})
	}
}

// A gapTally sums a stretch of pictures' gaps.
type gapTally struct {
	count        int
	sum, squares float64
}

// weighGaps draws on ground whose darkest tone hardly varies over a stretch: it
// has something nearly black in every picture, and so a small gap. That is what
// tells thin haze over bold ground from clear air over duller ground. It is
// one piece of evidence, and is taken only now and then.
func (t *tracker) weighGaps(latest float64) {
	const (
		stretch, rest      = 40, 200
		leastGap, leastErr = 0.04, 0.05
		// Ground that is plain throughout has a steady gap too, but a far greater one.
		implausible = 0.5
	)
	g := &t.gaps
	if g.count++; g.count <= stretch {
		g.sum, g.squares = g.sum+latest, g.squares+latest*latest
	} else if g.count == stretch+rest {
		*g = gapTally{}
	}
	if g.count != stretch {
		return
	}
	scatter := math.Sqrt(max(0, g.squares/stretch-g.sum*g.sum/(stretch*stretch)))
	if g.sum/stretch > implausible {
		return
	}
	for mood := range moods {
		t.beliefs[mood].update(leastGap+scatter, leastErr+2*scatter, func(x vector) (float64, vector) { return x[gap], vector{gap: 1} })
	}
}

// hindsight is a factor on the contrast that the ground would have with no haze.
// It grows when the filter finds that it has been taking haze for a gap, and so
// corrects what was averaged before.
func (t *tracker) hindsight() float64 {
	if !t.started {
		return 1
	}
	return math.Exp(-mix(&t.beliefs, t.chance).mean[gap])
}
