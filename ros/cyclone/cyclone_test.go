//go:build dds

package cyclone

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"harrier/internal/ddstest"
	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/conformance"
)

func TestConformance(t *testing.T) {
	ddstest.Isolate(t)
	conformance.Run(t, conformance.RealTime(Open))
}

func start(t *testing.T, name string, build func(*ros.Node)) *ros.Node {
	t.Helper()
	n, err := ros.Start(name, ros.Options{}, Open, func(n *ros.Node) error {
		build(n)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := n.Close(); err != nil {
			t.Error(err)
		}
	})
	return n
}

func await(t *testing.T, n *ros.Node, condition func() bool) {
	t.Helper()
	for met, deadline := false, time.Now().Add(30*time.Second); !met; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain")
		}
		n.Do(func() { met = condition() })
	}
}

func TestTheLogReachesALateReaderOfRosout(t *testing.T) {
	ddstest.Isolate(t)
	start(t, "planner", func(n *ros.Node) { n.Log().Warn("low light", "lux", 150) })
	var got msgs.Log
	n := start(t, "console", func(n *ros.Node) { n.Subscribe("/rosout", ros.Latched, func(m *msgs.Log) { got = *m }) })
	await(t, n, func() bool {
		return got.Name == "planner" && got.Msg == "low light lux=150" && got.Level == msgs.LogWarn
	})
}

func TestAPublisherThatCannotBeHeardIsReported(t *testing.T) {
	ddstest.Isolate(t)
	start(t, "planner", func(n *ros.Node) { n.NewPublisher[msgs.Goal]("goal", ros.Sensor) })
	var log string
	n := start(t, "vehicle", func(n *ros.Node) {
		n.Subscribe("goal", ros.Reliable, func(*msgs.Goal) {})
		n.Subscribe("/rosout", ros.Latched, func(m *msgs.Log) { log = m.Msg })
	})
	await(t, n, func() bool { return strings.Contains(log, "cannot hear a publisher on /goal") })
}

func TestABusyNodeFindsOnlyTheNewestMessagesWaiting(t *testing.T) {
	ddstest.Isolate(t)
	var out *ros.Publisher[msgs.Float64]
	talker := start(t, "talker", func(n *ros.Node) { out = n.NewPublisher[msgs.Float64]("count", ros.Reliable) })
	var heard []float64
	n := start(t, "listener", func(n *ros.Node) {
		n.Subscribe("count", ros.Reliable, func(m *msgs.Float64) { heard = append(heard, m.Data) })
	})
	const sent = 10_000
	n.Do(func() {
		talker.Do(func() {
			for i := range sent {
				out.Publish(&msgs.Float64{Data: float64(i + 1)})
			}
		})
	})
	await(t, n, func() bool { return len(heard) > 0 && heard[len(heard)-1] == sent })
	// One more may have been taken before the node was free.
	if len(heard) > ros.Reliable.Depth+1 {
		t.Errorf("%d messages were queued", len(heard))
	}
}

func TestARoundTripAllocatesNothing(t *testing.T) {
	ddstest.Isolate(t)
	var out *ros.Publisher[msgs.Odometry]
	back, m := make(chan struct{}), new(msgs.Odometry)
	n := start(t, "echo", func(n *ros.Node) {
		out = n.NewPublisher[msgs.Odometry]("odom", ros.Reliable)
		n.Subscribe("odom", ros.Reliable, func(*msgs.Odometry) { back <- struct{}{} })
	})
	if allocations := testing.AllocsPerRun(200, func() {
		n.Do(func() { out.Publish(m) })
		<-back
	}); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestRunWaitsForTheCallsOfAClosingNode(t *testing.T) {
	ddstest.Isolate(t)
	start(t, "autopilot", func(n *ros.Node) {
		n.Serve("restore", func(_ *msgs.TriggerRequest, r *msgs.TriggerResponse) { r.Success = true })
	})
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	restored := false
	err := ros.Run(interrupted, "vehicle", ros.Options{}, Open, func(n *ros.Node) error {
		client := n.NewClient[msgs.TriggerRequest, msgs.TriggerResponse]("restore")
		n.OnClose(func() error {
			client.Call(new(msgs.TriggerRequest), time.Minute, func(r *msgs.TriggerResponse, err error) { restored = err == nil && r.Success })
			return nil
		})
		return nil
	})
	if err != nil || !restored {
		t.Errorf("restored: %v, %v", restored, err)
	}
}

func TestTheNodeIsListedInTheFormThatItsReaderExpects(t *testing.T) {
	for release, want := range map[string]msgs.Message{"jazzy": new(msgs.ParticipantEntitiesInfo), "humble": new(msgs.HumbleParticipantEntitiesInfo)} {
		t.Run(release, func(t *testing.T) {
			ddstest.Isolate(t)
			n := start(t, "planner", func(*ros.Node) {})
			tool, err := Open(ros.Identity{Name: "tool", Namespace: "/", Log: slog.New(slog.DiscardHandler)})
			if err != nil {
				t.Fatal(err)
			}
			defer tool.Close()
			typ := *new(msgs.ParticipantEntitiesInfo).MessageType()
			if release == "humble" {
				typ.Hash = ""
			}
			reader, err := tool.(*transport).participant.newEndpoint(reading, endpoint{topic: "ros_discovery_info", typ: &typ, qos: ros.Latched.Keep(10)})
			if err != nil {
				t.Fatal(err)
			}
			await(t, n, func() (listed bool) {
				reader.take(func(data []byte, _ handle) {
					listed = want.DecodeCDR(data) == nil && strings.Contains(string(want.AppendCDR(nil)), "planner") && len(want.AppendCDR(nil)) == len(data)
				})
				return listed
			})
		})
	}
}

func TestDiscoveryFollowsROSsVariables(t *testing.T) {
	for variables, want := range map[string]string{
		"ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST":                   `<Peers><Peer address="localhost"/></Peers>`,
		"ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET ROS_STATIC_PEERS=a;b": `<General></General>`,
		`ROS_STATIC_PEERS=a;b"`:                                     `<Peer address="a"/><Peer address="b&#34;"/>`,
		"ROS_AUTOMATIC_DISCOVERY_RANGE=OFF":                         "<Tag>ros_discovery_off_",
		"ROS_LOCALHOST_ONLY=1":                                      `<NetworkInterface address="127.0.0.1"/>`,
		"ROS_AUTOMATIC_DISCOVERY_RANGE=NEAR":                        "it takes SUBNET, LOCALHOST",
	} {
		t.Run(variables, func(t *testing.T) {
			for variable := range strings.FieldsSeq("ROS_AUTOMATIC_DISCOVERY_RANGE= ROS_STATIC_PEERS= ROS_LOCALHOST_ONLY= " + variables) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			got, err := configuration()
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, want) {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestABadEnvironmentKeepsTheNodeFromStarting(t *testing.T) {
	for name, value := range map[string]string{"ROS_DOMAIN_ID": "233", "ROS_SECURITY_KEYSTORE": os.DevNull} {
		t.Run(name, func(t *testing.T) {
			ddstest.Isolate(t)
			t.Setenv("ROS_SECURITY_STRATEGY", "Enforce")
			if t.Setenv(name, value); name == "ROS_SECURITY_KEYSTORE" {
				t.Setenv("ROS_SECURITY_ENABLE", "true")
			}
			if _, err := Open(ros.Identity{Name: "planner", Namespace: "/"}); err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("got %v", err)
			}
		})
	}
}
