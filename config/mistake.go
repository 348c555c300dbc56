package config

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Mistakes is everything that is wrong with a file, in order of line.
type Mistakes []Mistake

// Mistake is one thing to mend.
type Mistake struct {
	File    string
	Line    int
	Key     string // such as sessions[0].version; empty when the file as a whole is at fault
	Problem string // what is wrong, a semicolon, and the fix
}

// Error gives a line to each mistake.
func (ms Mistakes) Error() string {
	lines := make([]string, len(ms))
	for i, m := range ms {
		lines[i] = m.String()
	}
	return strings.Join(lines, "\n")
}

// String starts with file:line:, which editors can jump to.
func (m Mistake) String() string {
	if m.Key == "" {
		return fmt.Sprintf("%s:%d: %s", m.File, m.Line, m.Problem)
	}
	return fmt.Sprintf("%s:%d: %s: %s", m.File, m.Line, m.Key, m.Problem)
}

func (ms Mistakes) sorted() Mistakes {
	slices.SortStableFunc(ms, func(a, b Mistake) int { return cmp.Compare(a.Line, b.Line) })
	return ms
}

func (r *reader) report(line int, key, problem string) {
	r.mistakes = append(r.mistakes, Mistake{File: r.file, Line: line, Key: key, Problem: problem})
}

// quote makes text from the file safe for a terminal, and short enough to read.
func quote(text string) string {
	const longest = 200
	if len(text) > longest {
		return strconv.Quote(text[:longest]) + "..."
	}
	return strconv.Quote(text)
}

// oneOf lists alternatives as "a, b or c".
func oneOf(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
