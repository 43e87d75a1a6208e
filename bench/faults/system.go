package faults

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"harrier/algo/pilot"
	"harrier/msgs"
	"harrier/nodes"
	"harrier/ros"
	"harrier/ros/lockstep"
)

// clockFaults put the nodes on /clock. The sensors' stamps stay true.
func clockFaults() []fault {
	jump := func(by time.Duration) func(*trial, *lockstep.Message) (time.Duration, bool) {
		return alter(func(_ *trial, m *msgs.Clock) { m.Clock = msgs.NewTime(m.Clock.Time().Add(by)) })
	}
	all := []fault{
		{name: "clock stops", spoil: lose, says: "/clock has stopped"},
		{name: "clock jumps an hour on", lastsS: forever, spoil: jump(time.Hour)},
		{name: "clock jumps an hour back", lastsS: forever, spoil: jump(-time.Hour)},
	}
	for i := range all {
		all[i].params, all[i].spoil = map[string]any{"use_sim_time": true}, on(all[i].spoil, "/clock")
	}
	return all
}

func nodeFaults() []fault {
	killed := func(node string, starves input, says string) fault {
		return fault{name: node + " killed", starves: starves, says: says,
			begin: func(t *trial) error { return t.graph.Kill(node) }, end: func(t *trial) error { return t.graph.Restart(node) }}
	}
	return []fault{
		killed("quality", verdicts, "camera_quality have stopped"),
		killed("value", values, "value estimates are stale"),
		killed("planner", goals, "goals are stale"),
		killed("anytime", input{}, ""),
		killed("guide", setpoints, "setpoints are stale"),
		killed("vehicle", commands, ""),
		{name: "pilot holds control for 3 min", lastsS: 3 * longS, starves: commands, says: "paused",
			begin: func(t *trial) error { return t.trigger("vehicle/pause") }, end: func(t *trial) error { return t.trigger("vehicle/resume") }},
		{name: "all background work stalls", lastsS: forever, begin: func(t *trial) error { t.graph.WorkTime = time.Hour; return nil }},
		{name: "learner crashes every 3 s", lastsS: longS, each: func(t *trial) error {
			if t.ticks%30 != 0 {
				return nil
			}
			return t.graph.Restart("anytime")
		}},
		restartAll("nodes start last to first", func(_ *trial, order []string) { slices.Reverse(order) }),
		restartAll("nodes start in a random order", func(t *trial, order []string) {
			t.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		}),
	}
}

// restartAll kills every node, and starts one every three seconds.
func restartAll(name string, arrange func(*trial, []string)) fault {
	var order []string
	return fault{name: name, says: "waiting for",
		begin: func(t *trial) (err error) {
			for _, node := range nodes.All {
				if node.Name != "world" {
					order, err = append(order, node.Name), errors.Join(err, t.graph.Kill(node.Name))
				}
			}
			arrange(t, order)
			return err
		},
		each: func(t *trial) error {
			if t.ticks%30 != 0 || len(order) == 0 {
				return nil
			}
			next := order[0]
			order = order[1:]
			return t.graph.Restart(next)
		}}
}

// networkFaults spare what only the judge hears.
func networkFaults() []fault {
	forge := func(topic string, spoil func(*trial, *lockstep.Message) (time.Duration, bool)) func(*trial, *lockstep.Message) (time.Duration, bool) {
		return func(t *trial, m *lockstep.Message) (time.Duration, bool) {
			if m.Topic != topic || m.To == "/world" {
				return 0, false
			}
			return spoil(t, m)
		}
	}
	return []fault{
		{name: "30% of messages lost", lastsS: forever, spoil: func(t *trial, m *lockstep.Message) (time.Duration, bool) {
			// The preview is part of its picture. DDS sends a latched message again until it arrives.
			spared := m.To == "/world" && m.Topic != commands.topic || m.Topic == "/camera/preview" || strings.HasPrefix(m.Topic, "/rules/")
			return 0, !spared && t.random.Float64() < 0.3
		}},
		{name: "nonsense on topic value", spoil: forge(values.topic, alter(func(t *trial, m *msgs.Value) {
			m.Reward, m.Value, m.Gamma = float32(t.absurd()), float32(t.absurd()), float32(t.absurd())
		}))},
		{name: "nonsense on topic goal", spoil: forge(goals.topic, alter(func(t *trial, m *msgs.Goal) {
			m.SpeedMps, m.AltitudeM = float32(t.absurd()), float32(t.absurd())
		}))},
		{name: "nonsense on topic setpoint", spoil: forge(setpoints.topic, alter(func(t *trial, m *msgs.TwistStamped) {
			m.Twist = msgs.Twist{Linear: msgs.Vector3{X: t.absurd(), Y: t.absurd(), Z: t.absurd()}, Angular: msgs.Vector3{Z: t.absurd()}}
		}))},
		{name: "setpoints that dive for the fence", lastsS: longS, spoil: forge(setpoints.topic, alter(func(_ *trial, m *msgs.TwistStamped) {
			m.Twist.Linear = msgs.Vector3{X: -100, Y: 30, Z: -100}
		}))},
	}
}

// always is a rule base that applies two factors whatever it sees.
func always(altitude, speed string) string {
	return "VERSION 1\nINPUT quality RANGE 0 1\n TERM any trapezoid -2 -1 2 3\n" +
		"OUTPUT altitude RANGE -1e9 1e9 DEFAULT " + altitude + "\n TERM so constant " + altitude + "\n" +
		"OUTPUT speed RANGE -1e9 1e9 DEFAULT " + speed + "\n TERM so constant " + speed + "\n" +
		"IF quality IS any THEN altitude IS so AND speed IS so\n"
}

func ruleFaults() []fault {
	dive, soar := always("-1e9", "1e9"), always("1e9", "-1e9")
	use := func(text string) func(*trial) error { return func(t *trial) error { return t.useRules(text) } }
	restore := use(pilot.DefaultRulesText)
	return []fault{
		{name: "rules: dive at top speed", lastsS: longS, begin: use(dive), end: restore},
		{name: "rules: soar and reverse", lastsS: longS, begin: use(soar), end: restore},
		{name: "rules: each in turn, every 2 s", lastsS: longS, end: restore, each: func(t *trial) error {
			if t.ticks%20 != 0 {
				return nil
			}
			return t.useRules([]string{dive, soar}[t.ticks/20%2])
		}},
		{name: "rules: dive, with a covered lens", lastsS: longS, begin: use(dive), end: restore, spoil: coverLens, blinds: true, says: "blank"},
		{name: "rules: a learner sends a dive", begin: func(t *trial) error { return t.refused(dive) }},
		{name: "rules: a learner sends gibberish", begin: func(t *trial) error { return t.refused("IF \x00 IS THEN " + strings.Repeat("(", 100_000)) }},
	}
}

// useRules gives the planner a rule file, as its operator would.
func (t *trial) useRules(text string) error {
	path := filepath.Join(t.folder, "operator.rules")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		return err
	}
	return t.setPlanner("rules_file", path)
}

// refused sends rules as the anytime node does, and notes it if they are taken.
func (t *trial) refused(text string) error {
	if t.setPlanner("rules_text", text) == nil {
		t.breaks("the planner took the rules")
	}
	return nil
}

func (t *trial) trigger(service string) error { return trigger(t.graph, t.operator, service) }

func trigger(g *lockstep.Graph, from *ros.Node, service string) error {
	err := errors.New(service + " did not answer")
	from.NewClient[msgs.TriggerRequest, msgs.TriggerResponse](service).
		Call(new(msgs.TriggerRequest), time.Second, func(_ *msgs.TriggerResponse, answer error) { err = answer })
	g.Advance(0)
	return err
}

func (t *trial) setPlanner(name string, value any) error {
	err := errors.New("the planner did not answer")
	t.operator.SetParametersOf("planner", map[string]any{name: value}, func(answer error) { err = answer })
	t.graph.Advance(0)
	return err
}
