package ros

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"

	"harrier/msgs"
)

// nodeKey is the attribute that names the node in its log.
const nodeKey = "node"

// NewConsole returns a handler that writes lines as other ROS nodes do:
//
//	[WARN] [1700000000.250000000] [heli1.planner]: waiting for odometry
func NewConsole(w io.Writer, level slog.Level) slog.Handler {
	return &lineHandler{level: level, emit: func(r slog.Record, logger, text string) {
		fmt.Fprintf(w, "[%s] [%d.%09d] [%s]: %s\n", r.Level, r.Time.Unix(), r.Time.Nanosecond(), logger, text)
	}}
}

// lineHandler turns a record into a ROS logger's name and a line of text.
type lineHandler struct {
	level         slog.Level
	emit          func(r slog.Record, logger, text string)
	logger, attrs string
}

func (h *lineHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= h.level }

func (h *lineHandler) Handle(_ context.Context, r slog.Record) error {
	text := r.Message + h.attrs
	r.Attrs(func(a slog.Attr) bool {
		text += " " + a.String()
		return true
	})
	h.emit(r, h.logger, text)
	return nil
}

func (h lineHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	for _, a := range attrs {
		if a.Key == nodeKey && h.logger == "" {
			h.logger = strings.ReplaceAll(strings.TrimPrefix(a.Value.String(), "/"), "/", ".")
		} else {
			h.attrs += " " + a.String()
		}
	}
	return &h
}

// WithGroup makes a child logger, as ROS has them.
func (h lineHandler) WithGroup(name string) slog.Handler {
	h.logger += "." + name
	return &h
}

// rosout publishes a node's log, from any goroutine.
type rosout struct {
	mu    sync.Mutex
	write func([]byte) error
}

func (o *rosout) open(n *Node) {
	n.endpoint("/rosout", func(name string) error {
		write, err := n.transport.Advertise(Topic{name, new(msgs.Log).MessageType(), Latched.Keep(100)})
		o.mu.Lock()
		defer o.mu.Unlock()
		o.write = write
		return err
	})
}

func (o *rosout) emit(r slog.Record, logger, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.write == nil {
		return
	}
	// slog's levels are 4 apart, and ROS's 10.
	m := msgs.Log{Stamp: msgs.NewTime(r.Time), Level: msgs.LogInfo + uint8(r.Level/4*10), Name: logger, Msg: text}
	if source := r.Source(); source != nil {
		m.File, m.Function, m.Line = source.File, source.Function, uint32(source.Line)
	}
	_ = o.write(m.AppendCDR(nil)) // There is nowhere to log a failure to log.
}
