// Package rewardlog reads CSV logs of speed, altitude and reward, and writes a
// value model's forecasts for them.
package rewardlog

import (
	"errors"
	"fmt"
	"io"

	"harrier/algo/td"
	"harrier/formats/table"
)

// MaxRows bounds a log that is read whole.
const MaxRows = 1_000_000

func open(in io.Reader) (*table.Reader, error) {
	return table.NewReader(in, "speed", "altitude", "reward")
}

// Read returns the steps of a log. A missing value is NaN.
func Read(in io.Reader) ([]td.Step, error) {
	rows, err := open(in)
	if err != nil {
		return nil, err
	}
	var steps []td.Step
	for {
		row, err := rows.Next()
		switch {
		case errors.Is(err, io.EOF):
			return steps, nil
		case err != nil:
			return nil, err
		case len(steps) == MaxRows:
			return nil, fmt.Errorf("more than %d rows: train on a part of the log", MaxRows)
		}
		steps = append(steps, td.Step{State: []float64{row[0], row[1]}, Reward: row[2]})
	}
}

// Predict writes a row of forecasts for each row of a log, in constant memory.
// A row's forecast is written before its reward is looked at.
func Predict(m *td.Model, in io.Reader, out io.Writer) error {
	rows, err := open(in)
	if err != nil {
		return err
	}
	header := []string{"value"}
	for j := range m.Contexts() {
		header = append(header, fmt.Sprint("context_", j))
	}
	w, tracker := table.NewWriter(out, header...), td.NewTracker(m)
	var cells []float64
	for {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return w.Flush()
		} else if err != nil {
			return errors.Join(err, w.Flush())
		}
		e := tracker.Forecast(row[:2])
		cells = append(append(cells[:0], e.Value), e.Context...)
		w.Numbers(cells...)
		tracker.Observe(row[2])
	}
}
