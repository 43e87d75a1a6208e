//go:build dds

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"harrier/internal/ddstest"
	"harrier/msgs"
	"harrier/nodes"
	"harrier/ros"
	"harrier/ros/cyclone"
)

// build makes both programs in a folder, as make build does.
func build(t *testing.T, folder string) (harrier string) {
	out, err := exec.Command("go", "build", "-tags=dds", "-ldflags=-w -X harrier/cmd/cli.nodeProgram=harrier-node", "-o", folder, ".", "../harrier").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(folder, "harrier")
}

const cappedMps = 7

// operator lowers the planner's top speed once goals flow, and keeps the goals
// of the rest of the flight.
type operator struct {
	asked, answered bool
	refusal         error
	speeds          []float32
}

func (o *operator) build(n *ros.Node) error {
	n.Subscribe("goal", ros.Reliable, func(m *msgs.Goal) {
		if !o.asked {
			o.asked = true
			n.SetParametersOf("planner", map[string]any{"limits.max_speed_mps": cappedMps}, func(err error) { o.answered, o.refusal = true, err })
		}
		if o.answered {
			o.speeds = append(o.speeds, m.SpeedMps)
		}
	})
	return nil
}

func (o *operator) check(t *testing.T) {
	if o.refusal != nil || len(o.speeds) < 20 {
		t.Fatalf("setting the top speed gave %v, and %d goals came after it", o.refusal, len(o.speeds))
	}
	// Goals that were on their way when the planner answered may be faster.
	if fastest := slices.Max(o.speeds[10:]); fastest > cappedMps {
		t.Errorf("a goal of %g m/s came after the top speed was set to %d", fastest, cappedMps)
	}
}

func TestNodesInSeparateProcessesFlyASurveyAndExitOnInterrupt(t *testing.T) {
	ddstest.Isolate(t)
	folder := t.TempDir()
	harrier := build(t, folder)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()

	const scenario = "testdata/strip.yaml"
	params := filepath.Join(folder, "params.yaml")
	text, err := exec.Command(harrier, "world-params", "--scenario", scenario).Output()
	if err != nil || os.WriteFile(params, text, 0o600) != nil {
		t.Fatalf("no parameters: %v", err)
	}
	command := func(node string, args ...string) (*exec.Cmd, *bytes.Buffer) {
		cmd, log := exec.CommandContext(ctx, harrier, append([]string{"node", node, "--ros-args", "-r", "__ns:=/heli"}, args...)...), new(bytes.Buffer)
		cmd.Stdout, cmd.Stderr = log, log
		return cmd, log
	}
	for _, node := range nodes.All {
		cmd, log := command(node.Name, "--params-file", "../../params/harrier.yaml", "--params-file", params)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		defer func() {
			if program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", cmd.Process.Pid)); filepath.Base(program) != "harrier-node" {
				t.Errorf("%s ran in %q", node.Name, program)
			}
			for range 2 { // Launch repeats a signal to the process group.
				_ = cmd.Process.Signal(os.Interrupt) // Wait reports a node that has already ended.
				time.Sleep(time.Millisecond)
			}
			if err := cmd.Wait(); err != nil || t.Failed() {
				t.Errorf("%s ended with %v:\n%s", node.Name, err, log)
			}
		}()
	}
	var o operator
	station, err := ros.Start("operator", ros.Options{Namespace: "/heli"}, cyclone.Open, o.build)
	if err != nil {
		t.Fatal(err)
	}
	// The world fails unless its judge has passed the survey.
	world, log := command("world", "-p", "scenario:="+scenario, "-p", "rate:=5", "-p", "out:="+folder)
	err = world.Run()
	if _, missing := os.Stat(filepath.Join(folder, "report.html")); err != nil || missing != nil {
		t.Errorf("%v, %v", err, missing)
	}
	t.Log(log)
	if err := station.Close(); err != nil {
		t.Fatal(err)
	}
	o.check(t)
}
