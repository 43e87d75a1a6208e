package thesis

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"harrier/algo/experts"
	"harrier/algo/td"
)

// The set-up of section 6.1.
const (
	hiddenUnits   = 10
	expertInputs  = 3
	thesisDecay   = 0.1
	maxEpochs     = 40
	patientEpochs = 5
	// errorMemory is the smoothing of the gate's inputs, which the thesis does not give.
	errorMemory = 0.5
)

// architecture is one of the models that the thesis compares.
type architecture int

const (
	gatedExperts architecture = iota
	rawInputGate
	linearGate
	globalModel
)

// replica is the thesis's model. Its experts fit the discounted sums themselves,
// so a gate on their past errors sees rewards that are still to come.
type replica struct {
	panel  experts.Panel
	gate   *experts.Softmax
	scales [expertInputs + 1]td.Scale // of the inputs, then of the target
	// training and validation hold the error after each epoch.
	training, validation []float64
}

func newReplica(a architecture, rng *rand.Rand) *replica {
	count, inputs := 2, experts.SmoothedErrors(errorMemory)
	var gate experts.Expert = experts.Network{Inputs: count, Hidden: hiddenUnits}
	switch a {
	case rawInputGate:
		gate, inputs = experts.Network{Inputs: expertInputs, Hidden: hiddenUnits}, experts.RawInputs
	case linearGate:
		gate = experts.Linear{Inputs: count}
	case globalModel:
		count, gate = 1, experts.Linear{Inputs: 1}
	}
	r := &replica{
		panel: experts.Panel{Form: experts.Network{Inputs: expertInputs, Hidden: hiddenUnits}, Decay: thesisDecay},
		gate:  experts.NewSoftmax(gate, inputs, count, thesisDecay, rng),
	}
	for range count {
		r.panel.Add(rng)
	}
	return r
}

// columns are speed + altitude now and a step ago, the last reward, and the target.
func columns(s series) (c [expertInputs + 1][]float64) {
	sum := func(t int) float64 { return s.steps[t].State[0] + s.steps[t].State[1] }
	for t := 1; t < len(s.steps); t++ {
		for i, x := range [...]float64{sum(t), sum(t - 1), s.steps[t-1].Reward, s.returns[t]} {
			c[i] = append(c[i], x)
		}
	}
	return c
}

func (r *replica) data(s series) (d experts.Data) {
	c := columns(s)
	for t, y := range c[expertInputs] {
		x := make([]float64, expertInputs)
		for i := range x {
			x[i] = r.scales[i].Standard(c[i][t])
		}
		d.X, d.Y = append(d.X, x), append(d.Y, r.scales[expertInputs].Standard(y))
	}
	return d
}

func (r *replica) run(d experts.Data) *experts.Pass {
	pass := experts.NewPass(len(d.Y), len(r.panel.Members))
	r.panel.Run(r.gate, d, pass)
	return pass
}

// train takes steps of EM, and keeps the model that did best on the validation set.
func (r *replica) train(training, validation series) {
	for i, column := range columns(training) {
		r.scales[i].Mean, r.scales[i].Spread = stat.MeanStdDev(column, nil)
	}
	fitted, held := r.data(training), r.data(validation)
	panel, gate, best := r.panel, r.gate, 0
	for epoch := 0; epoch < maxEpochs && epoch <= best+patientEpochs; epoch++ {
		pass := r.run(fitted)
		r.training, r.validation = append(r.training, scoreOf(fitted, pass).cost), append(r.validation, scoreOf(held, r.run(held)).cost)
		if r.validation[epoch] <= r.validation[best] {
			panel, gate, best = r.panel.Clone(), r.gate.Clone(), epoch
		}
		r.panel.Learn(fitted, pass)
		r.gate.Learn(fitted, r.run(fitted))
	}
	r.panel, r.gate = panel, gate
}

func scoreOf(d experts.Data, p *experts.Pass) score {
	return newScore(-p.LogLikelihood/float64(len(d.Y)), p.MeanSquaredError(d), d.Y)
}

func (r *replica) test(s series) score {
	d := r.data(s)
	return scoreOf(d, r.run(d))
}
