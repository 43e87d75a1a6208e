package fuzzy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type word struct {
	text string
	line int
}

// statement is the words of one declaration or rule, read from left to right.
// It keeps the first error, after which it has no more words.
type statement struct {
	words []word
	line  int // of the last word read
	err   error
}

// statements splits text into lines without their comments. A line that starts
// with AND, THEN or WITH, or follows a line ending in IF, AND or THEN,
// continues the one before.
func statements(text string) []*statement {
	var all []*statement
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(text)
	unfinished := false
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		if len(all) == 0 || !unfinished && !oneOf(fields[0], "AND", "THEN", "WITH") {
			all = append(all, &statement{line: i + 1})
		}
		s := all[len(all)-1]
		for _, f := range fields {
			s.words = append(s.words, word{f, i + 1})
		}
		unfinished = oneOf(fields[len(fields)-1], "IF", "AND", "THEN")
	}
	return all
}

func oneOf(text string, keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(k string) bool { return strings.EqualFold(k, text) })
}

func (s *statement) failf(format string, args ...any) {
	if s.err == nil {
		s.err, s.words = atLine(s.line, fmt.Errorf(format, args...)), nil
	}
}

// next reads a word. An error calls it by what.
func (s *statement) next(what string) string {
	if len(s.words) == 0 {
		s.failf("the line ends where %s should be", what)
		return ""
	}
	w := s.words[0]
	s.words, s.line = s.words[1:], w.line
	return w.text
}

// accept reads the keyword if it comes next.
func (s *statement) accept(keyword string) bool {
	if len(s.words) == 0 || !oneOf(s.words[0].text, keyword) {
		return false
	}
	s.next(keyword)
	return true
}

// keyword reads one of the keywords, and returns it as it is spelled there.
func (s *statement) keyword(keywords ...string) string {
	what := strings.Join(keywords, " or ")
	text := s.next(what)
	i, err := choose("word", text, keywords)
	if err != nil {
		s.failf("found %.60q where %s should be", text, what)
		return ""
	}
	return keywords[i]
}

// choice reads one of the names, and returns its index.
func (s *statement) choice(kind string, names []string) int {
	i, err := choose(kind, s.next("the "+kind), names)
	if err != nil {
		s.failf("%w", err)
	}
	return i
}

func (s *statement) number(what string) float64 {
	text := s.next(what)
	x, err := strconv.ParseFloat(strings.ReplaceAll(text, "−", "-"), 64)
	if err != nil || !bounded(x) {
		s.failf("found %.60q where %s should be: write a number such as 0.5, with a decimal point, within ±%g", text, what, MaxNumber)
	}
	return x
}

// newName reads a name that is not among those taken.
func (s *statement) newName(kind string, taken []string) string {
	name := s.next("the name of the " + kind)
	foreign := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && r != '_' && r != '-' }
	switch {
	case strings.ContainsFunc(name, foreign) || utf8.RuneCountInString(name) > MaxName:
		s.failf("%.60q cannot be a name: use up to %d letters, digits, _ and -", name, MaxName)
	case oneOf(name, reserved...):
		s.failf("%q cannot be a name: %s are words of the language", name, strings.Join(reserved, ", "))
	case oneOf(name, taken...):
		s.failf("%s %s is declared twice", kind, name)
	}
	return name
}

var reserved = []string{"IF", "IS", "NOT", "AND", "OR", "THEN", "WITH"}

// end fails if words are left.
func (s *statement) end() {
	if len(s.words) > 0 {
		s.failf("found %.60q where the line should end", s.next(""))
	}
}
