package anytime

import (
	"context"
	_ "embed" // for the peers' inputs
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"harrier/algo/fuzzy"
	"harrier/algo/genetic"
)

var (
	//go:embed cat.fll
	catForFuzzylite string
	//go:embed deap_generation.py
	deapScript string
)

// Timing is the median time of one job, and a peer's for the same.
type Timing struct {
	Job    string  `json:"job"`
	Us     float64 `json:"us"`
	Peer   string  `json:"peer"`
	PeerUs float64 `json:"peer_us"`
}

const repeats = 5

// Time times the fuzzy engine beside fuzzylite, and the genetic algorithm beside
// DEAP, at the usual size and at ten times it.
func Time(ctx context.Context) ([]Timing, error) {
	var timings []Timing
	for _, measure := range []func(context.Context, *fuzzy.Base, int) (Timing, error){timeRules, timeGeneration} {
		for _, scale := range []int{1, 10} {
			rules, err := fuzzy.Parse(catRules)
			if err != nil {
				return nil, err
			}
			timing, err := measure(ctx, rules, scale)
			if err != nil {
				return nil, err
			}
			timings = append(timings, timing)
		}
	}
	return timings, nil
}

// timeRules evaluates so many copies of the cat's rules. Their outputs are
// constants, fuzzylite's fastest case.
func timeRules(ctx context.Context, rules *fuzzy.Base, copies int) (Timing, error) {
	rules.Rules = slices.Repeat(rules.Rules, copies)
	t := Timing{Job: fmt.Sprintf("evaluate %d rules", len(rules.Rules)), Peer: "fuzzylite"}
	engine, err := rules.Bind(catInputs, catOutputs)
	if err != nil {
		return t, err
	}
	random, inputs, out := rand.New(rand.NewPCG(1, 1)), make([][3]float64, 10000), make([]float64, len(catOutputs))
	var data strings.Builder
	for i := range inputs {
		inputs[i] = [3]float64{160 * random.Float64(), 360*random.Float64() - 180}
		fmt.Fprintln(&data, inputs[i][0], inputs[i][1])
	}
	t.Us = medianUs(func() {
		for i := range inputs {
			engine.Eval(inputs[i][:], out)
		}
	}) / float64(len(inputs))

	dir, err := os.MkdirTemp("", "harrier")
	if err != nil {
		return t, err
	}
	defer os.RemoveAll(dir)
	fll, fld := filepath.Join(dir, "cat.fll"), filepath.Join(dir, "cat.fld")
	text := catForFuzzylite + strings.Repeat(catForFuzzylite[strings.Index(catForFuzzylite, "  rule:"):], copies-1)
	if err := errors.Join(os.WriteFile(fll, []byte(text), 0o600), os.WriteFile(fld, []byte(data.String()), 0o600)); err != nil {
		return t, err
	}
	ns, err := peerTimes(exec.CommandContext(ctx, "fuzzylite", "benchmark", fll, fld, strconv.Itoa(repeats)), "fuzzylite", repeats)
	t.PeerUs = ns / 1e3 / float64(len(inputs))
	return t, err
}

// timeGeneration times selection and breeding, with a payoff that costs next to
// nothing. DEAP breeds plain lists of as many numbers as the cat's rules have.
func timeGeneration(ctx context.Context, rules *fuzzy.Base, scale int) (Timing, error) {
	size, generations := 16*scale, 200/scale
	t := Timing{Job: fmt.Sprintf("breed a generation of %d", size), Peer: "DEAP"}
	newOptimiser, err := genetic.Optimisers.Get(genetic.Default)
	if err != nil {
		return t, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	optimiser, err := newOptimiser(genetic.Start{
		Population: slices.Repeat([]*fuzzy.Base{rules}, size), MaxRules: 2 * len(rules.Rules), Inputs: catInputs, Outputs: catOutputs, Random: random,
	})
	if err != nil {
		return t, err
	}
	defer optimiser.Close()
	in, out := make([]float64, len(catInputs)), make([]float64, len(catOutputs))
	payoff := func(cat *fuzzy.Engine, seed uint64) float64 {
		in[0], in[1] = float64(seed%160), float64(seed%360)-180
		cat.Eval(in, out)
		return out[0]
	}
	t.Us = medianUs(func() {
		for range generations {
			for !optimiser.Step(payoff) {
			}
		}
	}) / float64(generations)

	genes := len(rules.Rules)
	for _, v := range slices.Concat(rules.Inputs, rules.Outputs) {
		for _, term := range v.Terms {
			genes += term.Shape.Points()
		}
	}
	s, err := peerTimes(exec.CommandContext(ctx, "/usr/bin/python3", "-c", deapScript, strconv.Itoa(size), strconv.Itoa(genes), strconv.Itoa(generations)), "python3-deap", 1)
	t.PeerUs = s * 1e6
	return t, err
}

// peerTimes returns the median of the last n numbers that a peer prints.
func peerTimes(peer *exec.Cmd, debianPackage string, n int) (float64, error) {
	out, err := peer.CombinedOutput()
	words, times := strings.Fields(string(out)), make([]float64, n)
	for i := 0; i < n && err == nil; i++ {
		_, err = fmt.Sscan(strings.Join(words[max(0, len(words)-1-i):], " "), &times[i])
	}
	if err != nil {
		return 0, fmt.Errorf("timing a peer, which needs Debian's %s: %w\n%s", debianPackage, err, out)
	}
	return median(times), nil
}

func medianUs(work func()) float64 {
	times := make([]float64, repeats)
	for i := range times {
		start := time.Now()
		work()
		times[i] = time.Since(start).Seconds() * 1e6
	}
	return median(times)
}
