package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// headLines is how far into a file its layout is looked for.
const headLines = 100

// lines turns a file into UTF-8 with Unix line ends, and refuses a row that
// is too long to hold. A row may run over several lines inside quotation marks.
type lines struct {
	in       io.Reader
	previous byte
	quoted   bool
	rowBytes int
}

func newLines(in io.Reader) *lines {
	return &lines{in: transform.NewReader(in, unicode.BOMOverride(transform.Nop)), previous: '\n'}
}

func (l *lines) Read(p []byte) (int, error) {
	n, err := l.in.Read(p)
	out := p[:0]
	for _, b := range p[:n] {
		previous := l.previous
		l.previous = b
		switch {
		case b == '\n' && previous == '\r':
			continue
		case b == '\r':
			b = '\n'
		case b == '"' && (l.quoted || strings.IndexByte("\"\n\r "+separators, previous) >= 0):
			l.quoted = !l.quoted
		}
		l.rowBytes++
		if b == '\n' && !l.quoted {
			l.rowBytes = 0
		}
		out = append(out, b)
	}
	if l.rowBytes > MaxLineBytes {
		return 0, fmt.Errorf("a row is longer than %d bytes, or a quotation mark is not closed", MaxLineBytes)
	}
	return len(out), err
}

// readHead reads the first lines that are not empty.
func readHead(text *bufio.Reader) (string, error) {
	var head strings.Builder
	for n := 0; n < headLines && head.Len() < 4*MaxLineBytes; {
		line, err := text.ReadString('\n')
		head.WriteString(line)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return "", err
		}
		if len(line) > 1 {
			n++
		}
	}
	return head.String(), nil
}
