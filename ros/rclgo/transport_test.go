package rclgo

import (
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"

	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/conformance"
)

// isolate keeps any rmw on this computer: Humble reads the first variable, and
// Jazzy the second.
func isolate(t *testing.T) {
	t.Setenv("ROS_LOCALHOST_ONLY", "1")
	t.Setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
	t.Setenv("ROS_STATIC_PEERS", "")
	t.Setenv("ROS_DOMAIN_ID", fmt.Sprint(1+os.Getpid()%100))
}

func TestConformance(t *testing.T) {
	isolate(t)
	conformance.Run(t, conformance.RealTime(Open))
}

func open(t *testing.T) ros.Transport {
	isolate(t)
	transport, err := Open(ros.Identity{Name: "trial", Namespace: "/", Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := transport.Close(); err != nil {
			t.Error(err)
		}
	})
	return transport
}

func TestATypeThatIsNotInstalledIsNamed(t *testing.T) {
	transport := open(t)
	for name, want := range map[string]string{
		"absent_msgs/msg/Word": "install the ROS package absent_msgs",
		"std_msgs/msg/Absent":  "the installed std_msgs has no std_msgs/msg/Absent",
	} {
		_, err := transport.Advertise(ros.Topic{Name: "/words", Type: &msgs.Type{Name: name}, QoS: ros.Reliable})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestARequestThatTheInstalledTypeCannotHoldIsNotSent(t *testing.T) {
	request := new(msgs.GetParametersRequest)
	service := ros.Service{Name: "/get", Request: request.MessageType(), Response: new(msgs.GetParametersResponse).MessageType()}
	caller, err := open(t).Connect(service, func(int64, []byte) {})
	if err != nil {
		t.Fatal(err)
	}
	request.Names = []string{"limits.max_speed_mps"}
	whole := request.AppendCDR(nil)
	if _, err := caller.Send(whole[:len(whole)/2]); err == nil {
		t.Error("half a request was sent")
	}
}

func TestPublishingAllocatesNothingAndFailsOnceClosed(t *testing.T) {
	transport := open(t)
	word := &msgs.String{Data: "hello"}
	write, err := transport.Advertise(ros.Topic{Name: "/words", Type: word.MessageType(), QoS: ros.Reliable})
	if err != nil {
		t.Fatal(err)
	}
	message := word.AppendCDR(nil)
	if n := testing.AllocsPerRun(100, func() { err = write(message) }); n != 0 || err != nil {
		t.Errorf("%v allocations, and the error %v", n, err)
	}
	if err := transport.Close(); err != nil {
		t.Fatal(err)
	}
	if write(message) == nil {
		t.Error("a closed transport published")
	}
}

func TestANodeWithoutItsKeysDoesNotStartAndSaysWhyInALine(t *testing.T) {
	isolate(t)
	t.Setenv("ROS_SECURITY_ENABLE", "true")
	t.Setenv("ROS_SECURITY_STRATEGY", "Enforce")
	t.Setenv("ROS_SECURITY_KEYSTORE", t.TempDir())
	_, err := Open(ros.Identity{Name: "trial", Namespace: "/", Enclave: "/heli1"})
	if err == nil || !strings.Contains(err.Error(), "enclaves") || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v", err)
	}
}
