package td

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"harrier/algo/experts"
)

// forget cuts the steps down to the memory's size. It takes the oldest steps of
// whichever context has most, so a long stay in one context does not erase the
// others.
func (m *Model) forget(pass *experts.Pass) {
	held, excess := make([]int, m.Contexts()), make([]int, m.Contexts())
	for _, share := range pass.Share {
		held[floats.MaxIdx(share)]++
	}
	for range len(m.Steps) - m.Memory {
		j := slices.Index(held, slices.Max(held))
		held[j]--
		excess[j]++
	}
	kept, cut := make([]Step, 0, min(len(m.Steps), m.Memory)), false
	for t, step := range m.Steps {
		if j := floats.MaxIdx(pass.Share[t]); excess[j] > 0 {
			excess[j]--
			cut = true
			continue
		}
		step.First, cut = step.First || cut, false
		kept = append(kept, step)
	}
	m.Steps = kept
}
