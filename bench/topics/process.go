package topics

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// Usage is what one node's process took. Resident memory includes the pages
// of the program and its libraries, which the nodes share.
type Usage struct {
	Node       string  `json:"node"`
	CPUPercent float64 `json:"cpu_percent"`
	HalfwayMB  float64 `json:"halfway_mb"`
	EndMB      float64 `json:"end_mb"`
	PeakMB     float64 `json:"peak_mb"`
}

type process struct {
	name string
	cmd  *exec.Cmd
	log  bytes.Buffer
}

func startProcess(node string, params []string) (*process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	args := []string{"node", node, "--ros-args", "-p", fmt.Sprint("camera.period_s:=", picturePeriod.Seconds())}
	for _, p := range params {
		args = append(args, "-p", p)
	}
	p := &process{name: node, cmd: exec.Command(program, args...)}
	p.cmd.Stderr = &p.log
	return p, p.cmd.Start()
}

func (p *process) stop() error {
	if err := errors.Join(p.cmd.Process.Signal(os.Interrupt), p.cmd.Wait()); err != nil {
		return fmt.Errorf("node %s: %w\n%s", p.name, err, &p.log)
	}
	return nil
}

type reading struct{ cpuS, residentMB, peakMB float64 }

// read follows proc(5).
func (p *process) read() (reading, error) {
	folder := fmt.Sprintf("/proc/%d/", p.cmd.Process.Pid)
	stat, statErr := os.ReadFile(folder + "stat")
	status, statusErr := os.ReadFile(folder + "status")
	err := errors.Join(statErr, statusErr)
	number := func(text []byte, after string, index int) float64 {
		_, rest, _ := strings.Cut(string(text), after)
		fields := strings.Fields(rest)
		if index >= len(fields) {
			err = fmt.Errorf("node %s has ended", p.name)
			return 0
		}
		x, parseErr := strconv.ParseFloat(fields[index], 64)
		err = errors.Join(err, parseErr)
		return x
	}
	const ticksPerS, userTicks, systemTicks, mbPerKiB = 100, 11, 12, 1024e-6
	r := reading{
		cpuS:       (number(stat, ") ", userTicks) + number(stat, ") ", systemTicks)) / ticksPerS,
		residentMB: number(status, "VmRSS:", 0) * mbPerKiB,
		peakMB:     number(status, "VmHWM:", 0) * mbPerKiB,
	}
	return r, err
}

// watch reads each process at the start, the middle and the end of a span.
func watch(ctx context.Context, processes []*process, span time.Duration) ([]Usage, error) {
	readings := make([][]reading, len(processes))
	for _, wait := range []time.Duration{0, span / 2, span / 2} {
		if err := sleep(ctx, wait); err != nil {
			return nil, err
		}
		for i, p := range processes {
			r, err := p.read()
			if err != nil {
				return nil, err
			}
			readings[i] = append(readings[i], r)
		}
	}
	usage := make([]Usage, len(processes))
	for i, r := range readings {
		usage[i] = Usage{processes[i].name, 100 * (r[2].cpuS - r[0].cpuS) / span.Seconds(), r[1].residentMB, r[2].residentMB, r[2].peakMB}
	}
	return usage, nil
}
