package ros

import (
	"errors"
	"time"

	"harrier/msgs"
)

// Common are the parameters that every node has.
type Common struct {
	UseSimTime bool `param:"use_sim_time" default:"false" readonly:"true" doc:"Take the time from topic /clock."`
}

func (n *Node) startClock() error {
	var p Common
	if err := n.Declare(&p, nil); err != nil || !p.UseSimTime {
		return err
	}
	n.sim = &simClock{steady: n.scheduler, topic: n.Resolve("/clock"), now: time.Unix(0, 0)}
	n.Subscribe("/clock", Sensor.Keep(1), n.sim.tick)
	n.Diagnose(n.sim.diagnose)
	return nil
}

// Now is the node's time. With use_sim_time it is the start of 1970 until
// /clock has been heard, and it can jump either way.
func (n *Node) Now() time.Time {
	if n.sim != nil {
		return n.sim.now
	}
	return n.scheduler.Now()
}

// Every runs f each period on the node's clock, first after one period. It
// does not drift, and it skips the ticks that a delay or a jump has missed.
func (n *Node) Every(period time.Duration, f func()) {
	t := &timer{period: period, f: f}
	switch {
	case period <= 0:
		n.fail("a timer", errors.New("its period must be positive"))
	case n.sim != nil:
		t.next = n.sim.now.Add(period)
		n.sim.timers = append(n.sim.timers, t)
	default:
		n.runSteadily(t)
	}
}

// runSteadily runs a timer on the scheduler's clock.
func (n *Node) runSteadily(t *timer) {
	var set func(time.Duration)
	set = n.scheduler.Alarm(func() {
		n.Do(func() {
			t.runIfDue(n.scheduler.Now())
			set(t.next.Sub(n.scheduler.Now()))
		})
	})
	t.next = n.scheduler.Now().Add(t.period)
	set(t.period)
}

type timer struct {
	period time.Duration
	next   time.Time
	f      func()
}

func (t *timer) runIfDue(now time.Time) {
	switch late := now.Sub(t.next); {
	case late >= 0:
		t.next = now.Add(t.period - late%t.period)
		t.f()
	case late < -t.period: // the clock has gone back
		t.next = now.Add(t.period)
	}
}

// clockPatience is how long /clock may stand still before it has stopped.
const clockPatience = time.Second

// simClock follows /clock.
type simClock struct {
	steady Scheduler
	topic  string
	timers []*timer
	now    time.Time
	// told is the last time that /clock gave, first heard at toldAt by the
	// steady clock.
	told, toldAt time.Time
}

func (c *simClock) tick(m *msgs.Clock) {
	if t := m.Clock.Time(); !t.Equal(c.told) {
		c.told, c.toldAt = t, c.steady.Now()
		c.set(t)
	}
}

func (c *simClock) set(now time.Time) {
	c.now = now
	for _, t := range c.timers {
		t.runIfDue(now)
	}
}

// coast is called for each sensor message. A paused simulator sends none, so
// one that comes while /clock is stopped shows that the aircraft flies on.
// Time then goes on too: otherwise no timer would run and no input go stale.
func (c *simClock) coast() {
	if silence := c.steady.Now().Sub(c.toldAt); !c.toldAt.IsZero() && silence > clockPatience {
		c.set(c.told.Add(silence - clockPatience))
	}
}

func (c *simClock) diagnose() (Level, string) {
	switch {
	case c.toldAt.IsZero():
		return Warn, "waiting for the time on topic /clock, because use_sim_time is set"
	case c.steady.Now().Sub(c.toldAt) > clockPatience:
		return Warn, "the time on topic /clock has stopped"
	}
	return OK, ""
}
