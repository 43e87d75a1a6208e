package thesis

import (
	"context"
	_ "embed" // for the peers' script
	"encoding/json"

	"harrier/bench/timing"
)

//go:embed peers.py
var peersScript string

// Peers are other libraries, on the same 500 rows.
type Peers struct {
	MarkovNMSE  Figure `json:"statsmodels_nmse"`
	MarkovMs    Figure `json:"statsmodels_fit_ms"`
	FilterMs    Figure `json:"statsmodels_filter_ms"`
	NetworkNMSE Figure `json:"sklearn_nmse"`
	NetworkMs   Figure `json:"sklearn_fit_ms"`
}

func runPeers(ctx context.Context, runs []fit) (Peers, error) {
	var pairs [][2][][3]float64
	for _, run := range runs {
		var pair [2][][3]float64
		for i, s := range []series{run.training, run.test} {
			for t, step := range s.steps {
				pair[i] = append(pair[i], [3]float64{step.State[0] + step.State[1], step.Reward, s.returns[t]})
			}
		}
		pairs = append(pairs, pair)
	}
	in, err := json.Marshal(pairs)
	if err != nil {
		return Peers{}, err
	}
	out, err := timing.Python(ctx, "python3-statsmodels and python3-sklearn", peersScript, in)
	if err != nil {
		return Peers{}, err
	}
	var results []map[string]float64
	if err := json.Unmarshal(out, &results); err != nil {
		return Peers{}, err
	}
	of := func(key string) Figure {
		return figureOf(results, func(r map[string]float64) float64 { return r[key] })
	}
	return Peers{
		MarkovNMSE: of("markov_nmse"), MarkovMs: of("markov_ms"), FilterMs: of("filter_ms"),
		NetworkNMSE: of("network_nmse"), NetworkMs: of("network_ms"),
	}, nil
}
