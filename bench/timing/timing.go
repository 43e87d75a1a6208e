// Package timing times jobs, and runs the other programs that they are compared with.
package timing

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The interfaces through which a job is done.
const (
	Command = "command"
	Topics  = "topics"
	API     = "Go API"
)

// Row is the median time of one job at one size, and a peer's for the same.
type Row struct {
	Job    string  `json:"job"`
	Via    string  `json:"via"`
	Size   string  `json:"size"`
	Ms     float64 `json:"ms"`
	Peer   string  `json:"peer,omitempty"`
	PeerMs float64 `json:"peer_ms,omitempty"`
	// Absent says why the job, or else its peer, could not be timed.
	Absent string `json:"absent,omitempty"`
}

// Beside returns the row with a peer's time, or with why there is none.
func (r Row) Beside(peer string, ms float64, absent error) Row {
	if r.Peer, r.PeerMs = peer, ms; absent != nil {
		r.PeerMs, r.Absent = 0, absent.Error()
	}
	return r
}

// Setup is what a measurement is given.
type Setup struct {
	// Scale multiplies the job's usual size.
	Scale   int
	Repeats int
	// Program is harrier. It runs in Dir, an empty folder for the job's files.
	Program, Dir string
}

// Measure times the jobs of one feature. It gives the same rows at any scale.
type Measure func(context.Context, Setup) ([]Row, error)

// Path is that of a file in Dir.
func (s Setup) Path(name string) string { return filepath.Join(s.Dir, name) }

// Run runs one of harrier's commands.
func (s Setup) Run(ctx context.Context, args ...string) error {
	command := exec.CommandContext(ctx, s.Program, args...)
	command.Dir = s.Dir
	_, err := Output(command, "harrier "+args[0])
	return err
}

// Both times a job as a whole command, and then as a call.
func (s Setup) Both(ctx context.Context, job, size string, args []string, call func() error) ([]Row, error) {
	commandMs, err := MedianMs(s.Repeats, func() error { return s.Run(ctx, args...) })
	if err != nil {
		return nil, err
	}
	callMs, err := MedianMs(s.Repeats, call)
	return []Row{{Job: job, Via: Command, Size: size, Ms: commandMs}, {Job: job, Via: API, Size: size, Ms: callMs}}, err
}

// MedianMs is the median time of some work, by the clock.
func MedianMs(repeats int, work func() error) (float64, error) {
	times := make([]float64, repeats)
	for i := range times {
		start := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start).Seconds() * 1000
	}
	return Median(times), nil
}

// QuickMs is MedianMs for work that cannot fail.
func QuickMs(repeats int, work func()) float64 {
	ms, _ := MedianMs(repeats, func() error { work(); return nil })
	return ms
}

// Median leaves the values in their order.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Python runs a script under Debian's interpreter, with the Debian packages that it needs.
func Python(ctx context.Context, needs, script string, input []byte, args ...string) ([]byte, error) {
	peer := exec.CommandContext(ctx, "/usr/bin/python3", append([]string{"-c", script}, args...)...)
	peer.Stdin = bytes.NewReader(input)
	return Output(peer, "needs Debian's "+needs)
}

// Output runs a program. Its error has the label and the program's last complaint.
func Output(program *exec.Cmd, label string) ([]byte, error) {
	var complaints strings.Builder
	program.Stderr = &complaints
	out, err := program.Output()
	if text := strings.TrimSpace(complaints.String()); err != nil && text != "" {
		return nil, fmt.Errorf("%s: %s", label, text[strings.LastIndexByte(text, '\n')+1:])
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	return out, nil
}
