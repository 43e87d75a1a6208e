//go:build dds && linux

package anytime

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

var airborne, whole, learner = []string{"flyer", "planner"}, []string{"flyer", "planner", "anytime"}, []string{"anytime"}

// Aircraft a learns on board. On another host, b leaves that to the ground
// station, and c has another camera.
func TestAFleetSharesCasesAndOutlivesACutLink(t *testing.T) {
	const pace = 5
	ground, air := newNetwork(t, 2)
	air[0].order(order{Namespace: "/a", Start: whole, Pace: pace, Params: params{"learning.effort": 100}})
	air[1].order(order{Namespace: "/b", Start: airborne, Pace: pace})
	air[0].until("/a", "to learn", func(r report) bool { return r.Learned && r.Evaluations > 2500 })

	alone := air[1].order(order{Namespace: "/b"})
	ground.order(order{Namespace: "/b", Start: learner, Pace: pace, Params: tooLittle})
	air[1].order(order{Namespace: "/c", Start: whole, Params: with(tooLittle, params{"camera.width_px": 3000})})
	b := air[1].until("/b", "to get rules", func(r report) bool { return r.Learned })
	if b.Generations > 0 || b.Cases == 0 {
		t.Errorf("b's rules did not come from a's case: %+v", b)
	}
	if c := air[1].until("/c", "to work as long", func(r report) bool { return r.Evaluations >= b.Evaluations }); c.Learned || c.Cases > 0 {
		t.Errorf("c took a case of another camera: %+v", c)
	}

	ground.ip("link set air0 nomaster", "link set air1 nomaster")
	a := air[0].order(order{Namespace: "/a", VisibilityM: 3 * fogM})
	const cutS = 30 // on the fast clock
	air[0].until("/a", "to fly and learn while cut off", func(r report) bool { return r.Goals > a.Goals+cutS && r.Evaluations > a.Evaluations+100*cutS })
	cut := air[1].until("/b", "to fly while cut off", func(r report) bool { return r.Goals > b.Goals+cutS })
	if !cut.Learned || cut.Cases != b.Cases || cut.Rate < 1.1*alone.Rate {
		t.Errorf("b was %+v alone, and %+v while cut off", alone, cut)
	}
	t.Logf("with a's case, after %d episodes and no generation, b covers ground %.2f times as fast", b.Evaluations, cut.Rate/alone.Rate)

	ground.ip("link set air0 master radio", "link set air1 master radio")
	joined := time.Now()
	air[1].until("/b", "to get the case that a learned meanwhile", func(r report) bool { return r.Cases > cut.Cases && r.Evaluations > cut.Evaluations })
	t.Logf("the link healed in %.1f s", time.Since(joined).Seconds())
}

// BenchmarkTenAircraft runs a ground station as its launch file does, with a
// process for each aircraft and one case file, for a minute in real time.
func BenchmarkTenAircraft(b *testing.B) {
	const aircraft, span = 10, time.Minute
	ground, air := newNetwork(b, 1)
	file := params{"learning.case_file": filepath.Join(b.TempDir(), "cases.json")}
	var learners []*host
	start := time.Now()
	for i := range aircraft {
		learners = append(learners, launch(b, ground.inside(os.Args[0])))
		learners[i].order(order{Namespace: fmt.Sprint("/heli", i), Start: learner, Params: with(file, params{"learning.seed": i})})
		air[0].order(order{Namespace: fmt.Sprint("/heli", i), Start: airborne, VisibilityM: float64(60 + 20*i)})
	}
	for i := range aircraft {
		air[0].until(fmt.Sprint("/heli", i), "to get rules", func(r report) bool { return r.Learned })
	}
	b.ReportMetric(time.Since(start).Seconds(), "s-until-all-have-rules")
	time.Sleep(time.Until(start.Add(span)))
	var cpu time.Duration
	var episodes, cases, kilobytes float64
	for i, l := range learners {
		r := air[0].order(order{Namespace: fmt.Sprint("/heli", i)})
		l.stop()
		state := l.process.ProcessState
		cpu, kilobytes = cpu+state.UserTime()+state.SystemTime(), kilobytes+float64(state.SysUsage().(*syscall.Rusage).Maxrss)
		episodes, cases = episodes+float64(r.Evaluations), cases+float64(r.Cases)
	}
	b.ReportMetric(100*cpu.Seconds()/time.Since(start).Seconds(), "%core-in-all")
	b.ReportMetric(kilobytes/1024/aircraft, "MB-each")
	b.ReportMetric(episodes/aircraft, "episodes-each")
	b.ReportMetric(cases/aircraft, "foreign-cases-each")
}
