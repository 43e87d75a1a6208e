//go:build dds && linux

package anytime

import (
	"encoding/json"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"harrier/internal/shared"
	"harrier/msgs"
	"harrier/nodes/planner"
	"harrier/ros"
	"harrier/ros/cyclone"
)

// A host is this test program again, in a network namespace that the test has
// made. No namespace has a link to the computer's own network.
type host struct {
	t       testing.TB
	process *exec.Cmd
	orders  *json.Encoder
	replies *json.Decoder
	hangUp  func() error
}

// An order is about one aircraft, and is answered with its report.
type order struct {
	Namespace string
	// Start lists the nodes to start, on a clock that runs Pace times too fast.
	Start  []string
	Params params
	Pace   int
	// VisibilityM changes the weather, unless it is 0.
	VisibilityM float64
}

type report struct {
	Goals              int
	Learned            bool
	Evaluations        uint64
	Generations, Cases uint32 // from other aircraft
	// Rate is the speed times the altitude.
	Rate float64
}

const hostVariable = "ANYTIME_TEST_HOST"

func TestMain(m *testing.M) {
	if os.Getenv(hostVariable) == "" {
		os.Exit(m.Run())
	}
	if err := serve(); err != nil {
		log.Fatal(err)
	}
}

// serve follows orders until its input ends.
func serve() error {
	flyers, clock := map[string]*flyer{}, ""
	orders, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for orders.More() {
		var o order
		if err := orders.Decode(&o); err != nil {
			return err
		}
		if o.Pace > 1 && clock == "" {
			clock = fmt.Sprint("/clock_", os.Getpid())
			if _, err := ros.Start(clock[1:], ros.Options{}, cyclone.Open, fastClock(clock, o.Pace)); err != nil {
				return err
			}
		}
		for _, name := range o.Start {
			settings := options(o.Namespace, with(params{"use_sim_time": clock != "", "use_value": false, "odometry.period_s": 2, "rules_file": timidFile}, o.Params))
			settings.Log = ros.NewConsole(os.Stderr, slog.LevelError)
			if clock != "" {
				settings.Remaps = []ros.Remap{{From: "/clock", To: clock}}
			}
			build := map[string]func(*ros.Node) error{"planner": planner.New, "anytime": New}[name]
			if build == nil {
				flyers[o.Namespace] = &flyer{visibilityM: fogM}
				build = flyers[o.Namespace].start
			}
			if _, err := ros.Start(name, settings, cyclone.Open, build); err != nil {
				return err
			}
		}
		var r report
		if f := flyers[o.Namespace]; f != nil {
			f.ros.Do(func() {
				if o.VisibilityM > 0 {
					f.visibilityM = o.VisibilityM
				}
				r = report{f.goals, f.learned(), f.progress.Evaluations, f.progress.Generations, f.progress.ForeignCases, f.flown.SpeedMps * f.flown.AltitudeM}
			})
		}
		if err := replies.Encode(r); err != nil {
			return err
		}
	}
	return nil
}

// fastClock follows the computer's, so that the hosts agree even while apart.
func fastClock(topic string, pace int) func(*ros.Node) error {
	return func(n *ros.Node) error {
		out := n.NewPublisher[msgs.Clock](topic, ros.Sensor)
		epoch, err := time.Parse(time.RFC3339, os.Getenv(hostVariable))
		n.Every(time.Second/4/time.Duration(pace), func() {
			out.Publish(&msgs.Clock{Clock: msgs.NewTime(epoch.Add(time.Duration(pace) * time.Since(epoch)))})
		})
		return err
	}
}

var began = time.Now()

func launch(t testing.TB, process *exec.Cmd) *host {
	// A short lease lets a short cut end every match between the hosts.
	process.Env = []string{fmt.Sprint(hostVariable, "=", began.Format(time.RFC3339)), "CYCLONEDDS_URI=<Discovery><LeaseDuration>3s</LeaseDuration></Discovery>"}
	process.Stderr = os.Stderr
	in, err := process.StdinPipe()
	must(t, err)
	out, err := process.StdoutPipe()
	must(t, err)
	if err := process.Start(); err != nil {
		shared.Missing(t, fmt.Sprintf("the right to make network namespaces (%v)", err))
	}
	h := &host{t, process, json.NewEncoder(in), json.NewDecoder(out), in.Close}
	t.Cleanup(h.stop)
	return h
}

func (h *host) stop() {
	if h.process.ProcessState == nil {
		must(h.t, h.hangUp())
		must(h.t, h.process.Wait())
	}
}

func newHost(t testing.TB) *host {
	process := exec.Command(os.Args[0])
	process.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	h := launch(t, process)
	h.ip("link set lo up")
	return h
}

// inside returns a command that runs in the host's namespace.
func (h *host) inside(line ...string) *exec.Cmd {
	return exec.Command(shared.Program(h.t, "nsenter"), append([]string{"--net", "--target", strconv.Itoa(h.process.Process.Pid)}, line...)...)
}

func (h *host) ip(lines ...string) {
	h.t.Helper()
	command := h.inside(shared.Program(h.t, "ip"), "-batch", "-")
	command.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	if out, err := command.CombinedOutput(); err != nil {
		h.t.Fatalf("%v: %v: %s", lines, err, out)
	}
}

// newNetwork returns a ground station, and aircraft that its bridge joins by
// the links air0, air1 and so on.
func newNetwork(t testing.TB, aircraft int) (ground *host, air []*host) {
	ground = newHost(t)
	ground.ip("link add name radio type bridge mcast_snooping 0", "address add 10.0.0.1/24 dev radio", "link set radio up")
	for i := range aircraft {
		h := newHost(t)
		ground.ip(fmt.Sprintf("link add name air%d type veth peer name radio netns %d", i, h.process.Process.Pid), fmt.Sprintf("link set air%d master radio up", i))
		h.ip(fmt.Sprintf("address add 10.0.0.%d/24 dev radio", 2+i), "link set radio up")
		air = append(air, h)
	}
	// Cyclone passes over a link that is not running yet.
	for _, h := range append([]*host{ground}, air...) {
		eventually(t, "the links to run", func() bool {
			out, _ := h.inside("ip", "link", "show", "radio").Output()
			return strings.Contains(string(out), "state UP")
		})
	}
	return ground, air
}

func (h *host) order(o order) (r report) {
	h.t.Helper()
	must(h.t, h.orders.Encode(o))
	must(h.t, h.replies.Decode(&r))
	return r
}

// until waits for a report on an aircraft that passes the check.
func (h *host) until(namespace, what string, check func(report) bool) (r report) {
	h.t.Helper()
	eventually(h.t, namespace+" "+what, func() bool {
		r = h.order(order{Namespace: namespace})
		return check(r)
	})
	return r
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}
