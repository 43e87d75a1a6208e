package anytime

import (
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"gonum.org/v1/gonum/stat"

	"harrier/bench/chart"
)

// Print writes the result as tables.
func (r Result) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if r.Monitor != nil {
		printDetections(w, r.Monitor)
	}
	if g := r.Game; g != nil {
		fmt.Fprintf(w, "Cat and mouse, in contexts seen before: the settled payoff is %.3f, and the best known %.3f\n", g.Settled, g.Best)
		fmt.Fprintln(w, "arm\tpayoff\tbelow settled\twith cases ÷ this\tbelow best\twith cases ÷ this\tevaluations\trestarts\tneedless")
		for _, a := range g.Arms {
			fmt.Fprintf(w, "%s\t%.3f\t%.3f\t%.2f\t%.3f\t%.2f\t%.0f\t%g\t%g\n", a.Name, a.Payoff,
				a.Lost, g.Arms[0].Lost/a.Lost, a.BelowBest, g.Arms[0].BelowBest/a.BelowBest, a.Evaluations, a.Restarts, a.Needless)
		}
		fmt.Fprintln(w)
	}
	if r.Survey != nil {
		fmt.Fprintf(w, "The survey of %s\nrules\tarm\tflight time\tleast identified\tfailed\tchanges\tpromotions\n", surveyScenario)
		for _, a := range r.Survey {
			fmt.Fprintf(w, "%s\t%s\t%.0f s\t%.1f%%\t%d\t%g\t%g\n", a.Rules, a.Name, a.FlightTimeS, 100*a.LeastIdentified, a.Failed, a.Changes, a.Promotions)
		}
	}
	return w.Flush()
}

func printDetections(w io.Writer, detections []Detection) {
	fmt.Fprint(w, "Median samples from a change to its alarm\nautocorrelation\ttest\tfalse alarms in 10,000")
	for _, c := range changes {
		fmt.Fprint(w, "\t", c.name)
	}
	for _, d := range detections {
		fmt.Fprintf(w, "\n%g\t%s\t%.2f", d.Autocorrelation, d.Test, d.FalseAlarms)
		for _, c := range changes {
			if fmt.Fprint(w, "\t"); d.Delays[c.name] > 0 {
				fmt.Fprint(w, d.Delays[c.name])
			}
		}
	}
	fmt.Fprint(w, "\n\n")
}

// Plot draws the learning curves into a folder.
func (r Result) Plot(dir string) (err error) {
	if r.Game != nil {
		err = errors.Join(r.Game.firstPeriods().Save(filepath.Join(dir, "game.png")), r.Game.afterChange().Save(filepath.Join(dir, "game-after-change.png")))
	}
	for arms := range slices.Chunk(r.Survey, len(surveyArms)) {
		err = errors.Join(err, surveyCurves(arms).Save(filepath.Join(dir, "survey-"+arms[0].Rules+".png")))
	}
	return err
}

func surveyCurves(arms []SurveyArm) chart.Chart {
	c := chart.Chart{Title: fmt.Sprintf("The survey of %s, from the %s rules", surveyScenario, arms[0].Rules), X: "seconds of flight", Y: "coverage rate, as a share of the best"}
	for _, a := range arms {
		line := chart.Line{Name: a.Name}
		for i, payoff := range a.Curve {
			if !math.IsNaN(payoff) {
				line.X, line.Y = append(line.X, (float64(i)+0.5)*curveStepS), append(line.Y, payoff)
			}
		}
		c.Lines = append(c.Lines, line)
	}
	return c
}

func (g *Game) firstPeriods() chart.Chart {
	const bin = 10
	c := chart.Chart{Title: "Cat and mouse: baseline, high turn and high speed, three times over", X: "episode", Y: "mean payoff"}
	for _, a := range g.Arms {
		line := chart.Line{Name: a.Name}
		for at := 0; at < min(3*firstRound, len(a.Curve)); at += bin {
			line.X, line.Y = append(line.X, float64(at+bin/2)), append(line.Y, stat.Mean(a.Curve[at:at+bin], nil))
		}
		c.Lines = append(c.Lines, line)
	}
	return c
}

func (g *Game) afterChange() chart.Chart {
	c := chart.Chart{Title: "Cat and mouse: after a change to a context seen before", X: "episodes since the change", Y: "mean payoff"}
	for _, a := range g.Arms {
		line, later := chart.Line{Name: a.Name, X: make([]float64, periodEpisodes), Y: make([]float64, periodEpisodes)}, a.Curve[firstRound:]
		for i, payoff := range later {
			since := i % periodEpisodes
			line.X[since] = float64(since)
			line.Y[since] += payoff * periodEpisodes / float64(len(later))
		}
		c.Lines = append(c.Lines, line)
	}
	return c
}
