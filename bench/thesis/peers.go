package thesis

import (
	"bytes"
	"context"
	_ "embed" // for the peers' script
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
)

//go:embed peers.py
var peersScript string

// Peers are other libraries, on the same 500 rows.
type Peers struct {
	MarkovNMSE  Figure `json:"statsmodels_nmse"`
	MarkovMs    Figure `json:"statsmodels_fit_ms"`
	NetworkNMSE Figure `json:"sklearn_nmse"`
}

func runPeers(ctx context.Context, runs []fit) (*Peers, error) {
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
		return nil, err
	}
	peer := exec.CommandContext(ctx, "/usr/bin/python3", "-c", peersScript)
	var complaint strings.Builder
	peer.Stdin, peer.Stderr = bytes.NewReader(in), &complaint
	out, err := peer.Output()
	if err != nil {
		return nil, fmt.Errorf("the peers need Debian's python3-statsmodels and python3-sklearn: %w\n%s", err, &complaint)
	}
	var results []map[string]float64
	if err := json.Unmarshal(out, &results); err != nil {
		return nil, err
	}
	of := func(key string) Figure {
		return figureOf(results, func(r map[string]float64) float64 { return r[key] })
	}
	return &Peers{MarkovNMSE: of("markov_nmse"), MarkovMs: of("markov_ms"), NetworkNMSE: of("network_nmse")}, nil
}
