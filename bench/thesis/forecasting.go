package thesis

import (
	"context"
	"math/rand/v2"
	"os"

	"harrier/algo/td"
	"harrier/bench/timing"
)

// testRows is the length of the fresh series on which a default model is scored.
const testRows = 20000

// Forecasting measures what harrier train gives with its default settings.
type Forecasting struct {
	ShortNMSE Figure `json:"nmse_500_rows"`
	LongNMSE  Figure `json:"nmse_long_log"`
	// Named is the share of rows whose context is named correctly, from 500 rows.
	Named   Figure  `json:"context_named"`
	TrainMs float64 `json:"train_command_ms"`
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
	dir, err := os.MkdirTemp("", "harrier-thesis")
	if err != nil {
		return f, err
	}
	defer os.RemoveAll(dir)
	if f.TrainMs, err = timeTraining(ctx, timing.Setup{Program: o.Command, Dir: dir}, short); err != nil {
		return f, err
	}
	if peers, err := runPeers(ctx, short); err != nil {
		f.NoPeers = err.Error()
	} else {
		f.Peers = &peers
	}
	return f, ctx.Err()
}
