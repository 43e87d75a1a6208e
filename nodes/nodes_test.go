package nodes

import (
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/ros/param"
)

// recorder records what a node connects to, and is never heard from.
type recorder struct {
	ros.Transport
	topics   []ros.Topic
	services []ros.Service
}

func (s *recorder) Advertise(t ros.Topic) (func([]byte) error, error) {
	return func([]byte) error { return nil }, s.Subscribe(t, nil)
}

func (s *recorder) Subscribe(t ros.Topic, _ func([]byte)) error {
	s.topics = append(s.topics, t)
	return nil
}

func (s *recorder) Serve(service ros.Service, _ func([]byte) []byte) error {
	s.services = append(s.services, service)
	return nil
}

func (*recorder) Connect(ros.Service, func(int64, []byte)) (ros.Caller, error) { return nil, nil }
func (*recorder) Close() error                                                 { return nil }

func options() ros.Options {
	return ros.Options{Known: Parameters(), Params: map[string]any{"field.width_m": 100, "field.length_m": 100}}
}

func TestEveryTopicAndServiceIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/topics.md")
	if err != nil {
		t.Fatal(err)
	}
	documented := func(name, rest string) {
		if !regexp.MustCompile("\n\\| `/?" + name[1:] + "`( †)? \\| " + rest).Match(page) {
			t.Errorf("docs/topics.md has no row for %s %s", name, rest)
		}
	}
	for _, node := range All {
		seen := new(recorder)
		n, err := ros.Start(node.Name, options(), func(ros.Identity) (ros.Transport, error) { return seen, nil }, node.New)
		if err != nil || n.Close() != nil {
			t.Fatalf("%s: %v", node.Name, err)
		}
		for _, topic := range seen.topics {
			documented(topic.Name, strings.Replace(topic.Type.Name, "/msg/", "/", 1))
		}
		for _, service := range seen.services {
			if !strings.HasPrefix(service.Request.Name, "rcl_interfaces/") {
				documented(service.Name, "")
			}
		}
	}
}

func TestEachNodeAloneSaysWhatItWaitsForAndDeclaresOnlyWhatIsListed(t *testing.T) {
	for _, node := range All {
		var log strings.Builder
		g, o := lockstep.New(time.Unix(1e9, 0)), options()
		o.Log = ros.NewConsole(&log, 0)
		listed := param.Describe(append([]any{ros.Common{}}, node.Params...)...)
		g.Tap(func(m *lockstep.Message) {
			var event msgs.ParameterEvent
			if m.Type == event.MessageType() && event.DecodeCDR(m.Data) == nil {
				for _, p := range event.NewParameters {
					if _, ok := param.Find(listed, p.Name); !ok {
						t.Errorf("%s declares %s, which its Params lack", node.Name, p.Name)
					}
				}
			}
		})
		if err := g.Start(node.Name, o, node.New); err != nil {
			t.Fatal(err)
		}
		g.Advance(5 * time.Second)
		if err := g.Close(); err != nil || !strings.Contains(log.String(), "waiting for odometry on topic odom") {
			t.Errorf("%s: %v, and the log is %q", node.Name, err, &log)
		}
	}
}

func TestAMistakenCommandLineIsExplained(t *testing.T) {
	for line, want := range map[string]string{
		"":                     "the nodes are quality, value, planner",
		"planer":               `unknown node "planer"`,
		"planner odom:=/fused": "go after --ros-args",
		"planner --ros-args -p limits.max_speed:=3": "did you mean limits.max_speed_mps",
	} {
		err := Run(t.Context(), strings.Fields(line), func(ros.Identity) (ros.Transport, error) { return new(recorder), nil }, io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", line, err)
		}
	}
}
