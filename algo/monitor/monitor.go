// Package monitor detects changes in the level or spread of a series, reading
// each sample once. docs/anytime.md gives the method and its figures.
package monitor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"harrier/algo/number"
	"harrier/algo/plugin"
)

// Detector watches a series of one or more columns.
type Detector interface {
	// Observe takes the next sample, a value for each column. NaN and ±Inf
	// count as missing. After an alarm the detector learns the series anew.
	Observe(sample []float64) (change Change, alarm bool)
}

// Change is what an alarm is about.
type Change struct {
	Column int
	// Age is how many samples before the alarm the change began: 0 when it
	// began with the sample that raised the alarm.
	Age int
}

// Detectors holds the change detectors. A constructor takes, for each column,
// the smallest change of level or standard deviation that matters, or 0 for any.
var Detectors = plugin.NewRegistry[func(smallest []float64) Detector]("change detector")

// Default names the detector that needs no tuning.
const Default = "ranks"

func init() {
	// Each threshold gives fewer than one false alarm in 10,000 independent
	// Gaussian samples. Only Ranks keeps to that on other series.
	Detectors.Register(Default, func(smallest []float64) Detector { return New(Ranks, 9.8, smallest) })
	Detectors.Register("window", func(smallest []float64) Detector { return New(Window, 9.5, smallest) })
	Detectors.Register("page-hinkley", func(smallest []float64) Detector { return New(PageHinkley, 9, smallest) })
}

// Test weighs the evidence that one column has changed since the test began.
type Test interface {
	// Weigh takes the next value. The evidence is on the scale of a log
	// likelihood ratio, and is −Inf while the test has nothing to go by. The
	// age counts values, as in Change.
	Weigh(x float64) (evidence float64, age int)
}

// New returns a detector that runs a test on each column, and raises an alarm
// when the evidence passes the threshold. The threshold rises with the number
// of columns, so that the rate of false alarms does not.
func New(test func() Test, threshold float64, smallest []float64) Detector {
	d := &detector{newTest: test, threshold: threshold, columns: make([]column, len(smallest))}
	for i := range smallest {
		d.columns[i] = column{test: test(), smallest: smallest[i]}
	}
	return d
}

type detector struct {
	newTest   func() Test
	threshold float64
	columns   []column
	row       int
}

// largest keeps squares and their sums finite.
const largest = 1e150

func (d *detector) Observe(sample []float64) (Change, bool) {
	d.row++
	var change Change
	strongest, tested := math.Inf(-1), 0
	for i, x := range sample[:min(len(sample), len(d.columns))] {
		c := &d.columns[i]
		if math.Abs(x) < largest {
			evidence, age := c.weigh(x, d.row, d.threshold)
			if evidence > strongest {
				strongest, change = evidence, Change{i, d.row - c.rows[max(0, len(c.rows)-1-age)]}
			}
		}
		if c.tested {
			tested++
		}
	}
	if strongest < d.threshold+math.Log(float64(max(tested, 1))) {
		return Change{}, false
	}
	for i, c := range d.columns {
		d.columns[i] = column{test: d.newTest(), smallest: c.smallest, values: c.values[:0], rows: c.rows[:0]}
	}
	return change, true
}

// column is a test, and the judgement of whether what it finds is large enough.
type column struct {
	test     Test
	tested   bool // whether the test has anything to go by
	smallest float64
	values   []float64 // the latest since the last alarm
	rows     []int     // where they stood, since some may be missing
	anchor   float64   // the level just after the last alarm
}

// memory is how many values are remembered, at least.
const memory = 2048

// remember appends x, and forgets the older half once there is twice the memory.
func remember[T any](values []T, x T) []T {
	if len(values) == 2*memory {
		values = values[:copy(values, values[memory:])]
	}
	return append(values, x)
}

func (c *column) weigh(x float64, row int, threshold float64) (evidence float64, age int) {
	c.values, c.rows = remember(c.values, x), remember(c.rows, row)
	evidence, age = c.test.Weigh(x)
	c.tested = !math.IsInf(evidence, -1)
	switch {
	case !(c.smallest > 0):
	case c.leftAnchor():
		return math.Inf(1), levelSpan / 2
	case evidence >= threshold && !c.differsEnough(age):
		return 0, 0
	}
	return evidence, age
}

// differsEnough reports whether the latest values differ from those before by
// the smallest change that matters.
func (c *column) differsEnough(age int) bool {
	split := len(c.values) - max(age+1, 2)
	if split < 2 {
		return false
	}
	mean, deviation := stat.MeanStdDev(c.values[:split], nil)
	newMean, newDeviation := stat.MeanStdDev(c.values[split:], nil)
	return max(math.Abs(newMean-mean), math.Abs(newDeviation-deviation)) >= c.smallest
}

// levelSpan is how many values give a level, by their median.
const levelSpan = 5

// leftAnchor reports a move since the last alarm that matters and is far beyond
// the noise. It catches what a test would take for the series' own habit: a
// smooth drift, or a step while the test is still learning.
func (c *column) leftAnchor() bool {
	n := len(c.values)
	if n == levelSpan {
		c.anchor = number.Median(slices.Clone(c.values))
	}
	if n < 2*levelSpan {
		return false
	}
	latest := [levelSpan]float64(c.values[n-levelSpan:])
	moved := math.Abs(number.Median(latest[:]) - c.anchor)
	if moved < c.smallest {
		return false
	}
	// At an autocorrelation of 0.8 the median step is 0.43 standard
	// deviations, so sixteen of them are about seven.
	steps := make([]float64, min(n-1, 64))
	for i := range steps {
		steps[i] = math.Abs(c.values[n-1-i] - c.values[n-2-i])
	}
	return moved > 16*number.Median(steps)
}
