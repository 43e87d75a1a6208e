package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows the share of the field that is covered: on a terminal as a
// bar that is redrawn, and in a log as a line for each tenth.
type progress struct {
	out         io.Writer
	bar         *progressbar.ProgressBar
	redraws     bool
	step, shown int // in percent
}

func newProgress(out io.Writer) *progress {
	p := &progress{out: out, step: 10}
	drawOn := io.Discard
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.redraws, p.step, drawOn = true, 1, out
	}
	p.bar = progressbar.NewOptions(100, progressbar.OptionSetWriter(drawOn), progressbar.OptionSetDescription("surveying"), progressbar.OptionSetPredictTime(false))
	return p
}

// show keeps 100% for the end, since the last gaps may take a while.
func (p *progress) show(share float32) { p.draw(min(int(100*share), 99) / p.step * p.step) }

func (p *progress) draw(percent int) {
	if percent == p.shown {
		return
	}
	p.shown = percent
	_ = p.bar.Set(percent) // A bar that cannot be drawn is no reason to stop flying.
	if !p.redraws {
		fmt.Fprintln(p.out, strings.TrimSpace(p.bar.String()))
	}
}

func (p *progress) end(finished bool) {
	if finished {
		p.draw(100)
	}
	if p.redraws && p.shown > 0 {
		fmt.Fprintln(p.out)
	}
}
