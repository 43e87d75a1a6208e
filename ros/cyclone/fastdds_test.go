//go:build dds

package cyclone

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"harrier/internal/ddstest"
	"harrier/internal/shared"
	"harrier/msgs"
	"harrier/ros"
)

func startFastDDSPeer(t *testing.T) {
	if _, err := os.Stat("/usr/include/fastdds"); err != nil {
		shared.Missing(t, "libfastrtps-dev")
	}
	program := filepath.Join(t.TempDir(), "peer")
	if out, err := exec.Command(shared.Program(t, "g++"), "testdata/peer.cpp", "-o", program, "-lfastrtps", "-lfastcdr").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	peer := exec.Command(program)
	peer.Stderr = os.Stderr
	input, err := peer.StdinPipe()
	if err = errors.Join(err, peer.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(input.Close(), peer.Wait()); err != nil {
			t.Errorf("the peer: %v", err)
		}
	})
}

func TestTopicsWorkWithFastDDSAndServicesSayWhyNot(t *testing.T) {
	ddstest.Isolate(t)
	// Fast DDS has no domain tags.
	t.Setenv("CYCLONEDDS_URI", regexp.MustCompile("<Tag>.*</Tag>").ReplaceAllString(os.Getenv("CYCLONEDDS_URI"), ""))
	twist := func(frame string, x float64) msgs.TwistStamped {
		return msgs.TwistStamped{
			Header: msgs.NewHeader(time.Unix(17, 5), frame),
			Twist:  msgs.Twist{Linear: msgs.Vector3{X: x, Y: -2 * x, Z: 3 * x}, Angular: msgs.Vector3{Z: x / 8}},
		}
	}
	var answers []msgs.TwistStamped
	var callEnd error
	var advice string
	n := start(t, "asker", func(n *ros.Node) {
		out, question := n.NewPublisher[msgs.TwistStamped]("question", ros.Reliable), twist("base_link", 1.5)
		n.Every(20*time.Millisecond, func() { out.Publish(&question) })
		n.Subscribe("answer", ros.Reliable, func(m *msgs.TwistStamped) { answers = append(answers, *m) })
		n.Subscribe("/rosout", ros.Latched.Keep(10), func(m *msgs.Log) { advice += m.Msg })
		n.Serve("ours", func(*msgs.TriggerRequest, *msgs.TriggerResponse) { t.Error("served a request that has no label") })
		n.NewClient[msgs.TriggerRequest, msgs.TriggerResponse]("theirs").Call(new(msgs.TriggerRequest), time.Hour,
			func(_ *msgs.TriggerResponse, err error) { callEnd = err })
	})
	startFastDDSPeer(t)
	await(t, n, func() bool { return len(answers) >= 10 && callEnd != nil && advice != "" })
	n.Do(func() {
		if want := twist("base_link!", 3); answers[0] != want {
			t.Errorf("the answer is %+v, want %+v", answers[0], want)
		}
		if !errors.Is(callEnd, errOtherRMW) || !strings.Contains(advice, "RMW_IMPLEMENTATION=rmw_cyclonedds_cpp") {
			t.Errorf("the call ended with %v, and the log says %q", callEnd, advice)
		}
	})
}
