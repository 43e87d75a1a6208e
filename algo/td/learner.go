package td

import (
	"slices"

	"harrier/algo/experts"
)

const (
	// lessonSteps is the usual number of new steps in a lesson. A young model
	// has them sooner.
	lessonSteps = 20
	// maxWaiting bounds the steps that wait for a lesson to end.
	maxWaiting = 256
	// A further expert is tried when the recent squared error is that many
	// times the usual one, and otherwise after every routineSteps.
	strangeError = 1.5
	routineSteps = 150
)

// Learner forecasts and learns as steps arrive. Its own methods are quick. The
// slow part is handed out as a Lesson, which may be studied on another goroutine.
type Learner struct {
	settings Settings
	tracker  *Tracker
	waiting  []Step    // not yet in the model; their states lie in cells
	cells    []float64 // so that Learn allocates nothing
	lesson   *Lesson   // being studied, or nil
	dropped  bool      // a step was left out since the last one
	untried  int       // steps since a further expert was tried
}

// NewLearner continues from a model.
func NewLearner(m *Model) *Learner {
	return &Learner{
		settings: m.Settings, tracker: NewTracker(m), dropped: true,
		waiting: make([]Step, 0, maxWaiting), cells: make([]float64, maxWaiting*len(m.StateScale)),
	}
}

// Configure changes Gamma, Experts and Memory from the next lesson, which it
// makes due. The form of the experts stays as it is.
func (l *Learner) Configure(s Settings) {
	l.settings.Gamma, l.settings.Experts, l.settings.Memory = s.Gamma, s.Experts, s.Memory
}

// Gamma is the discount of the present forecasts.
func (l *Learner) Gamma() float64 { return l.tracker.model.Gamma }

// Known is the number of steps on which the present forecasts rest.
func (l *Learner) Known() int { return len(l.tracker.model.Steps) }

// Forecast returns the value of a state, given the steps so far. The next call
// reuses the estimate.
func (l *Learner) Forecast(state []float64) *Estimate { return l.tracker.Forecast(state) }

// Learn takes a step, which moves the gate at once and the experts at the next
// lesson. It leaves out a step that holds a NaN or an infinity.
func (l *Learner) Learn(s Step) {
	if !s.usable() {
		l.dropped = true
		return
	}
	l.tracker.moveTo(s.State)
	l.tracker.Observe(s.Reward)
	l.wait(s)
}

// Note takes a step that is not to be learned from. Neither the gate nor the
// experts see it, but forecasts still allow for how its reward differed from
// the one expected.
func (l *Learner) Note(s Step) {
	l.dropped = true
	if s.usable() {
		l.tracker.moveTo(s.State)
		l.tracker.feel(l.tracker.model.RewardScale.Standard(s.Reward), l.tracker.context)
	}
}

func (l *Learner) wait(s Step) {
	if len(l.waiting) == maxWaiting {
		l.dropped = true
		return
	}
	state := l.cells[len(l.waiting)*len(s.State):][:len(s.State)]
	copy(state, s.State)
	l.waiting = append(l.waiting, Step{State: state, Reward: s.Reward, First: s.First || l.dropped})
	l.dropped = false
}

// Model returns all that is known, with the steps that still wait for a lesson.
func (l *Learner) Model() *Model {
	m := *l.tracker.model
	m.Steps = slices.Grow(slices.Clip(m.Steps), len(l.waiting))
	for _, s := range l.waiting {
		s.State = slices.Clone(s.State)
		m.Steps = append(m.Steps, s)
	}
	return &m
}

// Lesson returns the learning that is due, or nil. Call its Study and then
// Adopt; until then no other lesson is due.
func (l *Learner) Lesson() *Lesson {
	known := l.tracker.model
	due := len(l.waiting) > min(len(known.Steps)/4, lessonSteps-1) || l.settings != known.Settings
	if l.lesson != nil || !due {
		return nil
	}
	l.lesson = &Lesson{model: l.Model(), steps: len(l.waiting), untried: l.untried + len(l.waiting)}
	l.lesson.model.Settings = l.settings
	return l.lesson
}

// Adopt puts a studied lesson to use. If the lesson failed, the model stays as
// it was and the lesson's steps are dropped.
func (l *Learner) Adopt(lesson *Lesson) error {
	later := l.waiting[lesson.steps:]
	l.lesson, l.untried, l.waiting = nil, lesson.untried, l.waiting[:0]
	dropped := l.dropped
	l.dropped = lesson.err != nil
	if lesson.err == nil {
		l.tracker = lesson.tracker
	}
	for _, s := range later {
		if lesson.err == nil {
			l.tracker.moveTo(s.State)
			l.tracker.Observe(s.Reward)
		}
		l.wait(s)
	}
	l.dropped = l.dropped || dropped
	return lesson.err
}

// Lesson is one round of learning. It shares nothing that changes with its learner.
type Lesson struct {
	model   *Model
	steps   int // that are new
	untried int
	tracker *Tracker
	err     error
}

// Study does the slow work.
func (l *Lesson) Study() {
	m := l.model
	m.Mixture = m.Mixture.Clone()
	m.Mixture.Limit(m.Experts)
	if len(m.Steps) == 0 {
		m.Weights = m.naiveWeights()
		l.tracker = NewTracker(m)
		return
	}
	data := m.data()
	if m.Contexts() < m.Experts && l.untried >= experts.SeedRows {
		if pass := m.Mixture.Fit(data, 0); l.untried >= routineSteps || strange(data, pass) {
			m.Mixture.Grow(data, pass)
			l.untried = 0
		}
	}
	l.tracker = m.conclude(data)
	l.err = m.Restore()
}

// strange reports whether the last rows are explained much worse than the rest.
func strange(d experts.Data, pass *experts.Pass) bool {
	recent := 0.0
	for t := max(0, len(d.Y)-experts.SeedRows); t < len(d.Y); t++ {
		recent += pass.SquaredError(d, t) / experts.SeedRows
	}
	return recent > strangeError*pass.MeanSquaredError(d)
}
