package message

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"fixvenue/spec/fix"
)

// Words is what to look for in messages, as it was typed. A message must meet each part that is given, by any one
// of that part's values.
type Words struct {
	Direction string
	Types     []string // D, NewOrderSingle or order
	Symbols   []string
	ClOrdIDs  []string // also as OrigClOrdID
	Tags      []string // 54=1 or Side=Buy; each tag is a part of its own
	Text      string   // anywhere in the message
}

// Filter picks messages. The zero value picks them all.
type Filter struct {
	direction  Direction
	conditions []condition
	text       []byte
}

// condition is met by any of its tags with any of its values.
type condition struct {
	tags    []int
	values  []string
	needles [][]byte // one of these is in every message that meets it
}

var typeNicknames = map[string]string{
	"order": "D", "cancel": "F", "replace": "G", "amend": "G", "report": "8", "execution": "8",
}

// Filter checks the words.
func (w Words) Filter() (f Filter, err error) {
	if f.direction, err = ParseDirection(w.Direction); err != nil {
		return f, err
	}
	f.text = []byte(w.Text)
	for _, name := range w.Types {
		code := cmp.Or(define(MsgType).code(name), typeNicknames[strings.TrimSuffix(fold(name), "s")], name)
		if code == "" || code == name && len(name) > 2 && name[0] != 'U' {
			return f, fmt.Errorf("%q is not a message type; write a code such as D, a name such as NewOrderSingle or Logon, or order, cancel, replace or report", name)
		}
		f.allow(code, MsgType)
	}
	for _, symbol := range w.Symbols {
		f.allow(symbol, Symbol)
	}
	for _, id := range w.ClOrdIDs {
		f.allow(id, ClOrdID, OrigClOrdID)
	}
	for _, pair := range w.Tags {
		name, value, ok := strings.Cut(pair, "=")
		tag := cmp.Or(int(number([]byte(name))), tagsByName[fold(name)])
		if !ok || tag == 0 {
			return f, fmt.Errorf("%q is not a field and its value; write a tag's number or name, as in 54=1 or Side=Buy", pair)
		}
		d := define(tag)
		code := cmp.Or(d.code(value), value)
		if d.letters != nil && code == value && d.meaning([]byte(value)) == "" && len(value) > 2 && number([]byte(value)) == 0 && tagsByName[fold(name)] != 0 {
			return f, fmt.Errorf("%s has no value named %q; write one of %s, or %d=CODE for any other",
				d.name, value, strings.Join(slices.Sorted(maps.Values(d.longer)), ", "), tag)
		}
		f.allow(code, tag)
	}
	return f, nil
}

func (f *Filter) allow(value string, tags ...int) {
	i := slices.IndexFunc(f.conditions, func(c condition) bool { return slices.Equal(c.tags, tags) })
	if i < 0 {
		i, f.conditions = len(f.conditions), append(f.conditions, condition{tags: tags})
	}
	c := &f.conditions[i]
	c.values = append(c.values, value)
	for _, tag := range tags {
		c.needles = append(c.needles, []byte(strconv.Itoa(tag)+"="+value))
	}
}

// Picks reports whether a message is wanted.
func (f *Filter) Picks(m *Message) bool {
	if f.direction != "" && m.Direction != f.direction {
		return false
	}
	for i := range f.conditions {
		if !f.conditions[i].metBy(m.Raw) {
			return false
		}
	}
	return len(f.text) == 0 || bytes.Contains(m.Raw, f.text)
}

func (c *condition) metBy(raw []byte) bool {
	if !slices.ContainsFunc(c.needles, func(needle []byte) bool { return bytes.Contains(raw, needle) }) {
		return false
	}
	for tag, value := range fix.Fields(raw) {
		if slices.Contains(c.tags, tag) && slices.Contains(c.values, string(value)) {
			return true
		}
	}
	return false
}

// IDs returns values of which every message that is picked has one as its ClOrdID, OrigClOrdID or OrderID, or nil.
func (f *Filter) IDs() []string {
	for _, c := range f.conditions {
		if tag := c.tags[0]; (tag == ClOrdID || tag == OrigClOrdID || tag == OrderID) && !slices.Contains(c.values, "") {
			return c.values
		}
	}
	return nil
}

// Phrases says what the filter asks of a message.
func (f *Filter) Phrases() (phrases []string) {
	if f.direction != "" {
		phrases = append(phrases, map[Direction]string{In: "sent to the venue", Out: "sent by the venue"}[f.direction])
	}
	for _, c := range f.conditions {
		var names, values []string
		for _, tag := range c.tags {
			names = append(names, Name(tag))
		}
		for _, value := range c.values {
			values = append(values, Meaning(c.tags[0], []byte(value)))
		}
		phrases = append(phrases, "with "+strings.Join(names, " or ")+" "+strings.Join(values, " or "))
	}
	if len(f.text) > 0 {
		phrases = append(phrases, fmt.Sprintf("containing %q", f.text))
	}
	return phrases
}
