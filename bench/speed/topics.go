package speed

import (
	"context"
	"errors"

	"harrier/bench/timing"
	"harrier/bench/topics"
	"harrier/ros"
)

// timeTopics times the nodes as processes. Their size is the rate of their inputs.
func (o Options) timeTopics(ctx context.Context) ([]Line, error) {
	trials, err := topics.Run(ctx, o.Transport, o.Span)
	if errors.Is(err, ros.ErrNoTransport) {
		return untimed("the nodes", timing.Topics, ros.ErrNoTransport), nil
	} else if err != nil {
		return nil, err
	}
	usual, tenfold, pictures := trials[0], trials[1], trials[2]
	control := func(t topics.Trial, rate string) []timing.Row {
		return []timing.Row{
			{Job: "camera_quality to goal, median", Via: timing.Topics, Size: rate, Ms: t.MedianMs},
			{Job: "camera_quality to goal, 99th percentile", Via: timing.Topics, Size: rate, Ms: t.P99Ms},
			{Job: "CPU of value, planner and vehicle, each second", Via: timing.Topics, Size: rate, Ms: cpuMs(t)},
		}
	}
	return append(pair(control(usual, "5 Hz"), control(tenfold, "50 Hz")),
		Line{Usual: timing.Row{Job: "image_raw to camera_quality, median", Via: timing.Topics, Size: "1080p at 5 Hz", Ms: pictures.MedianMs}},
		Line{Usual: timing.Row{Job: "CPU of quality, each second", Via: timing.Topics, Size: "1080p at 5 Hz", Ms: cpuMs(pictures)}},
	), nil
}

// cpuMs leaves out the learner, which the trials keep busy on purpose.
func cpuMs(t topics.Trial) (ms float64) {
	for _, usage := range t.Nodes {
		if usage.Node != "anytime" {
			ms += 10 * usage.CPUPercent
		}
	}
	return ms
}
