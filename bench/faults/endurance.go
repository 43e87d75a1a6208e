package faults

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"harrier/msgs"
	"harrier/ros"
	"harrier/ros/lockstep"
	"harrier/survey"
	"harrier/worlds/rig"
	"harrier/worlds/scenario"
)

const stretches = 8

// Endurance is how a long flight went, stretch by stretch.
type Endurance struct {
	Stretches       []Stretch `json:"stretches"`
	Surveys         int       `json:"surveys"`
	LimitViolations int       `json:"limit_violations"`
}

// Stretch is an eighth of the flight.
type Stretch struct {
	EndS float64 `json:"end_s"`
	// HeapMB is the live heap of all the nodes and the simulator at its end.
	HeapMB float64 `json:"heap_mb"`
	// The delay is the real time from a verdict on a picture to the goal that follows.
	MedianDelayUs float64 `json:"median_delay_us"`
	P99DelayUs    float64 `json:"p99_delay_us"`
	Goals         int     `json:"goals"`
}

type marathon struct {
	Endurance
	length    time.Duration
	operator  *ros.Node
	verdictAt time.Time
	delaysUs  []float64
}

// Endure flies the field of the scenario showers again and again, with every node learning.
func Endure(ctx context.Context, length time.Duration, tenfold bool, seed uint64) (*Endurance, error) {
	showers, err := scenario.Load("showers")
	if err != nil {
		return nil, err
	}
	params := map[string]any{"endurance.flight_time_s": 1e6}
	if tenfold {
		params["camera.period_s"], params["odometry.period_s"] = 0.1, 0.02
	}
	s, err := survey.Prepare(survey.Options{Scenario: showers, Seed: seed, Params: params})
	if err != nil {
		return nil, err
	}
	m := &marathon{length: length}
	flown, err := s.Fly(ctx, survey.Adaptive, survey.Watch{Step: m.step, Begin: func(g *lockstep.Graph, r *rig.Rig) error {
		g.Tap(m.time)
		// The logbook would grow with the flight, as it should.
		g.Fault = func(m *lockstep.Message) (time.Duration, bool) {
			return 0, m.To == "/world" && m.Topic != commands.topic && m.Topic != "/survey_status"
		}
		return g.Start("operator", ros.Options{}, func(n *ros.Node) error {
			if m.operator = n; tenfold {
				hasten(n, r)
			}
			return nil
		})
	}})
	if err != nil {
		return nil, err
	}
	if len(m.Stretches) < stretches {
		return nil, fmt.Errorf("the flight ended after %.0f s: %s", flown.Result.FlightTimeS, flown.Result.Ending)
	}
	m.LimitViolations = flown.Result.LimitViolations
	return &m.Endurance, nil
}

// hasten sends nine more odometry messages between each two of the simulator's.
func hasten(n *ros.Node, r *rig.Rig) {
	var last msgs.Odometry
	out := n.NewPublisher[msgs.Odometry]("odom", ros.Sensor)
	n.Subscribe("odom", ros.Sensor, func(m *msgs.Odometry) { last = *m })
	n.Every(rig.Tick/10, func() {
		s := r.State()
		if ahead := n.Now().Sub(s.Time); ahead < rig.Tick {
			last.Header.Stamp = msgs.NewTime(n.Now())
			last.Pose.Pose.Position = msgs.Point(r3.Add(r3.Vec(s.Position), r3.Scale(ahead.Seconds(), r3.Vec(s.Velocity))))
			out.Publish(&last)
		}
	})
}

func (m *marathon) time(message *lockstep.Message) {
	switch {
	case message.Topic == verdicts.topic:
		m.verdictAt = time.Now()
	case message.Topic == goals.topic && !m.verdictAt.IsZero():
		m.delaysUs, m.verdictAt = append(m.delaysUs, time.Since(m.verdictAt).Seconds()*1e6), time.Time{}
	}
}

func (m *marathon) step(g *lockstep.Graph, r *rig.Rig) error {
	r.Forget()
	if r.Flown() >= m.length*time.Duration(len(m.Stretches)+1)/stretches {
		if len(m.delaysUs) == 0 {
			return errors.New("no goal followed a picture in a whole stretch")
		}
		m.endStretch(r.Flown())
	}
	switch {
	case len(m.Stretches) == stretches:
		return survey.ErrEnough
	case r.Status().Covered > 0.9:
		m.Surveys++
		return trigger(g, m.operator, "guide/reset")
	}
	return nil
}

func (m *marathon) endStretch(flown time.Duration) {
	slices.Sort(m.delaysUs)
	s := Stretch{EndS: flown.Seconds(), Goals: len(m.delaysUs),
		MedianDelayUs: stat.Quantile(0.5, stat.Empirical, m.delaysUs, nil), P99DelayUs: stat.Quantile(0.99, stat.Empirical, m.delaysUs, nil)}
	m.delaysUs = nil
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	s.HeapMB = float64(memory.HeapAlloc) / 1e6
	m.Stretches = append(m.Stretches, s)
}

// Err compares the second half of the flight with the first, or is nil.
func (e *Endurance) Err() (err error) {
	const heapSlackMB, delayFactor = 1, 2
	var heapMB, delayUs [2]float64
	for i, s := range e.Stretches {
		half := 2 * i / stretches
		heapMB[half], delayUs[half] = max(heapMB[half], s.HeapMB), delayUs[half]+s.MedianDelayUs
	}
	if heapMB[1] > heapMB[0]+heapSlackMB {
		err = fmt.Errorf("the heap grew from %.1f to %.1f MB", heapMB[0], heapMB[1])
	}
	if delayUs[1] > delayFactor*delayUs[0] {
		err = errors.Join(err, fmt.Errorf("the delay grew %.1f times", delayUs[1]/delayUs[0]))
	}
	if e.LimitViolations > 0 {
		err = errors.Join(err, fmt.Errorf("limits were violated %d times", e.LimitViolations))
	}
	return err
}

// Print writes the result as a table.
func (e *Endurance) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "flown\tlive heap (MB)\tgoals\tmedian delay (µs)\t99th percentile (µs)")
	for _, s := range e.Stretches {
		fmt.Fprintf(w, "%v\t%.2f\t%d\t%.0f\t%.0f\n", time.Duration(s.EndS)*time.Second, s.HeapMB, s.Goals, s.MedianDelayUs, s.P99DelayUs)
	}
	fmt.Fprintf(w, "%d surveys, %d limits violated\n", e.Surveys, e.LimitViolations)
	return w.Flush()
}
