package anytime

import (
	"bytes"
	"context"
	_ "embed" // for the peers' inputs
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"harrier/algo/fuzzy"
	"harrier/algo/genetic"
	"harrier/algo/monitor"
	"harrier/bench/timing"
	"harrier/formats/table"
)

var (
	//go:embed cat.fll
	catForFuzzylite string
	//go:embed deap_generation.py
	deapScript string
)

// TimeRules times the fuzzy engine beside fuzzylite, on copies of the cat's
// rules. Their outputs are constants, fuzzylite's fastest case.
func TimeRules(ctx context.Context, s timing.Setup) ([]timing.Row, error) {
	rules, err := fuzzy.Parse(catRules)
	if err != nil {
		return nil, err
	}
	rules.Rules = slices.Repeat(rules.Rules, s.Scale)
	engine, err := rules.Bind(catInputs, catOutputs)
	if err != nil {
		return nil, err
	}
	random, inputs, out := rand.New(rand.NewPCG(1, 1)), make([][3]float64, 10000), make([]float64, len(catOutputs))
	var data strings.Builder
	for i := range inputs {
		inputs[i] = [3]float64{160 * random.Float64(), 360*random.Float64() - 180}
		fmt.Fprintln(&data, inputs[i][0], inputs[i][1])
	}
	row := timing.Row{Job: "evaluate the rules", Via: timing.API, Size: fmt.Sprint(len(rules.Rules), " rules")}
	row.Ms = timing.QuickMs(s.Repeats, func() {
		for i := range inputs {
			engine.Eval(inputs[i][:], out)
		}
	}) / float64(len(inputs))

	fll, fld := s.Path("cat.fll"), s.Path("cat.fld")
	text := catForFuzzylite + strings.Repeat(catForFuzzylite[strings.Index(catForFuzzylite, "  rule:"):], s.Scale-1)
	if err := errors.Join(os.WriteFile(fll, []byte(text), 0o600), os.WriteFile(fld, []byte(data.String()), 0o600)); err != nil {
		return nil, err
	}
	printed, absent := timing.Output(exec.CommandContext(ctx, "fuzzylite", "benchmark", fll, fld, strconv.Itoa(s.Repeats)), "needs Debian's fuzzylite")
	ns, absent := medianOfLast(s.Repeats, printed, absent)
	return []timing.Row{row.Beside("fuzzylite", ns/1e6/float64(len(inputs)), absent)}, nil
}

// TimeBreeding times selection and breeding, with a payoff that costs next to
// nothing. DEAP breeds plain lists of as many numbers as the cat's rules have.
// CMA-ES has its own population, and is timed for as many candidates.
func TimeBreeding(ctx context.Context, s timing.Setup) ([]timing.Row, error) {
	rules, err := fuzzy.Parse(catRules)
	if err != nil {
		return nil, err
	}
	size, generations := 16*s.Scale, 200/s.Scale
	row := timing.Row{Job: "breed a generation", Via: timing.API, Size: fmt.Sprint(size, " rule bases")}
	if row.Ms, err = timeCandidate(genetic.Default, rules, size, size*generations, s.Repeats); err != nil {
		return nil, err
	}
	row.Ms *= float64(size)
	cmaMs, err := timeCandidate("cma-es", rules, size, size*generations/10, s.Repeats)
	if err != nil {
		return nil, err
	}
	genes := len(rules.Rules)
	for _, v := range slices.Concat(rules.Inputs, rules.Outputs) {
		for _, term := range v.Terms {
			genes += term.Shape.Points()
		}
	}
	printed, absent := timing.Python(ctx, "python3-deap", deapScript, nil, strings.Fields(fmt.Sprint(size, genes, generations, s.Repeats))...)
	seconds, absent := medianOfLast(1, printed, absent)
	return []timing.Row{row.Beside("DEAP", seconds*1000, absent), row.Beside("gonum CMA-ES", cmaMs*float64(size), nil)}, nil
}

// timeCandidate is an optimiser's time for each candidate, over at least that many.
func timeCandidate(name string, rules *fuzzy.Base, population, candidates, repeats int) (ms float64, err error) {
	newOptimiser, err := genetic.Optimisers.Get(name)
	if err != nil {
		return 0, err
	}
	optimiser, err := newOptimiser(genetic.Start{
		Population: slices.Repeat([]*fuzzy.Base{rules}, population), MaxRules: 2 * len(rules.Rules),
		Inputs: catInputs, Outputs: catOutputs, Random: rand.New(rand.NewPCG(1, 1)),
	})
	if err != nil {
		return 0, err
	}
	defer optimiser.Close()
	in, out := make([]float64, len(catInputs)), make([]float64, len(catOutputs))
	payoff := func(cat *fuzzy.Engine, seed uint64) float64 {
		in[0], in[1] = float64(seed%160), float64(seed%360)-180
		cat.Eval(in, out)
		return out[0]
	}
	bred := 0
	ms = timing.QuickMs(repeats, func() {
		for bred = 0; bred < candidates; bred += len(optimiser.Ranked()) {
			for !optimiser.Step(payoff) {
			}
		}
	})
	return ms / float64(bred), nil
}

// medianOfLast is the median of the last n numbers that a peer printed, unless it failed.
func medianOfLast(n int, printed []byte, err error) (float64, error) {
	words, numbers := strings.Fields(string(printed)), make([]float64, n)
	for i := 0; i < n && err == nil; i++ {
		_, err = fmt.Sscan(strings.Join(words[max(0, len(words)-1-i):], " "), &numbers[i])
	}
	return timing.Median(numbers), err
}

// TimeMonitor times the default detector on a steady series.
func TimeMonitor(ctx context.Context, s timing.Setup) ([]timing.Row, error) {
	newDetector, err := monitor.Detectors.Get(monitor.Default)
	if err != nil {
		return nil, err
	}
	random, samples := rand.New(rand.NewPCG(1, 1)), make([]float64, 10000*s.Scale)
	var text bytes.Buffer
	w := table.NewWriter(&text, "x")
	for i := range samples {
		samples[i] = random.NormFloat64()
		w.Numbers(samples[i])
	}
	if err := errors.Join(w.Flush(), os.WriteFile(s.Path("series.csv"), text.Bytes(), 0o600)); err != nil {
		return nil, err
	}
	return s.Both(ctx, "monitor", fmt.Sprint(len(samples), " samples"), []string{"monitor", "series.csv"}, func() error {
		detector := newDetector(make([]float64, 1))
		for i := range samples {
			detector.Observe(samples[i : i+1])
		}
		return nil
	})
}
