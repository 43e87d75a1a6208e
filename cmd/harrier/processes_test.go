//go:build dds

package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"harrier/internal/ddstest"
	"harrier/msgs"
	"harrier/nodes"
	"harrier/ros"
	"harrier/ros/cyclone"
)

// With this variable set, the test binary is the program.
const asProgram = "HARRIER_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// process is one run of the program. Its output may be read once it has ended.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func start(ctx context.Context, t *testing.T, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(ctx, os.Args[0], args...)}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), asProgram+"=1"), &p.stdout, &p.stderr
	must(t, p.Start())
	return p
}

func (p *process) wait(t *testing.T) string {
	t.Helper()
	if err := p.Wait(); err != nil {
		t.Errorf("harrier %s: %v\n%s%s", strings.Join(p.Args[1:], " "), err, &p.stdout, &p.stderr)
	}
	return p.stdout.String()
}

const cappedMps = 11

// operator lowers the planner's top speed once goals flow, and keeps the goals
// of the rest of the flight.
type operator struct {
	asked, answered bool
	refusal         error
	speeds, heights []float32
}

func (o *operator) build(n *ros.Node) error {
	ros.Subscribe(n, "goal", ros.Reliable, func(m *msgs.Goal) {
		if !o.asked {
			o.asked = true
			n.SetParametersOf("planner", map[string]any{"limits.max_speed_mps": cappedMps}, func(err error) { o.answered, o.refusal = true, err })
		}
		if o.answered {
			o.speeds, o.heights = append(o.speeds, m.SpeedMps), append(o.heights, m.AltitudeM)
		}
	})
	return nil
}

func TestSeparateProcessesFlyASurveyOverDDS(t *testing.T) {
	ddstest.Isolate(t)
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	defer stop()
	const scenario = "testdata/fog.yaml"
	out := t.TempDir()
	params := filepath.Join(out, "world.yaml")
	must(t, os.WriteFile(params, []byte(start(ctx, t, "world-params", "--scenario", scenario).wait(t)), 0o644))

	var o operator
	station, err := ros.Start("operator", ros.Options{Namespace: "/heli"}, cyclone.Open, o.build)
	must(t, err)
	node := func(name string, args ...string) *process {
		return start(ctx, t, append([]string{"node", name, "--ros-args", "-r", "__ns:=/heli"}, args...)...)
	}
	var aboard []*process
	for _, n := range nodes.All {
		if n.Name != "world" {
			aboard = append(aboard, node(n.Name, "--params-file", params))
		}
	}
	// The world exits with an error if too few markers are identified, or a limit is violated.
	result := node("world", "-p", "scenario:="+scenario, "-p", "rate:=10", "-p", "out:="+out).wait(t)
	for _, p := range aboard {
		must(t, p.Process.Signal(os.Interrupt))
		// Launch repeats the signal. The node may have gone by then.
		time.Sleep(2 * time.Millisecond)
		_ = p.Process.Signal(os.Interrupt)
		p.wait(t)
	}
	must(t, station.Close())

	t.Log(result)
	if !strings.Contains(result, "no limit violated") {
		t.Errorf("the world's result is %q", result)
	}
	_, err = os.Stat(filepath.Join(out, "report.html"))
	must(t, err)
	must(t, o.refusal)
	if len(o.speeds) < 20 {
		t.Fatalf("only %d goals came after the parameter was set", len(o.speeds))
	}
	// Goals that were on their way when the planner answered may be faster.
	if fastest := slices.Max(o.speeds[10:]); fastest > cappedMps {
		t.Errorf("a goal of %g m/s came after the top speed was set to %d", fastest, cappedMps)
	}
	if highest, last := slices.Max(o.heights), o.heights[len(o.heights)-1]; last > highest-20 {
		t.Errorf("the altitude goal went only from %g m to %g m in fog", highest, last)
	}
}
