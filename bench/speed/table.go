package speed

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"harrier/bench/timing"
)

// Table is the whole benchmark.
type Table []Line

// Print writes the table as Markdown.
func (t Table) Print(out io.Writer) error {
	rows := [][]string{
		{"job", "through", "usual size", "time", "ten times it", "time", "growth", "peer", "peer's time ÷ ours"},
		{"---", "---", "---", "--:", "---", "--:", "--:", "---", "---"},
	}
	for _, line := range t {
		rows = append(rows, line.cells())
	}
	var text strings.Builder
	for _, cells := range rows {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | "))
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func (l Line) cells() []string {
	usual := l.Usual
	var size, took, growth string
	ratios := ratio(usual)
	if large := l.Tenfold; large != nil {
		size, took = large.Size, duration(large.Ms)
		if usual.Ms > 0 {
			growth = fmt.Sprintf("%.1f×", large.Ms/usual.Ms)
		}
		if ratios != "" {
			ratios += ", " + cmp.Or(ratio(*large), large.Absent)
		}
	}
	if usual.Absent != "" {
		ratios = "not timed: " + usual.Absent
	}
	ratios = strings.NewReplacer("|", `\|`, "\n", " ").Replace(ratios)
	return []string{usual.Job, usual.Via, usual.Size, duration(usual.Ms), size, took, growth, usual.Peer, ratios}
}

func ratio(r timing.Row) string {
	if r.PeerMs == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f×", r.PeerMs/r.Ms)
}

func duration(ms float64) string {
	switch {
	case ms == 0:
		return ""
	case ms < 0.001:
		return fmt.Sprintf("%.0f ns", ms*1e6)
	case ms < 0.1:
		return fmt.Sprintf("%.3g µs", ms*1000)
	case ms < 999.5:
		return fmt.Sprintf("%.3g ms", ms)
	}
	return fmt.Sprintf("%.1f s", ms/1000)
}
