package anytime

import (
	"math"
	"math/rand/v2"

	"harrier/algo/monitor"
	"harrier/bench/timing"
)

// Detection is how one test does on series of one autocorrelation.
type Detection struct {
	Test            string  `json:"test"`
	Autocorrelation float64 `json:"autocorrelation"`
	// FalseAlarms is for each 10,000 steady samples.
	FalseAlarms float64 `json:"false_alarms"`
	// Delays has the median samples from each change to its alarm, the first
	// changed sample counting as 1.
	Delays map[string]float64 `json:"delays"`
}

type change struct {
	name string
	// apply maps the noise, so many samples after the change began, to the series.
	apply func(noise float64, age int) float64
	// logRatio is the log likelihood ratio of an independent sample.
	logRatio func(x float64) float64
}

var changes = []change{
	{"1σ step", func(noise float64, _ int) float64 { return noise + 1 }, func(x float64) float64 { return x - 0.5 }},
	{"2σ step", func(noise float64, _ int) float64 { return noise + 2 }, func(x float64) float64 { return 2*x - 2 }},
	{"variance ×4", func(noise float64, _ int) float64 { return 2 * noise }, func(x float64) float64 { return 0.375*x*x - math.Ln2 }},
	{"ramp", func(noise float64, age int) float64 { return noise + 2*min(float64(age)/600, 1) }, nil},
}

var autocorrelations = []float64{0, 0.5, 0.8}

const (
	steadySamples = 1_000_000 // over which false alarms are counted
	leadIn        = 1000      // steady samples before a change
	patience      = 2000      // samples after which a change counts as missed
)

// noise returns a Gaussian AR(1) series of variance 1.
func noise(autocorrelation float64, seed, stream uint64) func() float64 {
	random := rand.New(rand.NewPCG(seed, stream))
	x, fresh := random.NormFloat64(), math.Sqrt(1-autocorrelation*autocorrelation)
	return func() float64 {
		x = autocorrelation*x + fresh*random.NormFloat64()
		return x
	}
}

// compareDetectors measures the default detector as it is shipped, and then its
// peers with their thresholds set in hindsight to raise as many false alarms.
func compareDetectors(autocorrelation float64, seed uint64, runs int) ([]Detection, error) {
	shipped, err := monitor.Detectors.Get(monitor.Default)
	if err != nil {
		return nil, err
	}
	steady, next := make([]float64, steadySamples), noise(autocorrelation, seed, 0)
	for i := range steady {
		steady[i] = next()
	}
	measure := func(name string, detector func() monitor.Detector, changes []change) Detection {
		d := Detection{name, autocorrelation, falseAlarms(detector(), steady, math.Inf(1)), map[string]float64{}}
		for _, c := range changes {
			delays := make([]float64, runs)
			for run := range delays {
				delays[run] = delay(detector(), noise(autocorrelation, seed, uint64(run+1)), c)
			}
			d.Delays[c.name] = timing.Median(delays)
		}
		return d
	}
	ours := measure("harrier", func() monitor.Detector { return shipped([]float64{0}) }, changes)
	peer := func(name string, test func() monitor.Test, changes []change) Detection {
		low, high := 4.0, 128.0
		for high > 1.005*low {
			middle := math.Sqrt(low * high)
			if falseAlarms(monitor.New(test, middle, []float64{0}), steady, ours.FalseAlarms) > ours.FalseAlarms {
				low = middle
			} else {
				high = middle
			}
		}
		// The lower end gives the peer the benefit of the doubt.
		return measure(name, func() monitor.Detector { return monitor.New(test, low, []float64{0}) }, changes)
	}
	results := []Detection{ours, peer("t and F tests", monitor.Window, changes), peer("Page-Hinkley", monitor.PageHinkley, changes)}
	if autocorrelation != 0 {
		return results, nil
	}
	limit := Detection{Test: "limit, told the change", Delays: map[string]float64{}}
	for i, c := range changes {
		if c.logRatio != nil {
			told := peer("", func() monitor.Test { return &cusum{logRatio: c.logRatio} }, changes[i:i+1])
			limit.FalseAlarms, limit.Delays[c.name] = max(limit.FalseAlarms, told.FalseAlarms), told.Delays[c.name]
		}
	}
	return append(results, limit), nil
}

// cusum is told both distributions. No test has a shorter worst-case mean delay
// at the same rate of false alarms (Moustakides, 1986).
type cusum struct {
	logRatio func(x float64) float64
	sum      float64
}

func (c *cusum) Weigh(x float64) (evidence float64, age int) {
	c.sum = max(0, c.sum+c.logRatio(x))
	return c.sum, 0
}

// falseAlarms is the rate for each 10,000 samples. It stops counting past enough.
func falseAlarms(detector monitor.Detector, steady []float64, enough float64) (rate float64) {
	alarms := 0.0
	for i := 0; i < len(steady) && rate <= enough; i++ {
		if _, alarm := detector.Observe(steady[i : i+1]); alarm {
			alarms++
			rate = alarms * 1e4 / float64(len(steady))
		}
	}
	return rate
}

func delay(detector monitor.Detector, next func() float64, c change) float64 {
	sample := []float64{0}
	for range leadIn {
		sample[0] = next()
		detector.Observe(sample)
	}
	for age := 1; age < patience; age++ {
		sample[0] = c.apply(next(), age)
		if _, alarm := detector.Observe(sample); alarm {
			return float64(age)
		}
	}
	return patience
}
