package config

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// value is one place in the file, whether or not anything is written there. Its methods report what is wrong and
// return a stand-in, so that the code that describes the file has no error handling in it.
type value struct {
	reader *reader
	key    string
	line   int        // its own, or that of the mapping it is missing from
	node   *yaml.Node // nil when absent or excused
	parent *yaml.Node
	// excused means that a mistake already reported, such as a misspelt key, explains why there is no node.
	excused bool
}

// finding identifies a mistake, so that one in an anchored block is reported once and not for each alias.
type finding struct {
	node    *yaml.Node
	line    int
	name    string
	problem string
}

func (v value) child(key string, node *yaml.Node, line int) value {
	return value{reader: v.reader, key: key, line: line, node: resolve(node), parent: v.node}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// isNull leaves out YAML's NULL and Null, which may be a symbol or a name.
func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Style == 0 && (node.Value == "" || node.Value == "~" || node.Value == "null")
}

// given reports whether the operator wrote the key, rightly or not.
func (v value) given() bool { return v.node != nil || v.excused }

func (v value) fail(format string, args ...any) {
	found := finding{node: v.node, line: v.line, problem: fmt.Sprintf(format, args...)}
	if v.node == nil {
		found.node, found.name = v.parent, v.key[strings.LastIndexByte(v.key, '.')+1:]
	}
	if !v.excused && !v.reader.reported[found] {
		v.reader.reported[found] = true
		v.reader.report(v.line, v.key, found.problem)
	}
}

// required reports the value if it is absent.
func (v value) required(example string) value {
	if v.node == nil {
		v.fail("is missing; add it, such as `%s`", example)
	}
	return v
}

// is reports whether the value is there and has the wanted shape. A value of the wrong shape is not repeated in the
// message, since nothing says that it is no secret.
func (v value) is(kind yaml.Kind) bool {
	shapes := map[yaml.Kind]string{
		yaml.ScalarNode:   "a single value",
		yaml.SequenceNode: "a list",
		yaml.MappingNode:  "a set of keys",
	}
	fixes := map[yaml.Kind]string{
		yaml.ScalarNode:   "write one value, in quotes if it has brackets or a colon in it",
		yaml.SequenceNode: "start each entry with `- `",
		yaml.MappingNode:  "write `key: value` lines, with a space after each colon",
	}
	switch {
	case v.node == nil:
		return false
	case !strings.HasPrefix(v.node.Tag, "!!") || v.node.Tag == "!!binary":
		v.fail("has a YAML tag, which means nothing here; remove it, or quote a value that starts with !")
		return false
	case v.node.Kind != kind:
		subject := "is"
		if v.key == "" {
			subject = "the file is"
		}
		v.fail("%s %s where %s belongs; %s", subject, shapes[v.node.Kind], shapes[kind], fixes[kind])
		return false
	}
	return true
}

// list returns the entries of a list that must not be empty.
func (v value) list(ifEmpty string) []value {
	if v.node != nil && (isNull(v.node) || v.node.Kind == yaml.SequenceNode && len(v.node.Content) == 0) {
		v.fail("is empty; %s", ifEmpty)
		return nil
	}
	if !v.is(yaml.SequenceNode) {
		return nil
	}
	entries := make([]value, len(v.node.Content))
	for i, node := range v.node.Content {
		entries[i] = v.child(fmt.Sprintf("%s[%d]", v.key, i), node, node.Line)
	}
	return entries
}

// oneOrMore is list, but a single value may go without brackets.
func (v value) oneOrMore(ifEmpty string) []value {
	if v.node != nil && v.node.Kind == yaml.ScalarNode && !isNull(v.node) {
		return []value{v}
	}
	return v.list(ifEmpty)
}
