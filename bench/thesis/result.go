package thesis

import (
	"context"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
)

// Result is the whole benchmark.
type Result struct {
	Seeds       int         `json:"seeds"`
	LongSteps   int         `json:"long_steps"`
	Tables      []Table     `json:"tables"`
	Forecasting Forecasting `json:"forecasting"`
	Control     []Control   `json:"control"`
	Graphs      []Graph     `json:"graphs"`
}

// Run makes every experiment. It calls progress before each part.
func Run(ctx context.Context, o Options, progress func(part string)) (r Result, err error) {
	if o.Seeds < 2 || o.Seeds > 1000 || o.LongSteps < usualRows || o.LongSteps > 100_000 {
		return r, errors.New("the seeds must number from 2 to 1000, and the steps from 500 to 100000")
	}
	r.Seeds, r.LongSteps = o.Seeds, o.LongSteps
	progress("Tables 1 to 4")
	var usual []outcome
	if r.Tables, usual, err = tables(ctx, o); err != nil {
		return r, err
	}
	progress("forecasts, beside the peers")
	if r.Forecasting, err = forecasting(ctx, o); err != nil {
		return r, err
	}
	progress("policies")
	if r.Control, err = control(ctx, o); err != nil {
		return r, err
	}
	r.Graphs = graphs(o, usual, r.Control)
	return r, nil
}

const preamble = `Means over %d training runs, with 95%% intervals. The printed intervals are for one run.
Error is the negative log-likelihood over that of the standard normal; NMSE is beside it.
The thesis gate SEES THE FUTURE: its inputs are errors against sums of later rewards.
The causal gate is the code that flies, with two experts of 10 units.
`

// Print writes the result as tables.
func (r Result) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, preamble, r.Seeds)
	for _, t := range r.Tables {
		fmt.Fprintf(w, "\n%s\n\tprinted\tthesis gate\t\tNMSE\tcausal gate\tNMSE\n", t.Title)
		for _, row := range t.Rows {
			fmt.Fprintf(w, "%s\t%v\t%v\t%s\t%v\t%v\t%v\n", row.Name, row.Printed,
				row.Thesis.Error, row.Verdict, row.Thesis.NMSE, row.Causal.Error, row.Causal.NMSE)
		}
		fmt.Fprintln(w, t.Why)
	}
	line := func(name string, f Figure) { fmt.Fprintf(w, "%s\t%.3f\t%v\n", name, f.Median, f) }
	f := r.Forecasting
	fmt.Fprint(w, "\nCausal forecasts, default settings\tmedian\tmean\n")
	line("NMSE from 500 rows", f.ShortNMSE)
	line(fmt.Sprintf("NMSE from %d rows", r.LongSteps), f.LongNMSE)
	line("context named correctly, from 500 rows", f.Named)
	fmt.Fprintf(w, "ms for harrier train on 500 rows\t%.3f\n", f.TrainMs)
	if p := f.Peers; p != nil {
		line("statsmodels: NMSE from 500 rows", p.MarkovNMSE)
		line("scikit-learn: NMSE from 500 rows", p.NetworkNMSE)
		line("statsmodels: ms for the fit alone", p.MarkovMs)
		fmt.Fprintf(w, "times faster than statsmodels\t%.1f\n", p.MarkovMs.Median/f.TrainMs)
	} else {
		fmt.Fprintln(w, "No peers:", f.NoPeers)
	}
	fmt.Fprintf(w, "\nMean reward, after %d steps of learning\tmedian\tmean\n", r.LongSteps)
	for _, c := range r.Control {
		line(c.Policy, c.Reward)
	}
	fmt.Fprintf(w, "The two rules gain %.3f over no control. The thesis prints 0.06.\n",
		r.Control[rulesArm].Reward.Mean-r.Control[uncontrolledArm].Reward.Mean)
	return w.Flush()
}
