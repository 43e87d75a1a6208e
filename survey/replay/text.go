package replay

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Print writes the result for a person to read.
func (r *Result) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	takenAs := map[string]string{}
	for name, topic := range r.Inputs {
		takenAs[topic] = name
	}
	fmt.Fprintf(w, "%s lasts %.1f s.\n\ntopic\ttype\tmessages\ttaken as\n", printable(r.name), r.DurationS)
	for _, topic := range slices.Sorted(maps.Keys(r.Topics)) {
		fmt.Fprintf(w, "%s\t%s\t%d\t%s\n", printable(topic), printable(r.Types[topic]), r.Topics[topic], takenAs[topic])
	}
	fmt.Fprintln(w)
	list := func(label string, lines []string) {
		for _, line := range lines {
			fmt.Fprintln(w, label, printable(line))
		}
	}
	list("Damage:", r.Damage)
	list("Note:", r.Notes)
	list("No advice. Missing", r.Missing)
	if r.Pictures > 0 {
		r.printAdvice(w)
	}
	return w.Flush()
}

func (r *Result) printAdvice(w io.Writer) {
	fmt.Fprintf(w, "%d of %d pictures were usable. On average the aircraft flew at %v; Harrier would have advised %v.\n", r.Usable, r.Pictures, r.Flown, r.Advised)
	if r.RecordedGoals > 0 {
		fmt.Fprintf(w, "%d of the %d recorded goals were repeated exactly.\n", r.SameGoals, r.RecordedGoals)
	}
	if len(r.Unusable) == 0 {
		return
	}
	const most = 20
	longest := slices.SortedStableFunc(slices.Values(r.Unusable), func(a, b Stretch) int { return b.Pictures - a.Pictures })
	longest = longest[:min(most, len(longest))]
	fmt.Fprintln(w, "\nunusable\tpictures\tfrom (east, north)\tcause\tflown\tadvised")
	for _, s := range r.Unusable {
		if slices.Contains(longest, s) {
			fmt.Fprintf(w, "%.0f to %.0f s\t%d\t%.0f m, %.0f m\t%s\t%v\t%v\n", s.StartS, s.EndS, s.Pictures, s.From[0], s.From[1], s.Cause, s.Flown, s.Advised)
		}
	}
	if rest := len(r.Unusable) - len(longest); rest > 0 {
		fmt.Fprintf(w, "and %d shorter stretches, which the JSON lists\n", rest)
	}
}

func (s Setting) String() string { return fmt.Sprintf("%.1f m/s and %.0f m", s.SpeedMps, s.AltitudeM) }

// printable keeps a bag's text from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
