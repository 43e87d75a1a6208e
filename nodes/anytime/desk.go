package anytime

import (
	"errors"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"harrier/algo/anytime"
	"harrier/algo/cases"
	"harrier/algo/fuzzy"
	"harrier/algo/monitor"
	"harrier/algo/pilot"
	"harrier/formats/casefile"
	"harrier/msgs"
)

// desk is all that runs in the background: monitor, learner and case base.
type desk struct {
	origin, file string
	cases        *cases.Base // nil to learn without

	setup     setup
	agent     *anytime.Agent // nil while the setup is unusable
	estimator estimator
	contexts  [][]float64 // that learning has started in

	keptAt            time.Time
	dirty             bool
	unusable, unsaved error
}

// setup is what an agent is made from. When it changes, another is made.
type setup struct {
	config   pilot.Config
	learning LearningParams
	operator string // rules
}

// slice is one piece of background work.
type slice struct {
	setup
	running  string // rules
	now      time.Time
	seen     []pilot.Observation
	foreign  [][]cases.Case
	episodes int
}

// outcome is what a slice gives back.
type outcome struct {
	rules    string // that should run, or "" for no opinion
	changes  []msgs.ContextChange
	progress msgs.Learning
	contexts int
	own      []cases.Case // if it is time to share them

	unusable, unsaved, refused error
}

const (
	// keepPeriod bounds how much learning a crash can lose.
	keepPeriod = 15 * time.Second
	// smallestChange is in the units of a context.
	smallestChange = 0.5
)

func newDesk(origin string, p LearningParams) *desk {
	if !p.Cases {
		return &desk{}
	}
	return &desk{origin: origin, file: p.CaseFile, cases: new(cases.Base), dirty: true}
}

// load keeps what it can of a damaged file. Learning goes on without saving.
func (d *desk) load() error {
	if d.file != "" {
		d.unsaved = casefile.Load(d.file, d.cases)
	}
	return d.unsaved
}

func (d *desk) work(s slice) (o outcome) {
	if s.setup != d.setup {
		d.unusable = errors.Join(d.retire(s.now), d.hire(s))
	}
	taken := 0
	for _, batch := range s.foreign {
		n, err := d.cases.Merge(batch...)
		taken, o.refused = taken+n, errors.Join(o.refused, err)
	}
	if d.agent != nil {
		if taken > 0 {
			d.agent.Consult(s.now)
		}
		for i := range s.seen {
			o.changes = d.observe(&s.seen[i], s.now, o.changes)
		}
		promoted := d.agent.Work(s.episodes)
		d.dirty = d.dirty || promoted || len(s.seen) > 0 || taken > 0
		o.rules, o.progress = d.agent.Running().String(), d.progress()
	}
	if d.cases != nil && d.dirty && s.now.Sub(d.keptAt).Abs() >= keepPeriod {
		o.own = d.keep(s.now)
	}
	o.contexts, o.unusable, o.unsaved = len(d.contexts), d.unusable, d.unsaved
	return o
}

func (d *desk) hire(s slice) error {
	edited := d.setup.operator != "" && d.setup.operator != s.operator
	d.setup, d.estimator = s.setup, estimator{observer: pilot.Observer{Config: s.config}, actual: math.NaN()}
	config := anytime.Config{
		Params: s.learning.Params, Inputs: pilot.Inputs, Outputs: pilot.Outputs,
		Cases: d.cases, Key: s.config.Key(), Origin: d.origin, Seed: uint64(s.learning.Seed),
	}
	var err error
	if config.Rules, err = fuzzy.Parse(s.operator); err != nil {
		return err
	}
	// The planner may be running what an earlier agent learned.
	if running, err := fuzzy.Parse(s.running); !edited && err == nil {
		config.Running = running
	}
	var detector monitor.Detector
	if s.learning.Monitor {
		newDetector, err := monitor.Detectors.Get(s.learning.Detector)
		if err != nil {
			return err
		}
		detector = newDetector(slices.Repeat([]float64{smallestChange}, len(pilot.SeriesNames)))
	}
	learner, err := anytime.New(config)
	if err == nil {
		d.agent = anytime.NewAgent(learner, &d.estimator, detector)
	}
	return err
}

func (d *desk) retire(now time.Time) (err error) {
	if d.agent != nil {
		err = d.agent.Remember(now)
		d.agent.Close()
		d.agent = nil
	}
	return err
}

// observe appends the change that a picture has shown, if any.
func (d *desk) observe(seen *pilot.Observation, now time.Time, changes []msgs.ContextChange) []msgs.ContextChange {
	event, err := d.agent.Observe(d.estimator.add(seen), now)
	if err != nil {
		d.unsaved = err
	}
	if event == nil {
		return changes
	}
	context := d.estimator.Model().Context()
	if !slices.ContainsFunc(d.contexts, func(met []float64) bool { return floats.Distance(met, context, 2) < 1 }) && len(d.contexts) < maxContexts {
		d.contexts = append(d.contexts, context)
	}
	m := msgs.ContextChange{Header: msgs.NewHeader(seen.State.Time, ""), Began: msgs.NewTime(d.estimator.before(event.Age)), Restarted: event.Restarted}
	switch event.Cause {
	case anytime.FirstModel:
		return changes
	case anytime.Parameter:
		m.Cause, m.What = msgs.ContextChangeParameter, pilot.SeriesNames[event.Column]
	case anytime.Performance:
		m.Cause, m.What = msgs.ContextChangePerformance, "performance"
	}
	return append(changes, m)
}

func (d *desk) progress() msgs.Learning {
	c := d.agent.Counts()
	m := msgs.Learning{
		Evaluations: uint64(c.Evaluations), Generations: uint32(c.Generations), Promotions: uint32(c.Promotions), Restarts: uint32(c.Restarts),
		Expected: float32(math.NaN()), Actual: float32(d.estimator.actual),
	}
	if expected, known := d.agent.Expected(); known {
		m.Expected = float32(expected)
	}
	for _, c := range d.applicable() {
		if m.Cases++; c.Origin != d.origin {
			m.ForeignCases++
		}
	}
	return m
}

func (d *desk) applicable() []cases.Case {
	if d.cases == nil {
		return nil
	}
	key := d.setup.config.Key()
	return slices.DeleteFunc(d.cases.All(), func(c cases.Case) bool { return c.Key != key })
}

// keep stores the running rules as a case, saves the cases, and returns those
// that this aircraft has learned.
func (d *desk) keep(now time.Time) []cases.Case {
	d.unsaved = nil
	if d.agent != nil {
		d.unsaved = d.agent.Remember(now)
	}
	if d.file != "" {
		d.unsaved = errors.Join(d.unsaved, casefile.Save(d.file, d.cases))
	}
	d.keptAt, d.dirty = now, d.unsaved != nil
	return slices.DeleteFunc(d.applicable(), func(c cases.Case) bool { return c.Origin != d.origin })
}

func (d *desk) close(now time.Time) (own []cases.Case, err error) {
	if err = d.retire(now); d.cases != nil {
		own = d.keep(now)
	}
	return own, errors.Join(err, d.unsaved)
}
