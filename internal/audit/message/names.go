package message

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"fixvenue/spec/fix"
)

// definition is what is known of a tag, laid out for printing a million messages a second.
type definition struct {
	name     string
	label    string // "Side="
	jsonHead string // `{"tag":54,"name":"Side","value":`
	letters  *[256]string
	longer   map[string]string
}

var (
	definitions []definition // by tag
	unknown     definition
	tagsByName  = map[string]int{}
)

func init() {
	for tag, name := range pairs(standardTags) {
		nameTag(int(number([]byte(tag))), name)
	}
	for _, field := range fix.Dictionary {
		nameTag(field.Tag, field.Name)
	}
	for tag, values := range standardValues {
		for code, name := range pairs(values) {
			definitions[tag].nameValue(code, name)
		}
	}
	for _, field := range fix.Dictionary {
		for _, value := range field.Values {
			definitions[field.Tag].nameValue(value.Code, value.Name)
		}
	}
}

func pairs(text string) map[string]string {
	named := map[string]string{}
	for pair := range strings.FieldsSeq(text) {
		code, name, _ := strings.Cut(pair, "=")
		named[code] = name
	}
	return named
}

func nameTag(tag int, name string) {
	definitions = append(definitions, make([]definition, max(tag+1-len(definitions), 0))...)
	definitions[tag] = definition{name: name, label: name + "=", jsonHead: fmt.Sprintf(`{"tag":%d,"name":%q,"value":`, tag, name)}
	tagsByName[fold(name)] = tag
}

func (d *definition) nameValue(code, name string) {
	if d.letters == nil {
		d.letters, d.longer = new([256]string), map[string]string{}
	}
	if d.longer[code] = name; len(code) == 1 {
		d.letters[code[0]] = name
	}
}

func define(tag int) *definition {
	if uint(tag) < uint(len(definitions)) {
		return &definitions[tag]
	}
	return &unknown
}

func (d *definition) meaning(value []byte) string {
	switch {
	case d.letters == nil:
		return ""
	case len(value) == 1:
		return d.letters[value[0]]
	}
	return d.longer[string(value)]
}

// code returns the value that has a name, or "".
func (d *definition) code(name string) (first string) {
	for code, meaning := range d.longer {
		if fold(meaning) == fold(name) && (first == "" || code < first) {
			first = code
		}
	}
	return first
}

var unspaced = strings.NewReplacer(" ", "", "_", "", "-", "")

func fold(name string) string { return strings.ToLower(unspaced.Replace(name)) }

// Name returns a tag's name, or else its number.
func Name(tag int) string { return cmp.Or(define(tag).name, strconv.Itoa(tag)) }

// Meaning returns the name of a tag's value, or else the value.
func Meaning(tag int, value []byte) string {
	if name := define(tag).meaning(value); name != "" {
		return name
	}
	return string(value)
}
