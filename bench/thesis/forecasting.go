package thesis

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"harrier/algo/td"
	"harrier/formats/table"
)

// testRows is the length of the fresh series on which a default model is scored.
const testRows = 20000

// Forecasting measures what harrier train gives with its default settings.
type Forecasting struct {
	ShortNMSE Figure `json:"nmse_500_rows"`
	LongNMSE  Figure `json:"nmse_long_log"`
	// Named is the share of rows whose context is named correctly, from 500 rows.
	Named   Figure `json:"context_named"`
	TrainMs Figure `json:"train_command_ms"`
	// Peers is nil when they could not be run, and NoPeers says why.
	Peers   *Peers `json:"peers"`
	NoPeers string `json:"no_peers,omitempty"`
}

type fit struct {
	training, test series
	nmse, named    float64
}

func fitRows(rows int) func(*rand.Rand) (fit, error) {
	return func(rng *rand.Rand) (fit, error) {
		f := fit{test: newMission(lowNoise, rng).record(testRows, usualGamma), training: newMission(lowNoise, rng).record(rows, usualGamma)}
		model, err := td.Train(f.training.steps, td.Defaults(), rng)
		if err == nil {
			made := forecast(model, f.test)
			f.nmse, f.named = nmse(made.values, f.test), made.named(f.test)
		}
		return f, err
	}
}

func forecasting(ctx context.Context, o Options) (f Forecasting, err error) {
	short, err := eachSeed(ctx, o, fitRows(usualRows))
	if err != nil {
		return f, err
	}
	long, err := eachSeed(ctx, o, fitRows(o.LongSteps))
	if err != nil {
		return f, err
	}
	nmseOf := func(f fit) float64 { return f.nmse }
	f.ShortNMSE, f.LongNMSE = figureOf(short, nmseOf), figureOf(long, nmseOf)
	f.Named = figureOf(short, func(f fit) float64 { return f.named })
	if f.TrainMs, err = timeTraining(ctx, o.Command, short); err != nil {
		return f, err
	}
	if f.Peers, err = runPeers(ctx, short); err != nil {
		f.NoPeers = err.Error()
	}
	return f, ctx.Err()
}

// timeTraining times the whole command: its start, the CSV, the fit and the saved file.
func timeTraining(ctx context.Context, command string, runs []fit) (Figure, error) {
	dir, err := os.MkdirTemp("", "harrier-thesis")
	if err != nil {
		return Figure{}, err
	}
	defer os.RemoveAll(dir)
	var times []time.Duration
	for i, run := range runs {
		var text bytes.Buffer
		w := table.NewWriter(&text, "speed", "altitude", "reward")
		for _, s := range run.training.steps {
			w.Numbers(s.State[0], s.State[1], s.Reward)
		}
		log := filepath.Join(dir, "log.csv")
		if err := errors.Join(w.Flush(), os.WriteFile(log, text.Bytes(), 0o600)); err != nil {
			return Figure{}, err
		}
		start := time.Now()
		out, err := exec.CommandContext(ctx, command, "train", log, "--model", filepath.Join(dir, fmt.Sprint(i, ".json"))).CombinedOutput()
		if err != nil {
			return Figure{}, fmt.Errorf("timing harrier train: %w\n%s", err, out)
		}
		times = append(times, time.Since(start))
	}
	return figureOf(times, func(d time.Duration) float64 { return d.Seconds() * 1000 }), nil
}
