package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// separators are tried in this order. The comma is last because it also
// stands in numbers.
const separators = "\t;|,"

// layout says where a file keeps its numbers and how it spells them.
type layout struct {
	separator rune
	decimal   byte // '.' or ','; 0 when no number shows which
	firstLine int
	width     int
	columns   []int
	names     []string
	// The columns from this one on were empty where the layout was looked for.
	firstUnseen int
}

type record struct {
	line  int
	cells []string
}

func findLayout(head string, names []string) (layout, error) {
	l := layout{separator: findSeparator(head)}
	rows := split(head, l.separator)
	if len(rows) == 0 {
		return l, errors.New("the file is empty")
	}
	if slices.ContainsFunc(rows, func(r record) bool { return len(r.cells) > MaxColumns }) {
		return l, fmt.Errorf("the table has more than %d columns", MaxColumns)
	}

	var header int
	var err error
	if len(names) > 0 {
		header, l.columns, err = namedColumns(rows, names)
	} else {
		header, l.columns, err = numericColumns(rows)
	}
	if err != nil {
		return l, err
	}

	data := rows[header+1:]
	l.firstUnseen = len(l.columns)
	if len(names) == 0 && header >= 0 {
		l.columns = append(l.columns, emptyColumns(rows[header].cells, data)...)
	}
	for _, column := range l.columns {
		name := fmt.Sprint("column ", column+1)
		if header >= 0 {
			name = strings.TrimLeft(cell(rows[header].cells, column), "# ")
		}
		l.names = append(l.names, name)
	}
	l.firstLine, l.width = 1, MaxColumns
	if header >= 0 {
		l.firstLine, l.width = rows[header].line+1, len(rows[header].cells)
	}
	if len(data) > 0 && isLabels(data[0].cells, l.columns) { // a row of units
		l.firstLine = data[0].line + 1
	}
	l.decimal = findDecimal(data, l.columns)
	return l, nil
}

// split returns the rows of head that are not empty.
func split(head string, separator rune) []record {
	var rows []record
	in := newCSV(strings.NewReader(head), separator)
	for {
		cells, err := in.Read()
		if err != nil { // with lazy quotes, only the end of the text
			return rows
		}
		if line, _ := in.FieldPos(0); filledWidth(cells) > 0 {
			rows = append(rows, record{line, cells})
		}
	}
}

func findSeparator(head string) rune {
	for _, separator := range separators {
		rows := slices.DeleteFunc(split(head, separator), func(r record) bool { return isAside(r.cells) })
		divided := 0
		for _, r := range rows {
			if len(r.cells) > 1 {
				divided++
			}
		}
		if 2*divided > len(rows) && (separator != ',' || !isDecimalCommaColumn(rows)) {
			return separator
		}
	}
	return ';' // a single column, in which a comma belongs to its number
}

// isDecimalCommaColumn reports whether rows that were split at commas are one
// column under one name, such as "height", "12,5", "13".
func isDecimalCommaColumn(rows []record) bool {
	first := slices.IndexFunc(rows, func(r record) bool { return isNumber(cell(r.cells, 0)) })
	if first < 1 || len(rows[first-1].cells) > 1 {
		return false
	}
	return !slices.ContainsFunc(rows[first:], func(r record) bool {
		return len(r.cells) > 2 || !isNumber(strings.Join(r.cells, ","))
	})
}

// namedColumns finds the first row that has all the names.
func namedColumns(rows []record, names []string) (header int, columns []int, err error) {
	var closest record
	var missing []string
	for i, row := range rows {
		var absent []string
		var ambiguous error
		columns = columns[:0]
		for _, name := range names {
			switch found := matches(row.cells, name); len(found) {
			case 0:
				absent = append(absent, name)
			case 1:
				columns = append(columns, found[0])
			default:
				ambiguous = fmt.Errorf("line %d: both %q and %q could be the column %q: rename one",
					row.line, cell(row.cells, found[0]), cell(row.cells, found[1]), name)
			}
		}
		if len(absent) == 0 {
			return i, columns, ambiguous
		}
		if i == 0 || len(absent) < len(missing) {
			closest, missing = row, absent
		}
	}
	return 0, nil, fmt.Errorf("no column named %s: line %d has %.200q, and the header must have %s",
		strings.Join(missing, " or "), closest.line, strings.Join(closest.cells, ", "), strings.Join(names, ", "))
}

// matches lists the cells that have the name or, if none has, the name and a unit.
func matches(cells []string, name string) []int {
	want := words(name)
	var exact, withUnit []int
	for i, text := range cells {
		text, bracketed, _ := strings.Cut(strings.NewReplacer("[", "(", "（", "(").Replace(text), "(")
		got := words(text)
		switch {
		case len(got) < len(want) || !slices.Equal(got[:len(want)], want):
		case len(got) == len(want) && bracketed == "":
			exact = append(exact, i)
		case len(got) == len(want) || slices.Contains(units, strings.Join(got[len(want):], "")):
			withUnit = append(withUnit, i)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return withUnit
}

// units may follow a name without brackets. Any other word makes another
// name: speed_goal is not the speed.
var units = strings.Fields("m km cm mm ft feet metres meters agl magl aglm s ms mps kmh kph mph kt kts kn knots fps fts cms px deg pct percent")

// IsClock reports whether a column's name is that of a time or an index.
func IsClock(name string) bool {
	return slices.ContainsFunc(clocks, func(clock string) bool { return len(matches([]string{name}, clock)) > 0 })
}

var clocks = strings.Fields("index idx row seq t time time_us time_ns timestamp stamp date year month day hour minute sec nanosec")

// isUnit is true of "m/s", of "[lux]" and of the dash that stands for none.
func isUnit(text string) bool {
	return text == "-" || strings.IndexAny(text, "([") == 0 || slices.Contains(units, strings.Join(words(text), ""))
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// numericColumns finds the columns that mostly hold numbers, and the row of
// labels above them; header is -1 when there is none.
func numericColumns(rows []record) (header int, columns []int, err error) {
	var numbers, texts [MaxColumns]int
	started := false
	for _, row := range rows {
		started = started || !isAside(row.cells) && slices.ContainsFunc(row.cells, isNumber)
		if !started || isAside(row.cells) {
			continue
		}
		for i, text := range row.cells {
			if isNumber(text) {
				numbers[i]++
			} else if !isMissing(text) {
				texts[i]++
			}
		}
	}
	for i, n := range numbers {
		if n > 0 && n >= texts[i] {
			columns = append(columns, i)
		}
	}
	if len(columns) == 0 {
		return 0, nil, fmt.Errorf("no column of numbers in the first %d lines", headLines)
	}

	// The data starts at the first row with no text among its numbers. A row
	// of labels may leave the first cell empty, above an index.
	header = -1
	for i, row := range rows {
		hasText := slices.ContainsFunc(columns, func(c int) bool { return isText(cell(row.cells, c)) })
		if i == 0 && isNumberedHeader(row.cells) {
			return 0, columns, nil
		}
		if !hasText && !isAside(row.cells) && len(row.cells) > columns[0] {
			break
		}
		if header >= 0 && header == i-1 && len(rows[header].cells) == len(row.cells) && slices.ContainsFunc(row.cells, isUnit) {
			continue
		}
		if isLabels(row.cells, columns) && (!isAside(row.cells) || header < 0 && len(row.cells) > 1) {
			header = i
		}
	}
	return header, columns, nil
}

// isNumberedHeader is true of ",0,1,2", which pandas writes above an index and
// columns without names.
func isNumberedHeader(cells []string) bool {
	for i := 1; i < len(cells); i++ {
		if cells[i] != strconv.Itoa(i-1) {
			return false
		}
	}
	return cells[0] == ""
}

// emptyColumns lists the columns that have a name and no value yet, as when a
// sensor starts late.
func emptyColumns(header []string, data []record) (columns []int) {
	for i := range header {
		filled := func(r record) bool { return !isAside(r.cells) && !isMissing(cell(r.cells, i)) }
		if cell(header, i) != "" && !slices.ContainsFunc(data, filled) {
			columns = append(columns, i)
		}
	}
	return columns
}

// isLabels reports whether the columns hold some text and no number.
func isLabels(cells []string, columns []int) bool {
	return slices.ContainsFunc(columns, func(c int) bool { return isText(cell(cells, c)) }) &&
		!slices.ContainsFunc(columns, func(c int) bool { return isMeantAsNumber(cell(cells, c)) })
}

// findDecimal returns the decimal mark of the first number that shows it.
func findDecimal(rows []record, columns []int) byte {
	for _, row := range rows {
		for _, column := range columns {
			text := cell(row.cells, column)
			_, asPoint := parseNumber(text, '.')
			_, asComma := parseNumber(text, ',')
			if asPoint == nil && asComma != nil {
				return '.'
			}
			if asPoint != nil && asComma == nil {
				return ','
			}
		}
	}
	return 0
}
