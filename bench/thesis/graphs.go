package thesis

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"harrier/algo/td"
)

// shownSteps is how much of a series the thesis draws.
const shownSteps = 200

// Graph is one of the thesis's graphs.
type Graph struct {
	Title  string  `json:"title"`
	XLabel string  `json:"x_label"`
	Curves []Curve `json:"curves"`
	// XStep is the distance along the x axis from one point to the next.
	XStep int `json:"x_step"`
}

// Curve is one line. CI95, where given, is half the width of each point's interval.
type Curve struct {
	Name string    `json:"name"`
	Y    []float64 `json:"y"`
	CI95 []float64 `json:"ci95,omitempty"`
}

func curveOf[T any](name string, points []T, y func(T) float64) Curve {
	c := Curve{Name: name}
	for _, p := range points {
		c.Y = append(c.Y, y(p))
	}
	return c
}

// meanCurve averages a curve of that many points over runs.
func meanCurve[T any](name string, runs []T, points int, y func(run T, i int) float64) Curve {
	c := Curve{Name: name}
	for i := range points {
		f := figureOf(runs, func(run T) float64 { return y(run, i) })
		c.Y, c.CI95 = append(c.Y, f.Mean), append(c.CI95, f.CI95)
	}
	return c
}

// graphs returns Graphs 1 to 8, and a ninth for the thesis's future work.
func graphs(o Options, usual []outcome, control []Control) []Graph {
	var states, values []Graph
	for _, noise := range []float64{lowNoise, highNoise} {
		s := newMission(noise, rand.New(rand.NewPCG(o.FirstSeed, 1))).record(shownSteps, usualGamma)
		states = append(states, Graph{fmt.Sprint("speed and altitude, noise variance ", noise), "step", []Curve{
			curveOf("speed", s.steps, func(s td.Step) float64 { return s.State[0] }),
			curveOf("altitude", s.steps, func(s td.Step) float64 { return s.State[1] }),
		}, 1})
		values = append(values, Graph{fmt.Sprint("reward and true value, noise variance ", noise), "step", []Curve{
			curveOf("reward", s.steps, func(s td.Step) float64 { return s.Reward }),
			{Name: "true value", Y: s.returns},
		}, 1})
	}
	all := append(append(states, values...), trainingGraph(usual), testGraph(usual), gateGraph(usual[0]),
		rewardGraph("mean reward with and without the rules", control[:membershipArm], func(r rewards) []float64 { return r.scored }),
		rewardGraph("mean reward while learning, exploration included", control[membershipArm:], func(r rewards) []float64 { return r.learning }))
	for i := range all {
		all[i].Title = fmt.Sprintf("Graph %d: %s", i+1, all[i].Title)
	}
	return all
}

// trainingGraph holds a run that has stopped early at its last error.
func trainingGraph(runs []outcome) Graph {
	at := func(errors []float64, epoch int) float64 { return errors[min(epoch, len(errors)-1)] }
	return Graph{"error during training, thesis gate", "epoch", []Curve{
		meanCurve("training", runs, maxEpochs, func(o outcome, i int) float64 { return at(o.replica.training, i) }),
		meanCurve("validation", runs, maxEpochs, func(o outcome, i int) float64 { return at(o.replica.validation, i) }),
	}, 1}
}

func testGraph(runs []outcome) Graph {
	return Graph{"error on fresh test sets", "test set", []Curve{
		meanCurve("thesis gate (leaks)", runs, testSets, func(o outcome, i int) float64 { return o.thesisScores[i].cost }),
		meanCurve("causal gate", runs, testSets, func(o outcome, i int) float64 { return o.causalScores[i].cost }),
	}, 1}
}

func gateGraph(o outcome) Graph {
	pass := o.replica.run(o.replica.data(o.lastTest))
	// The replica has no output for the first step.
	favourable := curveOf("favourable", o.lastTest.contexts[1:][:shownSteps], func(c int) float64 { return float64(1 - c) })
	// Which expert takes which context is chance, so draw the one that took the favourable.
	output := func(name string, rows [][]float64) Curve {
		c := curveOf(name, rows[:shownSteps], func(p []float64) float64 { return p[0] })
		if stat.Covariance(c.Y, favourable.Y, nil) < 0 {
			floats.Scale(-1, c.Y)
			floats.AddConst(1, c.Y)
		}
		return c
	}
	return Graph{"the gates and the true context", "step", []Curve{
		favourable, output("g, thesis gate", pass.Prior), output("h, thesis gate", pass.Share),
		output("causal gate", forecast(o.causal.model, o.lastTest).contexts[1:]),
	}, 1}
}

func rewardGraph(title string, arms []Control, of func(rewards) []float64) Graph {
	g := Graph{Title: title, XLabel: "step", XStep: usualRows}
	for _, a := range arms {
		g.Curves = append(g.Curves, meanCurve(a.Policy, a.runs, len(of(a.runs[0]))/usualRows, func(r rewards, i int) float64 {
			return stat.Mean(of(r)[i*usualRows:][:usualRows], nil)
		}))
	}
	return g
}
