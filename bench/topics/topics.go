// Package topics measures the nodes as they fly: each in a process of its own,
// over DDS on the loopback interface. It needs Linux.
package topics

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"gonum.org/v1/gonum/stat"

	"harrier/internal/ddstest"
	"harrier/ros"
)

// Result has a trial for each load.
type Result []Trial

// Trial is what one load gave.
type Trial struct {
	Name string `json:"name"`
	// Sent counts the inputs, and Answered those whose result came before the next.
	Sent     int `json:"sent"`
	Answered int `json:"answered"`
	// The times are from publishing an input to receiving its result, in another process.
	MedianMs float64 `json:"median_ms"`
	P99Ms    float64 `json:"p99_ms"`
	// LateMedianMs is the median over the last quarter, to show a growing delay.
	LateMedianMs float64 `json:"late_median_ms"`
	Nodes        []Usage `json:"nodes"`
}

// load is a set of nodes and what they are fed.
type load struct {
	name string
	// nodes holds each node's name and then its parameters.
	nodes [][]string
	// haste multiplies the usual rates.
	haste int
	feed  func(*probe)
}

var controlNodes = [][]string{
	{"value"}, {"planner"}, {"vehicle", "adapter:=twist_stamped", "guard.floor_m:=20"},
	// The greatest effort keeps the learner busy all the time.
	{"anytime", "learning.effort:=100000"},
}

var loads = []load{
	{"camera_quality to goal: odometry 50 Hz, quality 5 Hz", controlNodes, 1, (*probe).feedVerdicts},
	{"the same at ten times the rate", controlNodes, 10, (*probe).feedVerdicts},
	{"1080p rgb8 to camera_quality, 5 Hz", [][]string{{"quality", "camera.width_px:=1920", "camera.height_px:=1080"}}, 1, (*probe).feedPictures},
}

// Run measures each load for a time. The nodes are this program's command
// "node", and open is its transport. Run changes the process's DDS environment.
func Run(ctx context.Context, open ros.Open, each time.Duration) (Result, error) {
	var result Result
	for _, l := range loads {
		ddstest.Isolate(environment{})
		// The isolation is Cyclone's, so a build on rclgo must not choose another rmw.
		environment{}.Setenv("RMW_IMPLEMENTATION", "rmw_cyclonedds_cpp")
		// rmw_cyclonedds_cpp's own socket buffer is smaller than one picture.
		environment{}.Setenv("CYCLONEDDS_URI", os.Getenv("CYCLONEDDS_URI")+`,<Internal><SocketReceiveBufferSize max="16MiB"/></Internal>`)
		trial, err := l.run(ctx, open, each)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.name, err)
		}
		result = append(result, trial)
	}
	return result, nil
}

type environment struct{}

func (environment) Setenv(name, value string) { _ = os.Setenv(name, value) } // It fails only for a malformed name.

func (l load) run(ctx context.Context, open ros.Open, span time.Duration) (t Trial, err error) {
	p, err := startProbe(open, l)
	if err != nil {
		return t, err
	}
	defer func() { err = errors.Join(err, p.node.Close()) }()
	var processes []*process
	for _, node := range l.nodes {
		started, failure := startProcess(node[0], node[1:])
		if failure != nil {
			return t, failure
		}
		defer func() { err = errors.Join(err, started.stop()) }()
		processes = append(processes, started)
	}
	if err := p.warmUp(ctx); err != nil {
		return t, err
	}
	t.Name = l.name
	if t.Nodes, err = watch(ctx, processes, span); err != nil {
		return t, err
	}
	var delaysMs []float64
	p.node.Do(func() { t.Sent, delaysMs = p.sent, slices.Clone(p.delaysMs) })
	if t.Answered = len(delaysMs); t.Answered == 0 {
		return t, errors.New("the nodes stopped answering")
	}
	t.MedianMs, t.P99Ms, t.LateMedianMs = quantile(0.5, delaysMs), quantile(0.99, delaysMs), quantile(0.5, delaysMs[len(delaysMs)*3/4:])
	return t, nil
}

func quantile(p float64, values []float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

// Print writes the result as tables.
func (r Result) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, t := range r {
		fmt.Fprintf(w, "%s\n%d of %d answered: median %.2f ms (%.2f in the last quarter), 99th percentile %.2f ms\n",
			t.Name, t.Answered, t.Sent, t.MedianMs, t.LateMedianMs, t.P99Ms)
		fmt.Fprintln(w, "node\t% of a core\tresident MB: halfway\tat the end\tpeak")
		for _, u := range t.Nodes {
			fmt.Fprintf(w, "%s\t%.2f\t%.1f\t%.1f\t%.1f\n", u.Node, u.CPUPercent, u.HalfwayMB, u.EndMB, u.PeakMB)
		}
		fmt.Fprintln(w)
	}
	return w.Flush()
}
