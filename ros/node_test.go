package ros_test

import (
	"errors"
	"log/slog"
	"strconv"
	"strings"
	"testing"
	"time"

	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
)

// bench is a graph whose nodes log to one text.
type bench struct {
	*lockstep.Graph
	t   *testing.T
	log strings.Builder
}

func newBench(t *testing.T) *bench { return &bench{Graph: lockstep.New(time.Unix(1e9, 0)), t: t} }

func (b *bench) start(name string, params map[string]any, build func(*ros.Node)) (node *ros.Node) {
	b.t.Helper()
	err := b.Start(name, ros.Options{Params: params, Log: ros.NewConsole(&b.log, slog.LevelInfo)}, func(n *ros.Node) error {
		node = n
		build(n)
		return nil
	})
	if err != nil {
		b.t.Fatal(err)
	}
	return node
}

func (b *bench) logged(times int, text string) {
	b.t.Helper()
	if strings.Count(b.log.String(), text) != times {
		b.t.Errorf("want %q %d times in:\n%s", text, times, &b.log)
	}
}

func TestANodeWithABadNameDoesNotStart(t *testing.T) {
	for want, o := range map[string]ros.Options{
		`"/heli-1" is not a namespace`: {Namespace: "heli-1"},
		"/2d: not a ROS name":          {Remaps: []ros.Remap{{From: "odom", To: "2d"}}},
	} {
		err := newBench(t).Start("planner", o, func(n *ros.Node) error {
			n.Subscribe("odom", ros.Sensor, func(*msgs.Odometry) {})
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestANodeThatWaitsForARemappedTopicSaysWhereItListens(t *testing.T) {
	b := newBench(t)
	remaps := []ros.Remap{{From: "odom", To: "/mavros/odom"}, {From: "range", To: "lidar"}}
	if err := b.Start("planner", ros.Options{Namespace: "/heli", Remaps: remaps, Log: ros.NewConsole(&b.log, slog.LevelInfo)}, func(n *ros.Node) error {
		for _, topic := range []string{"odom", "range", "goal"} {
			n.Subscribe(topic, ros.Sensor, func(*msgs.Float32) {})
		}
		n.Diagnose(func() (ros.Level, string) { return ros.Warn, "waiting for odometry on topic odom" })
		n.Diagnose(func() (ros.Level, string) { return ros.Warn, "waiting for goals on topic goal" })
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	b.Advance(3 * time.Second)
	b.logged(1, "on topic odom; waiting for goals on topic goal (odom is remapped to /mavros/odom)\n")
}

func TestDamagedMessagesAreDroppedAndSeldomLogged(t *testing.T) {
	b := newBench(t)
	b.Fault = func(m *lockstep.Message) (time.Duration, bool) {
		m.Data = m.Data[:20]
		return 0, false
	}
	b.start("planner", nil, func(n *ros.Node) {
		out := n.NewPublisher[msgs.Odometry]("odom", ros.Sensor)
		n.Every(10*time.Millisecond, func() { out.Publish(new(msgs.Odometry)) })
		n.Subscribe("odom", ros.Sensor, func(*msgs.Odometry) { t.Fatal("a damaged message got through") })
	})
	b.Advance(15 * time.Second)
	b.logged(2, "[planner]: dropped a message on /odom cause=the message is shorter than its fields")
}

func TestAProblemIsLoggedOnceAndSoIsItsEnd(t *testing.T) {
	b := newBench(t)
	level := ros.Warn
	b.start("planner", nil, func(n *ros.Node) { n.Diagnose(func() (ros.Level, string) { return level, "waiting for odom" }) })
	b.Advance(5 * time.Second)
	level = ros.OK
	b.Advance(5 * time.Second)
	b.logged(1, "waiting for odom")
	b.logged(1, "running normally")
}

func TestAStoppedClockIsAPauseUnlessSensorsGoOn(t *testing.T) {
	b := newBench(t)
	clockRuns, aircraftFlies, ticks := false, false, 0
	b.start("simulator", nil, func(n *ros.Node) {
		clock, odom := n.NewPublisher[msgs.Clock]("/clock", ros.Sensor), n.NewPublisher[msgs.Odometry]("odom", ros.Sensor)
		var now time.Duration
		n.Every(100*time.Millisecond, func() {
			if clockRuns {
				now += 100 * time.Millisecond
				clock.Publish(&msgs.Clock{Clock: msgs.NewTime(time.Unix(0, 0).Add(now))})
			}
			if aircraftFlies {
				odom.Publish(new(msgs.Odometry))
			}
		})
	})
	b.start("vehicle", map[string]any{"use_sim_time": true}, func(n *ros.Node) {
		n.Every(time.Second, func() { ticks++ })
		n.Subscribe("odom", ros.Sensor, func(*msgs.Odometry) {})
	})
	for i, stage := range []struct {
		clockRuns, aircraftFlies bool
		ticks                    int
	}{{false, false, 0}, {true, true, 10}, {false, false, 0}, {true, true, 10}, {false, true, 9}, {true, true, 9}} {
		clockRuns, aircraftFlies, ticks = stage.clockRuns, stage.aircraftFlies, 0
		if b.Advance(10 * time.Second); ticks != stage.ticks {
			t.Errorf("stage %d: %d ticks, want %d", i, ticks, stage.ticks)
		}
	}
	b.logged(1, "waiting for the time on topic /clock")
	b.logged(2, "/clock has stopped")
}

func TestEveryCallEndsOnceAndOnlySoManyWait(t *testing.T) {
	b := newBench(t)
	b.Fault = func(m *lockstep.Message) (time.Duration, bool) { return time.Second, false }
	b.start("server", nil, func(n *ros.Node) { n.Serve("pause", func(*msgs.TriggerRequest, *msgs.TriggerResponse) {}) })
	ends := map[error]int{}
	b.start("client", nil, func(n *ros.Node) {
		client := n.NewClient[msgs.TriggerRequest, msgs.TriggerResponse]("pause")
		for i := range ros.MaxCalls + 3 {
			timeout := time.Minute
			if i == 0 {
				timeout = 1500 * time.Millisecond
			}
			client.Call(new(msgs.TriggerRequest), timeout, func(_ *msgs.TriggerResponse, err error) { ends[errors.Unwrap(err)]++ })
		}
	})
	b.Advance(time.Hour)
	if len(ends) != 3 || ends[ros.ErrBusy] != 3 || ends[ros.ErrTimeout] != 1 || ends[nil] != ros.MaxCalls-1 {
		t.Errorf("the calls ended with %v", ends)
	}
}

func TestClosingWaitsForBackgroundWorkAndFinishesItsCalls(t *testing.T) {
	b := newBench(t)
	var events []string
	b.start("server", nil, func(n *ros.Node) { n.Serve("restore", func(*msgs.TriggerRequest, *msgs.TriggerResponse) {}) })
	b.start("vehicle", nil, func(n *ros.Node) {
		n.Background(func() {
			<-n.Context().Done()
			events = append(events, "work")
		}, func() { events = append(events, "done") })
		client := n.NewClient[msgs.TriggerRequest, msgs.TriggerResponse]("restore")
		n.OnClose(func() error {
			events = append(events, "close")
			client.Call(new(msgs.TriggerRequest), time.Second, func(*msgs.TriggerResponse, error) { events = append(events, "reply") })
			return nil
		})
	})
	err := b.Stop("vehicle")
	if b.Advance(time.Minute); err != nil || strings.Join(events, " ") != "work close reply" {
		t.Errorf("%q, %v", events, err)
	}
}

func TestAnOversizedRequestIsRefused(t *testing.T) {
	b := newBench(t)
	b.start("planner", nil, func(*ros.Node) {})
	var ends []string
	b.start("tool", nil, func(n *ros.Node) {
		client := n.NewClient[msgs.GetParametersRequest, msgs.GetParametersResponse]("planner/get_parameters")
		for _, names := range []int{1024, 1025, 1 << 20} {
			client.Call(&msgs.GetParametersRequest{Names: make([]string, names)}, time.Second, func(r *msgs.GetParametersResponse, err error) {
				if err != nil {
					ends = append(ends, "none")
				} else {
					ends = append(ends, strconv.Itoa(len(r.Values)))
				}
			})
		}
	})
	if b.Advance(time.Minute); strings.Join(ends, " ") != "1024 0 none" {
		t.Errorf("the replies held %q values", ends)
	}
	b.logged(1, "the limit is 2097152")
}
