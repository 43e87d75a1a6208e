package ros

import (
	"log/slog"
	"slices"
	"strings"
	"time"

	"harrier/msgs"
)

// Level is how well a node is, as diagnostic_msgs has it.
type Level uint8

// The levels, from best to worst.
const (
	OK Level = iota
	Warn
	Error
	Stale
)

const diagnosticsPeriod = time.Second

// Diagnose adds a check that runs each second. The node's status on
// /diagnostics has the worst level among its checks and the texts of those
// that are not OK, or else of all. It is logged when the level changes, or
// the text of a problem does, so keep running figures out of those. Where a
// text names an input that has been remapped, the status says where to.
func (n *Node) Diagnose(check func() (Level, string)) {
	n.health.checks = append(n.health.checks, check)
}

type health struct {
	checks []func() (Level, string)
	// inputs say of each subscribed topic whether it has been heard.
	inputs      []msgs.KeyValue
	texts, said []string
	status      [1]msgs.DiagnosticStatus
	message     msgs.DiagnosticArray
}

func (h *health) indexOf(topic string) int {
	return slices.IndexFunc(h.inputs, func(input msgs.KeyValue) bool { return input.Key == topic })
}

func (h *health) addInput(topic string) int {
	if i := h.indexOf(topic); i >= 0 {
		return i
	}
	h.inputs = append(h.inputs, msgs.KeyValue{Key: topic, Value: "nothing received"})
	return len(h.inputs) - 1
}

func (h *health) heard(input int) { h.inputs[input].Value = "received" }

func (n *Node) startDiagnostics() error {
	h := &n.health
	h.status[0] = msgs.DiagnosticStatus{Name: n.FullName(), HardwareID: n.namespace}
	h.message.Status = h.status[:]
	out := n.NewPublisher[msgs.DiagnosticArray]("/diagnostics", Reliable)
	n.runSteadily(&timer{period: diagnosticsPeriod, f: func() {
		h.update(n)
		h.message.Header.Stamp = msgs.NewTime(n.Now())
		out.Publish(&h.message)
	}})
	return nil
}

func (n *Node) withRemaps(text string) string {
	_, topics, _ := strings.Cut(text, " on topic")
	for word := range strings.FieldsSeq(topics) {
		word = strings.TrimRight(word, ",:;")
		if to := n.Resolve(word); to != n.expand(word) && n.health.indexOf(to) >= 0 {
			text += " (" + word + " is remapped to " + to + ")"
		}
	}
	return text
}

func (h *health) update(n *Node) {
	worst := OK
	h.texts = h.texts[:0]
	for _, check := range h.checks {
		level, text := check()
		if worst == OK && level != OK {
			h.texts = h.texts[:0]
		}
		if text != "" && (level != OK || worst == OK) {
			h.texts = append(h.texts, text)
		}
		worst = max(worst, level)
	}
	status := &h.status[0]
	reworded := !slices.Equal(h.texts, h.said)
	if reworded {
		h.said = append(h.said[:0], h.texts...)
		status.Message = n.withRemaps(strings.Join(h.texts, "; "))
	}
	switch {
	case worst != OK && (reworded || uint8(worst) != status.Level):
		level := slog.LevelWarn
		if worst == Error {
			level = slog.LevelError
		}
		n.log.Log(n.ctx, level, status.Message)
	case uint8(worst) != status.Level:
		n.log.Info("running normally")
	}
	status.Level, status.Values = uint8(worst), h.inputs
}
