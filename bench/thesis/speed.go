package thesis

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"

	"harrier/algo/td"
	"harrier/bench/timing"
	"harrier/formats/table"
)

// Time times fitting and forecasting beside statsmodels and scikit-learn. Each
// repeat of a fit has a series of its own.
func Time(ctx context.Context, s timing.Setup) ([]timing.Row, error) {
	runs, err := eachSeed(ctx, Options{FirstSeed: 2000, Seeds: s.Repeats}, func(rng *rand.Rand) (fit, error) {
		series := newMission(lowNoise, rng).record(usualRows*s.Scale, usualGamma)
		return fit{training: series, test: series}, nil
	})
	if err != nil {
		return nil, err
	}
	size := fmt.Sprint(usualRows*s.Scale, " rows")
	command := timing.Row{Job: "train", Via: timing.Command, Size: size}
	if command.Ms, err = timeTraining(ctx, s, runs); err != nil {
		return nil, err
	}
	call := timing.Row{Job: "train", Via: timing.API, Size: size}
	var model *td.Model
	var steps []td.Step
	next := 0
	call.Ms, err = timing.MedianMs(s.Repeats, func() (err error) {
		steps, next = runs[next].training.steps, next+1
		model, err = td.Train(steps, td.Defaults(), rand.New(rand.NewPCG(1, 0)))
		return err
	})
	if err != nil {
		return nil, err
	}
	log, modelFile := fileNames(s.Repeats - 1)
	predict, err := s.Both(ctx, "predict", size, []string{"predict", log, "--model", modelFile}, func() error {
		tracker := td.NewTracker(model)
		for _, step := range steps {
			tracker.Forecast(step.State)
			tracker.Observe(step.Reward)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	peers, absent := runPeers(ctx, runs)
	return []timing.Row{
		command.Beside("statsmodels", peers.MarkovMs.Median, absent),
		call.Beside("statsmodels", peers.MarkovMs.Median, absent),
		call.Beside("scikit-learn", peers.NetworkMs.Median, absent),
		predict[0],
		predict[1].Beside("statsmodels", peers.FilterMs.Median, absent),
	}, nil
}

func fileNames(run int) (log, model string) { return fmt.Sprint(run, ".csv"), fmt.Sprint(run, ".json") }

// timeTraining times the whole command: its start, the CSV, the fit and the saved file.
func timeTraining(ctx context.Context, s timing.Setup, runs []fit) (ms float64, err error) {
	for i, run := range runs {
		var text bytes.Buffer
		w := table.NewWriter(&text, "speed", "altitude", "reward")
		for _, step := range run.training.steps {
			w.Numbers(step.State[0], step.State[1], step.Reward)
		}
		log, _ := fileNames(i)
		if err := errors.Join(w.Flush(), os.WriteFile(s.Path(log), text.Bytes(), 0o600)); err != nil {
			return 0, err
		}
	}
	next := 0
	return timing.MedianMs(len(runs), func() error {
		log, model := fileNames(next)
		next++
		return s.Run(ctx, "train", log, "--model", model)
	})
}
