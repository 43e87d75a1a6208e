package sight

import "math"

// Haze is the estimate of the air between the camera and the ground.
type Haze struct {
	ExtinctionPerM float64
	// Glare is the airlight as a share of what was assumed.
	Glare float64
	// Doubt is the standard error of its Level.
	Doubt float64
	// TrendPerS is the rate of change of that level: positive as haze thickens.
	TrendPerS float64
}

// The filter's state. Haze of extinction β, seen from height h, divides the
// ground's contrast by e^F, where F = ln(1 + κ(e^(βh) − 1)) and κ is the
// airlight over the ground's reflectance.
const (
	level  = iota // of β, as Level has it
	change        // of level, from the picture before
	logKappa
	// gap is what the darkest tone overstates F by, for want of anything black on the ground.
	gap
	states
)

// clearPerM keeps the logarithm from making much of haze too thin to matter.
const clearPerM = 1.0 / 1500

// thickest is the level of a visibility of about 10 m.
const thickest = 6

const (
	// The ground's mean reflectance over this distance strays this far from the typical.
	kappaMemoryM, kappaSpread = 2500, 0.25
)

// A tracker follows the haze from picture to picture, as an interacting
// multiple-model filter (Blom and Bar-Shalom, 1988) of iterated extended
// Kalman filters, one for each mood.
type tracker struct {
	beliefs [moods]belief
	chance  [moods]float64
	stepS   float64
	// shade is the reflectance of the ground in the last picture, as a share of its mean over kappaMemoryM.
	shade float64
	// restlessness is the root mean square of the level's change in a step, of late.
	restlessness float64
	gapScatter2  float64
	gaps         gapTally
	// unexplained is the recent loss of contrast that the filter has failed to follow.
	unexplained float64
	started     bool
}

// start takes the haze from a first picture's darkest tone, with much doubt.
func (t *tracker) start(heightM, darkestShare, kappa float64) {
	fade := max(0, darkness(darkestShare)-typicalGap)
	b := belief{mean: vector{level: Level(extinctionOf(fade, kappa, heightM)), logKappa: math.Log(kappa), gap: typicalGap}}
	for i, spread := range (vector{level: mostDoubt, change: calmestPerS, logKappa: kappaSpread, gap: gapSpread}) {
		b.covariance[i][i] = spread * spread
	}
	*t = tracker{
		beliefs: [moods]belief{b, b, b, b}, chance: [moods]float64{calm: 0.9, ramp: 0.05, turn: 0.05},
		stepS: 1, shade: 1, gapScatter2: gapScatter * gapScatter, started: true,
	}
}

// compared takes what pictures from two heights show of the same ground.
func (t *tracker) compared(o overlap, beforeM, afterM float64) {
	const thickestVeil = 15
	// The veil hides how dark the ground is, but not how much darker than a moment ago.
	b := mix(&t.beliefs, t.chance)
	f, _, _ := fade(b.mean[level], b.mean[logKappa], afterM)
	veil := min(math.Expm1(f), thickestVeil)
	likely := func(shade float64) float64 { return max(0.3, min(shade, 2.5)) }
	shared := likely(o.before*(t.shade+veil) - veil)
	if t.shade = likely((shared+veil)/o.after - veil); !o.alike {
		return
	}
	total, darker := 0.0, -math.Log(shared)
	predict := func(x vector) (float64, vector) {
		after, byLevel, byKappa := fade(x[level], x[logKappa]+darker, afterM)
		before, _, _ := fade(x[level]-x[change], x[logKappa]+darker, beforeM)
		// Only the change of height may speak of the level. Weather does not change
		// at a rate steady enough for its course to do so.
		_, byLevelThere, byKappaThere := fade(x[level], x[logKappa]+darker, beforeM)
		return after - before, vector{level: byLevel - byLevelThere, change: byLevelThere, logKappa: byKappa - byKappaThere}
	}
	for mood := range moods {
		t.chance[mood] *= t.beliefs[mood].update(o.loss.Value, o.loss.Err, predict)
		total += t.chance[mood]
	}
	for mood := range moods {
		t.chance[mood] = max(t.chance[mood]/total, 1e-9)
	}
	const kept, preciseErr = 0.85, 0.15
	if t.unexplained *= kept; o.loss.Err < preciseErr {
		explained, _ := predict(mix(&t.beliefs, t.chance).mean)
		t.unexplained += o.loss.Value - explained
	}
}

// fade returns F and its derivatives.
func fade(level, logKappa, heightM float64) (f, byLevel, byKappa float64) {
	depth := clearPerM * math.Exp(min(level, thickest)) * heightM
	kappa, thick := math.Exp(logKappa), math.Expm1(min(depth-clearPerM*heightM, 30))
	// An iterate may stray to haze thinner than none.
	washed := max(1+kappa*thick, 0.2)
	return math.Log(washed), kappa * (thick + 1) * depth / washed, kappa * thick / washed
}

// extinctionOf is the haze that gives an F.
func extinctionOf(f, kappa, heightM float64) float64 {
	return math.Log1p(math.Expm1(f)/kappa) / heightM
}

func (t *tracker) haze(kappa float64) Haze {
	b := mix(&t.beliefs, t.chance)
	return Haze{
		ExtinctionPerM: Extinction(b.mean[level]),
		// Pictures cannot tell bright haze from dark ground, and the ground is the likelier to differ.
		Glare:     math.Pow(math.Exp(b.mean[logKappa])/kappa, 0.3),
		Doubt:     math.Sqrt(b.covariance[level][level]),
		TrendPerS: b.mean[change] / t.stepS,
	}
}

// Level is the haze on the scale of Haze.Doubt and Haze.TrendPerS: 0 in clear
// air, and in fog the extinction's logarithm plus a constant.
func Level(extinctionPerM float64) float64 { return math.Log1p(extinctionPerM / clearPerM) }

// Extinction is the inverse of Level.
func Extinction(level float64) float64 { return clearPerM * math.Expm1(max(level, 0)) }
