package faults

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/sync/errgroup"
)

// Row is how the flights with one fault went. Each figure is the worst among them.
type Row struct {
	Fault string `json:"fault"`
	// Promised is false for a known limit, whose Broken fails nothing.
	Promised bool `json:"promised"`
	// Broken lists the parts of the promise that were not kept.
	Broken []string `json:"broken"`
	// HoldS is the longest that an input was missing while more than the
	// nominal speed was commanded, and DriftM how far the height then strayed.
	HoldS  float64 `json:"hold_s"`
	DriftM float64 `json:"drift_m"`
	// DescentM is how far the aircraft descended while its pictures were blind.
	DescentM   float64 `json:"blind_descent_m"`
	Diagnostic string  `json:"diagnostic"`

	FlightTimeS float64 `json:"flight_time_s"`
	Identified  float64 `json:"identified"`
	Passed      bool    `json:"survey_passed"`
}

func (r Row) worst(o Row) Row {
	broken := append([]string{}, slices.Concat(r.Broken, o.Broken)...)
	slices.Sort(broken)
	return Row{
		Fault: r.Fault, Promised: r.Promised, Broken: slices.Compact(broken), Diagnostic: cmp.Or(r.Diagnostic, o.Diagnostic),
		HoldS: max(r.HoldS, o.HoldS), DriftM: max(r.DriftM, o.DriftM), DescentM: max(r.DescentM, o.DescentM),
		FlightTimeS: max(r.FlightTimeS, o.FlightTimeS), Identified: min(r.Identified, o.Identified), Passed: r.Passed && o.Passed,
	}
}

// Table has a row for each fault.
type Table []Row

// Run flies each fault whose name contains only, once for each of some seeds.
func Run(ctx context.Context, only string, firstSeed uint64, seeds int) (Table, error) {
	var flights [][]Row
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var names []string
	for i, f := range catalogue() {
		if names = append(names, f.name); !strings.Contains(strings.ToLower(f.name), strings.ToLower(only)) {
			continue
		}
		rows := make([]Row, seeds)
		flights = append(flights, rows)
		for s := range rows {
			group.Go(func() (err error) {
				// A fault has state, so each flight needs its own.
				rows[s], err = fly(ctx, catalogue()[i], firstSeed+uint64(s))
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if flights == nil {
		return nil, fmt.Errorf("no fault is named like %q: the faults are %s", only, strings.Join(names, "; "))
	}
	table := make(Table, len(flights))
	for i, rows := range flights {
		table[i] = rows[0]
		for _, row := range rows {
			table[i] = table[i].worst(row)
		}
	}
	return table, nil
}

// Err counts the faults under which the promise was broken, or is nil.
func (t Table) Err() error {
	if broken := len(slices.DeleteFunc(slices.Clone(t), func(r Row) bool { return len(r.Broken) == 0 || !r.Promised })); broken > 0 {
		return fmt.Errorf("the promise was broken under %d of %d faults", broken, len(t))
	}
	return nil
}

// Print writes the table.
func (t Table) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	figure := func(x float64) string {
		if x == 0 {
			return "–"
		}
		return fmt.Sprintf("%.1f", x)
	}
	fmt.Fprintln(w, "fault\thold (s)\tdrift (m)\tblind descent (m)\tflight (s)\tidentified\tpromise\tdiagnostic")
	for _, r := range t {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%.0f\t%.1f%%\t%s\t%s\n", r.Fault, figure(r.HoldS), figure(r.DriftM), figure(r.DescentM),
			r.FlightTimeS, 100*r.Identified, cmp.Or(strings.Join(r.Broken, "; "), "kept"), r.Diagnostic)
	}
	return w.Flush()
}
