// Package table reads columns of numbers from CSV files as people save them,
// and writes CSV that is safe to open in a spreadsheet.
//
// The reader takes UTF-8 or, with a byte-order mark, UTF-16; any line end;
// commas, semicolons, tabs or bars between fields; and decimal points or
// commas. It passes over titles above the header, a row of units below it,
// comments, empty rows and a row of totals. What is ambiguous is an error that
// names the line and the column.
package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// Limits past which a file is refused.
const (
	MaxLineBytes = 1 << 20
	MaxColumns   = 4096
	// MaxCells bounds what Read keeps in memory. A Reader has no such limit.
	MaxCells = 30_000_000
)

// Reader streams the rows of a table in constant memory.
type Reader struct {
	records *csv.Reader
	layout  layout
	row     []float64
	line    int
}

// NewReader finds the table in the first lines of in. With names, it reads
// those columns in that order; a name matches in any letter case, and with a
// unit after it, as in "Speed (m/s)" or "speed_mps". With none, it reads every
// column of numbers, then the named ones that begin empty; the header is optional.
func NewReader(in io.Reader, names ...string) (*Reader, error) {
	text := bufio.NewReader(newLines(in))
	head, err := readHead(text)
	if err != nil {
		return nil, err
	}
	l, err := findLayout(head, names)
	if err != nil {
		return nil, err
	}
	records := newCSV(io.MultiReader(strings.NewReader(head), text), l.separator)
	records.ReuseRecord = true
	return &Reader{records: records, layout: l, row: make([]float64, len(l.columns))}, nil
}

// Columns returns the names of the columns being read, as the file has them.
func (r *Reader) Columns() []string { return r.layout.names }

// Line is the line of the file, counted from 1, of the row last returned.
func (r *Reader) Line() int { return r.line }

// Next returns the next row, or io.EOF. A missing value (an empty cell, NA,
// NaN, null) is NaN. The slice is reused by the next call.
func (r *Reader) Next() ([]float64, error) {
	for {
		cells, err := r.records.Read()
		if err != nil {
			return nil, err
		}
		var indent int
		r.line, indent = r.records.FieldPos(0)
		// In a single column, pandas writes a missing value as "".
		quotedEmpty := r.layout.width == 1 && len(cells) == 1 && cells[0] == "" && indent == 1
		if r.line < r.layout.firstLine || isAside(cells) && !quotedEmpty {
			continue
		}
		if err := r.parse(cells); err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line, err)
		}
		return r.row, nil
	}
}

func (r *Reader) parse(cells []string) error {
	l := &r.layout
	if n := filledWidth(cells); n > l.width {
		return fmt.Errorf("%d fields where the table has %d: quote any value that holds a %q", n, l.width, l.separator)
	}
	for i, column := range l.columns {
		text := cell(cells, column)
		if strings.Contains(text, "\n") {
			return fmt.Errorf("column %q: a quotation mark is not closed", l.names[i])
		}
		x, err := parseNumber(text, l.decimal)
		if i >= l.firstUnseen && errors.Is(err, errNotNumber) { // a column of remarks after all
			x = math.NaN()
		} else if err != nil {
			return fmt.Errorf("column %q: %.40q %w", l.names[i], text, err)
		}
		r.row[i] = x
	}
	return nil
}

// Table is a whole table of numbers.
type Table struct {
	Columns []string
	Rows    [][]float64
}

// Read reads a whole table. See NewReader for names.
func Read(in io.Reader, names ...string) (Table, error) {
	r, err := NewReader(in, names...)
	if err != nil {
		return Table{}, err
	}
	t := Table{Columns: r.Columns()}
	for {
		row, err := r.Next()
		if errors.Is(err, io.EOF) {
			return t, nil
		}
		if err != nil {
			return Table{}, err
		}
		if (len(t.Rows)+1)*len(row) > MaxCells {
			return Table{}, fmt.Errorf("line %d: the table has more than %d numbers", r.line, MaxCells)
		}
		t.Rows = append(t.Rows, slices.Clone(row))
	}
}

// Column returns a copy of column i.
func (t Table) Column(i int) []float64 {
	column := make([]float64, len(t.Rows))
	for n, row := range t.Rows {
		column[n] = row[i]
	}
	return column
}

func newCSV(in io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(in)
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.LazyQuotes = true
	r.TrimLeadingSpace = separator != '\t' // it would swallow empty fields
	return r
}

// cell returns a field without its padding; a short row ends in empty fields.
func cell(cells []string, i int) string {
	if i >= len(cells) {
		return ""
	}
	return strings.TrimSpace(cells[i])
}

// filledWidth counts the fields up to the last that is not empty.
func filledWidth(cells []string) int {
	n := len(cells)
	for n > 0 && cell(cells, n-1) == "" {
		n--
	}
	return n
}

// isAside reports whether a row is no part of the data: empty, a comment, a
// code fence or a total.
func isAside(cells []string) bool {
	first := cell(cells, 0)
	return filledWidth(cells) == 0 || isComment(first) || strings.HasPrefix(first, "```") || strings.EqualFold(first, "total")
}

// isComment tells a comment from a spreadsheet's #N/A, #NAME? and #DIV/0!,
// which stand in rows of data.
func isComment(text string) bool {
	fault := text == "#N/A" || text == "#NAME?" || strings.HasSuffix(text, "!") && text == strings.ToUpper(text)
	return strings.HasPrefix(text, "#") && !fault
}
