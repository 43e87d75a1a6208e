package thesis

import (
	"context"
	"math/rand/v2"
)

// testSets is the number of fresh series on which each trained model is scored.
const testSets = 10

// trial is one model in one setting.
type trial struct {
	architecture architecture
	gamma, noise float64
}

var usualTrial = trial{gatedExperts, usualGamma, lowNoise}

// Table is one of the thesis's tables.
type Table struct {
	Title string `json:"title"`
	Rows  []Row  `json:"rows"`
	// Why accounts for the differences from the printed figures.
	Why string `json:"why"`
}

// Row sets a printed error beside those of the two gates.
type Row struct {
	Name    string `json:"name"`
	Printed Figure `json:"printed_error"`
	// Thesis is for the gate as the thesis describes it, which sees the future.
	Thesis Scores `json:"thesis_gate_sees_future"`
	Causal Scores `json:"causal_gate"`
	// Verdict is how the thesis gate's error compares with the printed one.
	Verdict string `json:"verdict"`
	trial   trial
}

// Scores are the thesis's error, and the mean squared error over the target's variance.
type Scores struct {
	Error Figure `json:"error"`
	NMSE  Figure `json:"nmse"`
}

func printedTables() []Table {
	row := func(name string, mean, ci float64, t trial) Row {
		return Row{Name: name, Printed: Figure{Mean: mean, CI95: ci}, trial: t}
	}
	return []Table{
		{"Table 1: the gate's inputs", []Row{
			row("raw inputs", 0.98, 0.007, trial{rawInputGate, usualGamma, lowNoise}),
			row("past errors", 0.67, 0.005, usualTrial),
		}, "Raw inputs do better than printed: they hold the last state and reward, which hint at the context.\n" +
			"The printed 0.67 is from one training run, and single runs vary by about 0.1 either way."},
		{"Table 2: the discount", []Row{
			row("γ = 0.5", 0.73, 0.01, trial{gatedExperts, 0.5, lowNoise}),
			row("γ = 0.7", 0.67, 0.005, usualTrial),
			row("γ = 0.9", 0.82, 0.007, trial{gatedExperts, 0.9, lowNoise}),
		}, "The thesis gate is fed errors that contain γ times the present target, so a larger γ leaks more,\n" +
			"which offsets the longer horizon. A causal forecast only gets harder as γ grows."},
		{"Table 3: architectures, noise variance 0.05", []Row{
			row("nonlinear gated experts", 0.67, 0.005, usualTrial),
			row("linear gated experts", 0.74, 0.008, trial{linearGate, usualGamma, lowNoise}),
			row("global model", 0.94, 0.01, trial{globalModel, usualGamma, lowNoise}),
		}, "The global model does better than printed, and about as well as scikit-learn's network below; the\n" +
			"thesis does not say enough to tell why. In the causal column, linear means linear experts."},
		{"Table 4: architectures, noise variance 0.5", []Row{
			row("nonlinear gated experts", 0.947, 0.002, trial{gatedExperts, usualGamma, highNoise}),
			row("linear gated experts", 0.951, 0.003, trial{linearGate, usualGamma, highNoise}),
			row("global model", 1.026, 0.005, trial{globalModel, usualGamma, highNoise}),
		}, "The thesis gate's lead here is the leak; how large depends on a smoothing that the thesis does not\n" +
			"give. The causal gate cannot find the contexts in 500 such rows, and so equals the global model."},
	}
}

// outcome is one run of a trial: both models, and their scores on each test set.
type outcome struct {
	replica                    *replica
	causal                     causal
	thesisScores, causalScores []score
	lastTest                   series
}

func (t trial) run(rng *rand.Rand) (o outcome, err error) {
	fresh := func() series { return newMission(t.noise, rng).record(usualRows, t.gamma) }
	training, validation := fresh(), fresh()
	var tests []series
	for range testSets {
		tests = append(tests, fresh())
	}
	o.replica = newReplica(t.architecture, rng)
	o.replica.train(training, validation)
	if o.causal, err = trainCausal(t.architecture, t.gamma, training, validation, rng); err != nil {
		return o, err
	}
	for _, o.lastTest = range tests {
		o.thesisScores = append(o.thesisScores, o.replica.test(o.lastTest))
		o.causalScores = append(o.causalScores, o.causal.test(o.lastTest))
	}
	return o, nil
}

// scoresOf takes the interval over training runs, each scored by its mean over the test sets.
func scoresOf(runs []outcome, of func(outcome) []score) Scores {
	over := func(measure func(score) float64) Figure {
		return figureOf(runs, func(o outcome) float64 { return figureOf(of(o), measure).Mean })
	}
	return Scores{Error: over(func(s score) float64 { return s.cost }), NMSE: over(func(s score) float64 { return s.nmse })}
}

// tables also returns the runs of the usual trial, for the graphs.
func tables(ctx context.Context, o Options) (tables []Table, usual []outcome, err error) {
	tables = printedTables()
	done := map[trial][]outcome{}
	for _, table := range tables {
		for i := range table.Rows {
			row := &table.Rows[i]
			if done[row.trial] == nil {
				if done[row.trial], err = eachSeed(ctx, o, row.trial.run); err != nil {
					return nil, nil, err
				}
			}
			row.Thesis = scoresOf(done[row.trial], func(o outcome) []score { return o.thesisScores })
			row.Causal = scoresOf(done[row.trial], func(o outcome) []score { return o.causalScores })
			row.Verdict = row.Thesis.Error.against(row.Printed)
		}
	}
	return tables, done[usualTrial], nil
}
