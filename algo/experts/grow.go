package experts

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// SeedRows is the length of the stretch on which a new expert starts.
	SeedRows = 30
	// A new context must lower the log of the squared error by gainNoise/√rows,
	// about what luck in the rows can give, and by minGain however many they are.
	gainNoise = 2.3
	minGain   = 0.025
	// A trial begins with a few steps on the fourth roots of the densities, so
	// that rows can still change hands (deterministic annealing).
	annealSteps = 3
	trialSteps  = 2
	// A third or later expert is not worth a trial if the squared error and its
	// persistence are both below these. The score alone misses faint contexts.
	wellExplained    = 0.45
	leastPersistence = 1
	// hopeless is a rise in the squared error that refitting will not undo.
	hopeless = 2
)

// Grow tries one more expert, started on the stretch of d that pass shows to be
// worst explained. It keeps that expert, and reports true, only if the causal
// forecasts improve by more than its weights could by chance (Akaike's
// criterion), and by more than further fitting of the present experts gives.
//
// The test is on squared error, not likelihood: an expert that only marks the
// quiet rows of a context raises the likelihood, but is no new context.
func (m *Mixture) Grow(d Data, pass *Pass) bool {
	rows := len(d.Y)
	if rows < SeedRows {
		return false
	}
	if len(m.Members) > 1 && pass.MeanSquaredError(d) < wellExplained && persistence(d, pass) < leastPersistence {
		return false
	}
	grown := Mixture{Panel: m.Panel.Clone(), Gate: NewMarkov(len(m.Members) + 1)}
	grown.Members = append(grown.Members, m.newcomer(d, pass))
	trial := NewPass(rows, len(grown.Members))
	for range annealSteps {
		grown.Run(annealed{grown.Gate}, d, trial)
		grown.Learn(d, trial)
	}
	trial = grown.Fit(d, trialSteps)
	if !m.earnsPlace(d, trial, pass) || !m.earnsPlace(d, trial, m.Fit(d, annealSteps+trialSteps)) {
		return false
	}
	*m = grown
	return true
}

// Shrink drops the expert that is missed least, if the others can do its work,
// and reports whether it did. Growth leaves such an expert behind when an early
// one had settled between two contexts, or in a poor minimum. The later experts move up a place.
func (m *Mixture) Shrink(d Data) bool {
	if len(m.Members) < 2 {
		return false
	}
	var best Mixture
	least := math.Inf(1)
	for j := range m.Members {
		rest := Mixture{Panel: m.Panel.Clone(), Gate: NewMarkov(len(m.Members) - 1)}
		rest.Members = slices.Delete(rest.Members, j, j+1)
		if e := rest.Fit(d, 0).MeanSquaredError(d); e < least {
			best, least = rest, e
		}
	}
	if all := m.Fit(d, 0); least > hopeless*all.MeanSquaredError(d) || m.earnsPlace(d, all, best.Fit(d, trialSteps)) {
		return false
	}
	*m = best
	return true
}

// earnsPlace compares passes with and without one more expert.
func (m *Mixture) earnsPlace(d Data, with, without *Pass) bool {
	gain := math.Log((without.MeanSquaredError(d) + minVariance) / (with.MeanSquaredError(d) + minVariance))
	rows := float64(len(d.Y))
	return gain > max(2*float64(m.Form.Size())/rows, gainNoise/math.Sqrt(rows), minGain)
}

// persistence says, in standard errors, how far rows that are near in time and in
// their inputs err the same way, as they do while an unknown context lasts.
func persistence(d Data, pass *Pass) float64 {
	const lags = 8
	errs := make([]float64, len(d.Y))
	sum, squares := 0.0, 0.0
	for t, y := range d.Y {
		errs[t] = y - floats.Dot(pass.Share[t], pass.Forecast[t])
		for before := max(0, t-lags); before < t; before++ {
			q := 1 + SquaredDistance(d.X[t], d.X[before])
			term := errs[t] * errs[before] / (q * q)
			sum, squares = sum+term, squares+term*term
		}
	}
	return sum / math.Sqrt(squares+minVariance)
}

// newcomer fits a copy of the expert that holds the worst stretch to that stretch alone.
func (m *Mixture) newcomer(d Data, pass *Pass) Member {
	from := worstStretch(d, pass)
	holder := floats.MaxIdx(pass.Share[from+SeedRows/2])
	alone := Mixture{Panel: m.Panel.Clone(), Gate: NewMarkov(1)}
	alone.Members, alone.Noise.Shape = alone.Members[holder:holder+1], [3]float64{}
	alone.Fit(Data{d.X[from:][:SeedRows], d.Y[from:][:SeedRows]}, 3)
	member := alone.Members[0]
	// So few rows understate the variance, and would keep other rows away.
	member.Variance = max(member.Variance, pass.MeanSquaredError(d))
	return member
}

// worstStretch returns the first of the SeedRows rows with the largest error.
func worstStretch(d Data, pass *Pass) int {
	from, sum, worst := 0, 0.0, 0.0
	for t := range d.Y {
		sum += pass.SquaredError(d, t)
		if t >= SeedRows {
			sum -= pass.SquaredError(d, t-SeedRows)
		}
		if t >= SeedRows-1 && sum > worst {
			from, worst = t-SeedRows+1, sum
		}
	}
	return from
}

type annealed struct{ Markov }

func (g annealed) Weigh(d Data, p *Pass) {
	for _, row := range p.Density {
		for j := range row {
			row[j] = math.Sqrt(math.Sqrt(row[j]))
		}
	}
	g.Markov.Weigh(d, p)
}

// SquaredDistance is that between two inputs.
func SquaredDistance(a, b []float64) float64 {
	sum := 0.0
	for i, x := range a {
		sum += (x - b[i]) * (x - b[i])
	}
	return sum
}
