package experts

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// minVariance keeps an expert that fits a few rows exactly from claiming
	// an unbounded likelihood.
	minVariance = 1e-3
	// minShare is the responsibility below which an expert skips a row.
	minShare = 0.1
	// stepEvaluations is how often one M-step may evaluate a cost. The shares
	// move between steps, so solving any one step exactly would be wasted.
	stepEvaluations = 12
)

// Data is a series of inputs and targets, in the order they happened.
type Data struct {
	X [][]float64
	Y []float64
}

// Member is one fitted expert.
type Member struct {
	Weights  []float64 `json:"weights"`
	Variance float64   `json:"variance"`
}

// Panel is a set of experts of one form.
type Panel struct {
	Form Expert `json:"-"`
	// Decay is the penalty on the square of each weight, in nats.
	Decay   float64  `json:"decay"`
	Members []Member `json:"members"`
	Noise   Noise    `json:"noise"`
}

// Gate decides which expert speaks for each row.
type Gate interface {
	// Weigh is the E-step. From the pass's Forecast and Density it sets
	// Prior, Share and LogLikelihood.
	Weigh(d Data, p *Pass)
	// Learn is the gate's M-step, on a pass that it has weighed.
	Learn(d Data, p *Pass)
}

// Pass is one run of a panel and a gate over data. Each slice is indexed by
// row and then by expert.
type Pass struct {
	Forecast [][]float64
	Density  [][]float64
	// Prior is the gate's output before it sees the row's target: the thesis's g.
	Prior [][]float64
	// Share is each expert's responsibility for the row: the thesis's h.
	Share         [][]float64
	LogLikelihood float64
	// switches is the expected number of moves from each context to each.
	switches [][]float64
}

// NewPass returns an empty pass.
func NewPass(rows, experts int) *Pass {
	return &Pass{Forecast: grid(rows, experts), Density: grid(rows, experts), Prior: grid(rows, experts), Share: grid(rows, experts)}
}

// SquaredError is the squared error, in row t, of the forecasts as the gate mixed them.
func (p *Pass) SquaredError(d Data, t int) float64 {
	e := d.Y[t] - floats.Dot(p.Prior[t], p.Forecast[t])
	return e * e
}

// MeanSquaredError is the mean of SquaredError over the rows.
func (p *Pass) MeanSquaredError(d Data) float64 {
	sum := 0.0
	for t := range d.Y {
		sum += p.SquaredError(d, t)
	}
	return sum / float64(len(d.Y))
}

// Add appends an expert that has learned nothing.
func (p *Panel) Add(rng *rand.Rand) {
	p.Members = append(p.Members, Member{Weights: RandomWeights(p.Form, rng), Variance: 1})
}

// Clone returns a panel that shares no weights with p.
func (p Panel) Clone() Panel {
	p.Members = slices.Clone(p.Members)
	for j := range p.Members {
		p.Members[j].Weights = slices.Clone(p.Members[j].Weights)
	}
	return p
}

// Forecast sets out to each expert's forecast for x.
func (p *Panel) Forecast(x, out []float64) {
	for j, m := range p.Members {
		out[j] = p.Form.Eval(m.Weights, x, nil)
	}
}

// Density sets out to the density of y under each expert, given its forecast.
func (p *Panel) Density(forecast []float64, y float64, out []float64) {
	for j, f := range forecast {
		out[j] = p.Noise.density(y-f, p.Variance(j, f))
	}
}

// Variance is that of expert j's errors where it makes that forecast.
func (p *Panel) Variance(j int, forecast float64) float64 {
	return p.Members[j].Variance * p.Noise.factor(forecast)
}

// Run fills a pass: it is the E-step.
func (p *Panel) Run(gate Gate, d Data, pass *Pass) {
	for t, x := range d.X {
		p.Forecast(x, pass.Forecast[t])
		p.Density(pass.Forecast[t], d.Y[t], pass.Density[t])
	}
	gate.Weigh(d, pass)
}

// Learn is the experts' M-step: each fits the rows in proportion to its share
// of them. An expert with less than one row's worth keeps what it knew.
func (p *Panel) Learn(d Data, pass *Pass) {
	precision := make([]float64, len(d.Y))
	for j := range p.Members {
		m := &p.Members[j]
		rows := 0.0
		for t, h := range pass.Share {
			precision[t] = 0
			if h[j] >= minShare {
				precision[t] = h[j] / p.Variance(j, pass.Forecast[t][j])
				rows += h[j]
			}
		}
		if rows < 1 {
			continue
		}
		cost := Regress(p.Form, m.Weights, d, precision, p.Decay, stepEvaluations)
		// Twice the cost is the sum of h·e²/σ². One more row, at the old
		// variance, steadies the estimate from few rows.
		m.Variance = max(m.Variance*(2*cost+1)/(rows+1), minVariance)
	}
}

// softmax turns scores into probabilities in place, and returns the log of the
// sum of their exponentials.
func softmax(scores []float64) float64 {
	top, sum := slices.Max(scores), 0.0
	for j, s := range scores {
		scores[j] = math.Exp(s - top)
		sum += scores[j]
	}
	for j := range scores {
		scores[j] /= sum
	}
	return top + math.Log(sum)
}

// Bayes sets posterior in proportion to prior × density, and returns the
// evidence. The posterior may be the density slice.
func Bayes(prior, density, posterior []float64) float64 {
	evidence := 0.0
	for j, d := range density {
		posterior[j] = prior[j] * d
		evidence += posterior[j]
	}
	for j := range posterior {
		posterior[j] /= evidence
	}
	return evidence
}

func grid(rows, columns int) [][]float64 {
	cells := make([]float64, rows*columns)
	g := make([][]float64, rows)
	for i := range g {
		g[i] = cells[i*columns : (i+1)*columns]
	}
	return g
}
