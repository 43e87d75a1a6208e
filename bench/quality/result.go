package quality

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// Result is the whole benchmark.
type Result struct {
	Accuracy Accuracy `json:"accuracy"`
	Speed    []Timing `json:"speed"`
	Replay   []Replay `json:"replay"`
}

// Print writes the result as tables.
func (r Result) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "Rank correlation with the truth, under smear, haze, automatic exposure and noise together")
	fmt.Fprintln(w, "form\tsite\tpictures\tblur_px\t(median error)\tTenengrad\ttransmission\t(site held out)\tdark channel")
	for _, row := range r.Accuracy.Rows {
		fmt.Fprintf(w, "%s\t%s\t%d\t%.3f\t%.2f px\t%.3f\t%.3f\t%.3f\t%.3f\n", row.Form, row.Site, row.Pictures,
			row.Blur, row.BlurErrorPx, row.Tenengrad, row.Transmission, row.HeldOut, row.DarkChannel)
	}
	fmt.Fprintf(w, "Haze weights that fit these sites best: %.2f\n\n", r.Accuracy.HazeWeights)
	fmt.Fprintln(w, "Median milliseconds for a raw rgb8 frame; the ratios are to measure and preview together, as flown")
	fmt.Fprintln(w, "frame\tmeasure\tpreview\tOpenCV\tratio\tOpenCV, tuned\tratio")
	for _, t := range r.Speed {
		both := t.MeasureMs + t.PreviewMs
		fmt.Fprintf(w, "%d×%d\t%.2f\t%.2f\t%.2f\t%.1f×\t%.2f\t%.1f×\n", t.Width, t.Height, t.MeasureMs, t.PreviewMs,
			t.OpenCVMs, t.OpenCVMs/both, t.OpenCVTunedMs, t.OpenCVTunedMs/both)
	}
	fmt.Fprintln(w, "\nReplay of a bag with odometry at 50 Hz and a picture each second, report included")
	fmt.Fprintln(w, "pictures\tbag\treal time")
	for _, replay := range r.Replay {
		fmt.Fprintf(w, "%s\t%.0f MB\t%.0f×\n", replay.Pictures, replay.BagMB, replay.RealTime)
	}
	return w.Flush()
}
