package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Writer writes CSV with commas and decimal points.
type Writer struct {
	out   *csv.Writer
	cells []string
}

// NewWriter starts a table with its header. Call Flush after the last row.
func NewWriter(out io.Writer, header ...string) *Writer {
	w := &Writer{out: csv.NewWriter(out)}
	for _, name := range header {
		w.cells = append(w.cells, asText(name))
	}
	w.write()
	return w
}

// Row writes numbers and text. Flush reports any error.
func (w *Writer) Row(values ...any) {
	for _, value := range values {
		var text string
		switch v := value.(type) {
		case float64:
			text = formatFloat(v)
		case float32, int, int64:
			text = fmt.Sprint(v)
		default:
			text = asText(fmt.Sprint(v))
		}
		w.cells = append(w.cells, text)
	}
	w.write()
}

// Numbers writes a row of numbers. Flush reports any error.
func (w *Writer) Numbers(values ...float64) {
	for _, v := range values {
		w.cells = append(w.cells, formatFloat(v))
	}
	w.write()
}

// Flush writes what is buffered, and returns the first error since NewWriter.
func (w *Writer) Flush() error {
	w.out.Flush()
	return w.out.Error()
}

func (w *Writer) write() {
	_ = w.out.Write(w.cells) // the csv.Writer keeps the error for Flush
	w.cells = w.cells[:0]
}

func formatFloat(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// asText puts an apostrophe before text that a spreadsheet would run as a formula.
func asText(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
