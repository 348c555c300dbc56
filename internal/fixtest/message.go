package fixtest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fixvenue/spec/fix"
)

// Message is a message as it was on the wire.
type Message []byte

func (m Message) String() string { return strings.ReplaceAll(string(m), "\x01", "|") }

// Get returns the first value of a tag, or "".
func (m Message) Get(tag int) string { return string(fix.Get(m, tag)) }

// Number returns the first value of a tag as a number, or zero.
func (m Message) Number(tag int) uint64 {
	n, _ := strconv.ParseUint(m.Get(tag), 10, 64)
	return n
}

// Match says how the message departs from a pattern, such as `35=8 58~"no such" !41`: a tag equals a value, contains
// it, or is absent. A tag that the pattern repeats is matched with its occurrences in order.
func (m Message) Match(pattern string) error {
	values := map[int][]string{}
	for tag, value := range fix.Fields(m) {
		values[tag] = append(values[tag], string(value))
	}
	for _, want := range parse(pattern) {
		have := values[want.tag]
		ok := (want.op == absent) == (len(have) == 0)
		if ok && want.op != absent {
			ok = have[0] == want.value || want.op == contains && strings.Contains(have[0], want.value)
			values[want.tag] = have[1:]
		}
		if !ok {
			return fmt.Errorf("tag %d: want %s, got %s", want.tag, pattern, m)
		}
	}
	return nil
}

// term is one word of a pattern, or of a message to send.
type term struct {
	tag   int
	op    string
	value string
}

const (
	equals   = "="
	contains = "~"
	absent   = "!"
)

var (
	termForm = regexp.MustCompile(`^(!?)(\d+)([=~]?)`)
	spelling = strings.NewReplacer(`"`, "", "|", "\x01")
)

// parse reads terms. Quotes keep spaces in a value, and "|" stands for the delimiter.
func parse(text string) []term {
	var terms []term
	for _, w := range words(text) {
		parts := termForm.FindStringSubmatch(w)
		if parts == nil || len(parts[1]+parts[3]) != 1 {
			panic(fmt.Sprintf("fixtest: %q is not tag=value, tag~value or !tag", w))
		}
		tag, _ := strconv.Atoi(parts[2])
		terms = append(terms, term{tag, parts[1] + parts[3], spelling.Replace(strings.TrimSuffix(w[len(parts[0]):], " "))})
	}
	return terms
}

func words(text string) (found []string) {
	quoted := false
	for _, piece := range strings.SplitAfter(text, " ") {
		if quoted {
			found[len(found)-1] += piece
		} else if piece != " " && piece != "" {
			found = append(found, piece)
		}
		quoted = quoted != (strings.Count(piece, `"`)%2 == 1)
	}
	return found
}

func lookUp(terms []term, tag int) (term, bool) {
	if i := slices.IndexFunc(terms, func(t term) bool { return t.tag == tag }); i >= 0 {
		return terms[i], true
	}
	return term{}, false
}

func valueOf(terms []term, tag int) string {
	t, _ := lookUp(terms, tag)
	return t.value
}
