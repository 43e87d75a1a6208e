package lockstep_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
)

var epoch = time.Unix(1_700_000_000, 0)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// counter publishes 1, 2, 3… on "count", ten times a second.
func counter(n *ros.Node) error {
	out, m := n.NewPublisher[msgs.Float64]("count", ros.Reliable), new(msgs.Float64)
	n.Every(100*time.Millisecond, func() {
		m.Data++
		out.Publish(m)
	})
	return nil
}

// counted starts a counter and a listener, which notes "value@milliseconds".
func counted(t *testing.T) (*lockstep.Graph, *[]string) {
	g, heard := lockstep.New(epoch), new([]string)
	must(t, g.Start("counter", ros.Options{}, counter))
	must(t, g.Start("listener", ros.Options{}, func(n *ros.Node) error {
		n.Subscribe("count", ros.Reliable, func(m *msgs.Float64) {
			*heard = append(*heard, fmt.Sprintf("%v@%d", m.Data, n.Now().Sub(epoch).Milliseconds()))
		})
		return nil
	}))
	return g, heard
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFaultDropsAltersAndDelaysWhileATapSeesTheOriginal(t *testing.T) {
	g, heard := counted(t)
	var tapped []string
	value := func(m *lockstep.Message) float64 {
		var f msgs.Float64
		must(t, f.DecodeCDR(m.Data))
		return f.Data
	}
	g.Tap(func(m *lockstep.Message) { tapped = append(tapped, fmt.Sprint(m.From, m.Topic, " ", value(m))) })
	g.Fault = func(m *lockstep.Message) (time.Duration, bool) {
		switch value(m) {
		case 1:
			return 250 * time.Millisecond, false
		case 2:
			m.Data = (&msgs.Float64{Data: -2}).AppendCDR(nil)
		}
		return 0, m.To == "/listener" && value(m) == 3
	}
	g.Advance(400 * time.Millisecond)
	expect(t, *heard, "-2@200", "1@350", "4@400")
	expect(t, tapped, "/counter/count 1", "/counter/count 2", "/counter/count 3", "/counter/count 4")
}

func TestARestartedNodeStartsAfresh(t *testing.T) {
	g, heard := counted(t)
	g.Advance(250 * time.Millisecond)
	must(t, g.Kill("counter"))
	g.Advance(time.Second)
	must(t, g.Restart("counter"))
	g.Advance(100 * time.Millisecond)
	expect(t, *heard, "1@100", "2@200", "1@1350")
	if g.Start("counter", ros.Options{}, counter) == nil || g.Stop("nobody") == nil {
		t.Error("started a node twice, or stopped one that does not exist")
	}
}

func TestStopRunsOnCloseAndKillDoesNot(t *testing.T) {
	g, full := lockstep.New(epoch), errors.New("disk full")
	must(t, g.Start("saver", ros.Options{Namespace: "a"}, func(n *ros.Node) error {
		n.OnClose(func() error { return full })
		return nil
	}))
	must(t, g.Kill("a/saver"))
	must(t, g.Restart("a/saver"))
	if err := g.Close(); !errors.Is(err, full) {
		t.Errorf("Close returned %v", err)
	}
}

func TestBackgroundWorkEndsInTheSameOrderHoweverLongItTakes(t *testing.T) {
	g := lockstep.New(epoch)
	var ended []string
	must(t, g.Start("worker", ros.Options{}, func(n *ros.Node) error {
		for i := range 4 {
			result := 0
			n.Background(func() {
				time.Sleep(rand.N(3 * time.Millisecond))
				result = i * i
			}, func() { ended = append(ended, fmt.Sprint(result, "@", n.Now().Sub(epoch))) })
		}
		return nil
	}))
	g.Advance(time.Minute)
	expect(t, ended, "0@1s", "1@1s", "4@1s", "9@1s")
}

// relay is a graph in which 100 Hz odometry makes a goal that a third node reads.
func relay(t testing.TB) *lockstep.Graph {
	g := lockstep.New(epoch)
	g.Tap(func(*lockstep.Message) {})
	must(t, g.Start("aircraft", ros.Options{}, func(n *ros.Node) error {
		out, m := n.NewPublisher[msgs.Odometry]("odom", ros.Sensor), new(msgs.Odometry)
		n.Every(10*time.Millisecond, func() { out.Publish(m) })
		n.Subscribe("goal", ros.Latched, func(*msgs.Goal) {})
		return nil
	}))
	must(t, g.Start("planner", ros.Options{}, func(n *ros.Node) error {
		out, m := n.NewPublisher[msgs.Goal]("goal", ros.Latched), new(msgs.Goal)
		n.Subscribe("odom", ros.Sensor, func(*msgs.Odometry) { out.Publish(m) })
		n.Diagnose(func() (ros.Level, string) { return ros.Warn, "waiting" })
		return nil
	}))
	g.Advance(2 * time.Second)
	return g
}

func TestASteadyGraphAllocatesNothing(t *testing.T) {
	g := relay(t)
	if n := testing.AllocsPerRun(10, func() { g.Advance(time.Second) }); n != 0 {
		t.Errorf("%v allocations a second", n)
	}
}

func BenchmarkOdometryToGoal(b *testing.B) {
	g := relay(b)
	for b.Loop() {
		g.Advance(10 * time.Millisecond)
	}
}
