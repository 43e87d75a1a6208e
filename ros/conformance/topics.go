package conformance

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"time"

	"harrier/msgs"
	"harrier/ros"
)

// repeat publishes a text again and again, since a message that is published
// before its subscriber has been discovered is lost.
func repeat(n *ros.Node, topic string, qos ros.QoS, text string) *ros.Publisher[msgs.String] {
	out := n.NewPublisher[msgs.String](topic, qos)
	n.Every(step, func() { out.Publish(&msgs.String{Data: text}) })
	return out
}

// inbox holds the different texts that a node has heard, in order.
type inbox struct {
	node  *ros.Node
	texts []string
}

func (r *trial) listen(name string, o ros.Options, topic string, qos ros.QoS) *inbox {
	in := new(inbox)
	in.node = r.start(name, o, func(n *ros.Node) {
		n.Subscribe(topic, qos, func(m *msgs.String) {
			if !slices.Contains(in.texts, m.Data) {
				in.texts = append(in.texts, m.Data)
			}
		})
	})
	return in
}

// hear waits for a number of texts, and returns all that have come.
func (r *trial) hear(in *inbox, count int) (texts []string) {
	r.Helper()
	r.await(in.node, "messages", func() bool {
		texts = slices.Clone(in.texts)
		return len(texts) >= count
	})
	return texts
}

func reliableMessages(r *trial) {
	deep := ros.Reliable.Keep(1000)
	in := r.listen("listener", ros.Options{}, "words", deep)
	var out *ros.Publisher[msgs.String]
	talker := r.start("talker", ros.Options{}, func(n *ros.Node) { out = repeat(n, "words", deep, "hello") })
	want := r.hear(in, 1)
	talker.Do(func() {
		for length := range 50 {
			want = append(want, strings.Repeat("é", length/2)+"x"[:length%2])
			out.Publish(&msgs.String{Data: want[len(want)-1]})
		}
	})
	r.equal("texts", r.hear(in, len(want)), want)
}

func sensorSubscription(r *trial) {
	lax, strict := r.listen("lax", ros.Options{}, "words", ros.Sensor), r.listen("strict", ros.Options{}, "words", ros.Reliable)
	r.start("talker", ros.Options{}, func(n *ros.Node) {
		repeat(n, "words", ros.Sensor, "sensor")
		repeat(n, "words", ros.Reliable, "reliable")
		repeat(n, "words", ros.Latched, "latched")
	})
	r.hear(lax, 3)
	r.equal("a reliable subscription's texts", slices.Sorted(slices.Values(r.hear(strict, 2))), []string{"latched", "reliable"})
}

func latched(r *trial) {
	r.start("talker", ros.Options{}, func(n *ros.Node) {
		out := n.NewPublisher[msgs.String]("words", ros.Latched.Keep(2))
		for _, text := range []string{"one", "two", "three"} {
			out.Publish(&msgs.String{Data: text})
		}
	})
	r.graph.Advance(step)
	r.equal("texts", r.hear(r.listen("listener", ros.Options{}, "words", ros.Latched.Keep(5)), 2), []string{"two", "three"})
}

func largeMessage(r *trial) {
	sent := msgs.Image{Width: 1919, Height: 1081, Encoding: "mono8", Data: make([]byte, 1919*1081)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent.Data)
	var got []byte
	viewer := r.start("viewer", ros.Options{}, func(n *ros.Node) {
		n.Subscribe("image", ros.Latched, func(m *msgs.Image) { got = m.AppendCDR(nil) })
	})
	r.start("camera", ros.Options{}, func(n *ros.Node) { n.NewPublisher[msgs.Image]("image", ros.Latched).Publish(&sent) })
	r.await(viewer, "the picture", func() bool { return got != nil })
	if !bytes.Equal(got, sent.AppendCDR(nil)) {
		r.Error("the picture changed on its way")
	}
}

func names(r *trial) {
	near := r.listen("listener", ros.Options{Namespace: "/a"}, "words", ros.Reliable)
	far := r.listen("listener", ros.Options{Namespace: "/b", Remaps: []ros.Remap{{From: "words", To: r.namespace + "/a/talker/words"}}}, "words", ros.Reliable)
	r.start("talker", ros.Options{Namespace: "/a"}, func(n *ros.Node) {
		repeat(n, "words", ros.Reliable, "relative")
		repeat(n, "~/words", ros.Reliable, "private")
		repeat(n, r.namespace+"/b/words", ros.Reliable, "remapped away")
	})
	r.hear(near, 1)
	r.hear(far, 1)
	r.graph.Advance(5 * step)
	r.equal("texts in the talker's namespace", r.hear(near, 1), []string{"relative"})
	r.equal("texts after remapping", r.hear(far, 1), []string{"private"})
}

func oneAtATime(r *trial) {
	var busy bool
	var runs [4]int
	enter := func(kind int) {
		if busy {
			r.Error("two callbacks ran at once")
		}
		busy = true
		runtime.Gosched()
		busy = false
		runs[kind]++
	}
	n := r.start("busy", ros.Options{}, func(n *ros.Node) {
		n.Subscribe("words", ros.Sensor, func(*msgs.String) { enter(0) })
		n.Every(time.Millisecond, func() { enter(1) })
		n.Every(time.Millisecond, func() {
			enter(2)
			n.Background(func() {}, func() { enter(3) })
		})
	})
	r.start("talker", ros.Options{}, func(n *ros.Node) { repeat(n, "words", ros.Sensor, "hello") })
	r.await(n, "each kind of callback", func() bool { return slices.Min(runs[:]) >= 20 })
}

func closing(r *trial) {
	in := r.listen("listener", ros.Options{}, "words", ros.Reliable)
	closed := false
	talker := r.start("talker", ros.Options{}, func(n *ros.Node) {
		out := repeat(n, "words", ros.Reliable, "hello")
		n.Every(time.Millisecond, func() {
			if closed {
				r.Error("a timer ran after OnClose")
			}
		})
		n.OnClose(func() error {
			closed = true
			out.Publish(&msgs.String{Data: "goodbye"})
			return nil
		})
	})
	r.hear(in, 1)
	r.must(talker.Close())
	r.graph.Advance(3 * step)
	r.equal("texts", r.hear(in, 2), []string{"hello", "goodbye"})
}

func diagnostics(r *trial) {
	var status string
	monitor := r.start("monitor", ros.Options{}, func(n *ros.Node) {
		n.Subscribe("/diagnostics", ros.Reliable, func(m *msgs.DiagnosticArray) {
			if s := m.Status[0]; s.Name == r.namespace+"/idle" && s.Level == msgs.DiagnosticStatusWarn {
				status = s.Message + "; " + s.Values[0].Key + ": " + s.Values[0].Value
			}
		})
	})
	r.start("idle", ros.Options{}, func(n *ros.Node) {
		n.Subscribe("odom", ros.Sensor, func(*msgs.Odometry) {})
		n.Diagnose(func() (ros.Level, string) { return ros.OK, "the camera is fine" })
		n.Diagnose(func() (ros.Level, string) { return ros.Warn, "waiting for odom" })
	})
	r.await(monitor, "a status", func() bool { return status != "" })
	monitor.Do(func() { r.equal("status", status, "waiting for odom; "+r.namespace+"/odom: nothing received") })
}

func simulatedTime(r *trial) {
	clock, now := ros.Options{Remaps: []ros.Remap{{From: "/clock", To: "clock"}}}, msgs.Clock{}
	simulator := r.start("simulator", clock, func(n *ros.Node) {
		out := n.NewPublisher[msgs.Clock]("/clock", ros.Sensor)
		n.Every(step, func() { out.Publish(&now) })
	})
	var ticks []int64
	clock.Params = map[string]any{"use_sim_time": true}
	follower := r.start("follower", clock, func(n *ros.Node) {
		n.Every(time.Minute, func() { ticks = append(ticks, n.Now().Unix()) })
	})
	for _, seconds := range []int32{30, 60, 119, 3600, 10, 69, 70} {
		simulator.Do(func() { now.Clock.Sec = seconds })
		r.await(follower, "the time", func() bool { return follower.Now().Unix() == int64(seconds) })
	}
	follower.Do(func() { r.equal("ticks", ticks, []int64{60, 3600, 70}) })
}
