package sight

import "math"

// The weather's moods. A loss of contrast may be due to height or to weather;
// only that the weather mostly stays, or goes on as it was, tells them apart.
const (
	calm = iota
	ramp
	turn
	// astray is calm weather that the filter has had wrong. Without it, one
	// mistake would make every later change of height look like weather.
	astray
	moods
)

var (
	moodChange = [moods][moods]float64{
		calm: {0.996, 0, 0.004, 0.0005}, ramp: {0.03, 0.92, 0.05, 0}, turn: {0.1, 0.6, 0.3, 0}, astray: {0.996, 0, 0.004, 0},
	}
	// In each mood the rate of change keeps this share of itself, and is jolted by this much, a second.
	moodMemory = [moods]float64{calm: 0.98, ramp: 1, turn: 1, astray: 0.98}
	moodJolt   = [moods]float64{calm: 0.0003, ramp: 0.002, turn: 0.08, astray: 0.0003}
)

const (
	// calmestPerS bounds the rate of change that counts as calm.
	calmestPerS = 0.001
	// wanderPerS is the change of level that the comparison of pictures misses.
	wanderPerS = 0.003
	// astrayLevel is how far wrong the level may have gone.
	astrayLevel = 0.5
	// Doubt of the level, and of its change, grows no farther than this.
	mostDoubt, mostChangeDoubt = 0.8, 0.4
	// bend is the share by which a rate of change itself changes, from picture to picture.
	bend = 0.15
)

// advance moves on by one picture, taken stepS and stepM from the last. Only a
// change of height can show that the filter has gone astray.
func (t *tracker) advance(stepS, stepM, kappa float64, heightChanged bool) {
	var mixed [moods]belief
	var chance [moods]float64
	for to := range moods {
		var from [moods]float64
		for i := range from {
			from[i] = t.chance[i] * moodChange[i][to]
			if i == calm && to == turn {
				from[i] += t.chance[i] * t.restlessness / 4
			}
			chance[to] += from[i]
		}
		sources := t.beliefs
		if to == calm || to == astray {
			sources[ramp].reset(change, calmestPerS*t.stepS)
			sources[turn].reset(change, calmestPerS*t.stepS)
		}
		b, jolt := mix(&sources, from), moodJolt[to]*stepS
		if to == turn {
			jolt = math.Hypot(jolt, 2*t.restlessness)
		}
		b.decay(change, 0, moodMemory[to]*stepS/t.stepS, math.Hypot(jolt, bend*b.mean[change]))
		// Air cannot get clearer than clear, and the filter is blind beyond its scale.
		b.mean[level] = max(0, min(b.mean[level], thickest))
		b.mean[change] = max(-b.mean[level], min(b.mean[change], thickest-b.mean[level]))
		b.bound(change, mostChangeDoubt)
		b.bound(level, mostDoubt)
		b.add(level, change)
		b.decay(level, 0, 1, wanderPerS*math.Sqrt(stepS))
		if to == astray && heightChanged {
			b.decay(level, 0, 1, astrayLevel)
		}
		b.mean[logKappa] = max(math.Log(kappa)-2*kappaSpread, min(b.mean[logKappa], math.Log(kappa)+2*kappaSpread))
		b.decay(gap, 0, 1, gapWander)
		kept := math.Exp(-stepM / kappaMemoryM)
		b.decay(logKappa, math.Log(kappa), kept, kappaSpread/2*math.Sqrt(1-kept*kept))
		mixed[to] = b
	}
	t.beliefs, t.chance, t.stepS = mixed, chance, stepS
	changing := mix(&mixed, chance).mean[change]
	t.restlessness = math.Sqrt(0.995*t.restlessness*t.restlessness + 0.005*changing*changing)
	t.shade = 1 + (t.shade-1)*math.Exp(-stepM/kappaMemoryM)
}

// coast stops a change from being carried on for long where nothing shows it.
func (t *tracker) coast() {
	const kept = 0.6
	// In weather that has been changing, much may go unseen.
	for mood := range moods {
		t.beliefs[mood].decay(level, 0, 1, t.restlessness/2)
	}
	t.beliefs[ramp].decay(change, 0, kept, 0)
	t.beliefs[turn].decay(change, 0, kept, 0)
}
