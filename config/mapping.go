package config

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// mapping is a set of keys, with merges applied and unknown and repeated keys reported.
type mapping struct {
	value
	keys    []string
	entries map[string]value
}

// mapping reads the value as a set of the given keys. A key with nothing after it is an empty set.
func (v value) mapping(keys ...string) mapping {
	m := mapping{value: v, keys: keys, entries: map[string]value{}}
	if v.node != nil && !isNull(v.node) {
		m.excused = !m.take(v)
	}
	return m
}

// get returns the value of one of the mapping's keys.
func (m mapping) get(key string) value {
	if !slices.Contains(m.keys, key) {
		panic("config: " + key + " is not a key of " + m.key)
	}
	entry, ok := m.entries[key]
	if !ok {
		entry = m.child(m.path(key), nil, m.line)
		entry.excused = m.excused
	}
	return entry
}

func (m mapping) path(key string) string { return strings.TrimPrefix(m.key+"."+key, ".") }

// take adds the keys of source that the mapping lacks. Merged keys go last, which gives them YAML's precedence.
func (m mapping) take(source value) bool {
	if !source.is(yaml.MappingNode) {
		return false
	}
	var merged []value
	lines := map[string]int{}
	for pair := range slices.Chunk(source.node.Content, 2) {
		key := m.child(m.key, pair[0], pair[0].Line)
		if key.node.Kind != yaml.ScalarNode {
			key.fail("has a key that is not a plain word; write `key: value`, and fill in any {{template}}")
			continue
		}
		name := key.node.Value
		isMerge := name == "<<" && key.node.Style == 0
		entry := m.child(m.path(name), pair[1], key.line)
		switch first, repeated := lines[name]; {
		case !isMerge && !slices.Contains(m.keys, name):
			m.unknown(key)
			continue
		case repeated:
			key.key = entry.key
			key.fail("is given twice, first on line %d; keep one, or start a new list entry with `- `", first)
			continue
		case !isMerge:
			if m.entries[name].node == nil {
				m.entries[name] = entry
			}
		case entry.node.Kind == yaml.SequenceNode:
			merged = entry.list("name the anchors to merge")
		default:
			merged = []value{entry}
		}
		lines[name] = key.line
	}
	whole := true
	for _, source := range merged {
		whole = m.take(source) && whole
	}
	return whole
}

var plainKey = regexp.MustCompile(`^[\w.-]{1,64}$`)

func (m mapping) unknown(key value) {
	// In {password:secret} the value is part of the key, and must not be shown.
	name, joined := key.node.Value, false
	if end := strings.IndexAny(name, ":= "); end > 0 {
		name, joined = name[:end], true
	}
	key.key = m.path(name)
	if !plainKey.MatchString(name) {
		key.key = m.path(quote(name))
	}

	meant := closest(name, m.keys)
	switch {
	case strings.EqualFold(name, "password") && slices.Contains(m.keys, "password_env"):
		meant = "password_env"
		fix := "name a variable that holds it in password_env"
		if slices.Contains(m.keys, "password_hash") {
			fix += ", or put the output of `fixvenue passwd` in password_hash"
		}
		key.fail("a password must not be written in this file; %s", fix)
	case joined && meant == name:
		key.fail("runs into its value; write a colon and a space between them")
	case meant != "":
		key.fail("unknown key; did you mean %s?", meant)
	default:
		key.fail("unknown key; check its indentation, or use %s", oneOf(m.keys))
	}
	if _, taken := m.entries[meant]; meant != "" && !taken {
		m.entries[meant] = value{reader: m.reader, key: m.path(meant), line: key.line, excused: true}
	}
}
