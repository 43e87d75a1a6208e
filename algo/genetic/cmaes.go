package genetic

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"harrier/algo/fuzzy"
)

// cmaES runs gonum's CMA-ES over the term points and rule weights of the first
// base of the population, whose rules stay as they are. A generation's samples
// all play the same episodes.
type cmaES struct {
	Start
	origin *fuzzy.Engine
	ranked []*fuzzy.Base

	// gonum's method runs as a goroutine, which asks for one sample at a time.
	asks, answers chan optimize.Task
	task          optimize.Task
	engine        *fuzzy.Engine // of the task
	played        int
	seeds         [cmaEpisodes]uint64
	samples       []sample
}

type sample struct {
	x    []float64
	base *fuzzy.Base
	loss float64
}

const (
	cmaEpisodes = 4
	cmaSpread   = 0.1 // of the first generation, as a share of each range
)

func newCMAES(start Start) (Optimiser, error) {
	engines, err := start.bindAll()
	if err != nil {
		return nil, err
	}
	c := &cmaES{Start: start, origin: engines[0], ranked: start.Population, asks: make(chan optimize.Task), answers: make(chan optimize.Task)}
	dim := 0
	displace(c.origin.Base().Clone(), func(n int) []float64 { dim += n; return make([]float64, n) })
	dim = max(dim, 1)
	var spread mat.Cholesky
	spread.Factorize(mat.NewDiagDense(dim, slices.Repeat([]float64{cmaSpread * cmaSpread}, dim)))
	method := &optimize.CmaEsChol{InitCholesky: &spread, InitStepSize: 1, StopLogDet: math.NaN(), ForgetBest: true, Src: start.Random}
	method.Init(dim, 1)
	go method.Run(c.asks, c.answers, []optimize.Task{{Location: &optimize.Location{X: make([]float64, dim)}}})
	c.task = <-c.asks
	return c, nil
}

// displace moves every learnable number of base by the steps that next gives.
func displace(base *fuzzy.Base, next func(n int) []float64) {
	for i, v := range slices.Concat(base.Inputs, base.Outputs) {
		for j := 0; j < len(v.Terms) && !v.Fixed; j++ {
			moveTerm(v, j, next(v.Terms[j].Shape.Points()), i >= len(base.Inputs))
		}
	}
	for i := range base.Rules {
		if !base.Rules[i].Fixed {
			scaleWeight(&base.Rules[i], 5*next(1)[0])
		}
	}
}

func (c *cmaES) decode(x []float64) *fuzzy.Engine {
	base := c.origin.Base().Clone()
	displace(base, func(n int) (steps []float64) {
		steps, x = x[:n], x[n:]
		return steps
	})
	engine, err := base.Bind(c.Inputs, c.Outputs)
	if err != nil {
		return c.origin
	}
	return engine
}

func (c *cmaES) Step(payoff Payoff) bool {
	if c.task.Op == optimize.MethodDone {
		// The covariance has collapsed, and there is nothing more to try.
		payoff(c.origin, c.Random.Uint64())
		return false
	}
	if c.played == 0 {
		c.engine, c.task.F = c.decode(c.task.X), 0
	}
	if len(c.samples) == 0 {
		c.seeds[c.played] = c.Random.Uint64()
	}
	c.task.F -= payoff(c.engine, c.seeds[c.played])
	if c.played = (c.played + 1) % cmaEpisodes; c.played > 0 {
		return false
	}
	c.samples = append(c.samples, sample{slices.Clone(c.task.X), c.engine.Base(), c.task.F})
	if c.answer(); c.task.Op == optimize.FuncEvaluation {
		return false
	}
	c.rank()
	if c.task.Op == optimize.MajorIteration {
		c.answer()
	}
	return true
}

func (c *cmaES) answer() {
	c.answers <- c.task
	c.task = <-c.asks
}

// rank puts the distribution's new mean first, since under noise it is a better
// guess than the luckiest sample. gonum does not expose it.
func (c *cmaES) rank() {
	slices.SortStableFunc(c.samples, func(a, b sample) int { return cmp.Compare(a.loss, b.loss) })
	parents := len(c.samples) / 2
	mean, total := make([]float64, len(c.samples[0].x)), 0.0
	for i, s := range c.samples[:parents] {
		weight := math.Log((float64(parents) + 0.5) / float64(i+1))
		floats.AddScaled(mean, weight, s.x)
		total += weight
	}
	floats.Scale(1/total, mean)
	c.ranked = []*fuzzy.Base{c.decode(mean).Base()}
	for _, s := range c.samples {
		c.ranked = append(c.ranked, s.base)
	}
	c.samples = c.samples[:0]
}

func (c *cmaES) Ranked() []*fuzzy.Base { return c.ranked }

func (c *cmaES) Close() {
	if c.answers == nil {
		return
	}
	c.answers <- optimize.Task{Op: optimize.PostIteration}
	close(c.answers)
	for range c.asks {
	}
	c.answers = nil
}
