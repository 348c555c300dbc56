package config

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"fixvenue/spec/decimal"
)

// text returns the value as it was typed, so that 0700 and NO stay what they are. It is "" if absent or wrong.
func (v value) text() string {
	if !v.is(yaml.ScalarNode) {
		return ""
	}
	if isNull(v.node) || v.node.Value == "" {
		v.fail("has no value; give it one or remove the key")
		return ""
	}
	return v.node.Value
}

// name is text that goes on the wire or is compared with what does, so that nothing in it may be invisible.
func (v value) name(maxBytes int) string {
	text := v.text()
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }):
		v.fail("%s has a control or invisible character; remove it", quote(text))
	case strings.TrimSpace(text) != text:
		v.fail("%s starts or ends with a space; remove it", quote(text))
	case len(text) > maxBytes:
		v.fail("%s is %d bytes long; use at most %d", quote(text), len(text), maxBytes)
	default:
		return text
	}
	return ""
}

// label is a name by which operators act on something, and so has to fit in a path of the API.
func (v value) label(maxBytes int) string {
	text := v.name(maxBytes)
	if text == "/" {
		v.fail("is only a slash, which no path of the API can name; choose another")
	}
	return text
}

const unbounded = math.MaxInt

func (v value) integer(fallback, least, most int) int {
	text := v.text()
	if text == "" {
		return fallback
	}
	n, err := strconv.Atoi(strings.ReplaceAll(text, "_", ""))
	if err == nil && least <= n && n <= most {
		return n
	}
	allowed := fmt.Sprintf("from %d to %d", least, most)
	if most == unbounded && n < most {
		allowed = fmt.Sprintf("of %d or more", least)
	}
	v.fail("%s is not a whole number %s; write one in plain digits", quote(text), allowed)
	return fallback
}

// amount is a price or a quantity above zero.
func (v value) amount(wanted string) int64 {
	text := v.text()
	if text == "" {
		return 0
	}
	n, err := decimal.Parse([]byte(text))
	if err != nil {
		v.fail("%s: %v; write digits and at most one point, from 0.00000001 to 90000000000", quote(text), err)
	} else if n <= 0 {
		v.fail("%s is not above zero; write %s", quote(text), wanted)
	}
	return n
}

func (v value) boolean() bool {
	switch text := v.text(); strings.ToLower(text) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off", "":
	default:
		v.fail("%s is neither true nor false; write one of them", quote(text))
	}
	return false
}

func (v value) duration(fallback time.Duration) time.Duration {
	text := v.text()
	if text == "" {
		return fallback
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		v.fail("%s is not a length of time above zero; write a number and a unit, such as 500ms, %v or 1m", quote(text), cmp.Or(fallback, 5*time.Second))
	}
	return d
}

// choice returns one of options, whatever its case in the file, or fallback.
func (v value) choice(fallback string, options ...string) string {
	text := v.text()
	if text == "" {
		return fallback
	}
	for _, option := range options {
		if strings.EqualFold(text, option) {
			return option
		}
	}
	v.fail("%s is not known; use %s", quote(text), oneOf(options))
	return fallback
}

// path resolves the value against the file's folder, so that the working directory does not matter.
func (v value) path(fallback string) string {
	const maxPathLength = 4096
	if strings.Contains(v.text(), "-----BEGIN") {
		v.fail("is PEM text where a path belongs; put it in a file and name the file")
		return ""
	}
	path := v.name(maxPathLength)
	switch {
	case strings.HasPrefix(path, "~") || strings.HasPrefix(path, "$") || strings.Contains(path, "${"):
		v.fail("%s needs a shell, as ~ and variables are not expanded here; write the path out", quote(path))
		return ""
	case path == "":
		path = fallback
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(v.reader.file), path)
}

// unique remembers the line on which each name was first used.
type unique map[string]int

func (u unique) claim(v value, name string) {
	if first, taken := u[name]; taken {
		v.fail("%s is already used on line %d; rename or remove one of them", quote(name), first)
	} else if name != "" {
		u[name] = v.line
	}
}
