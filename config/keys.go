package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Keys is one session or instrument, with the keys that the file would have. It is how they are added and changed
// while the venue runs. The file's own code checks it.
type Keys map[string]json.RawMessage

// JSON encodes a value that is known to be fit for it, such as a string.
func JSON[T any](value T) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// With returns the keys after some changes, among which null or "" removes a key.
func (k Keys) With(changes Keys) Keys {
	changed := Keys{}
	maps.Copy(changed, k)
	for key, text := range changes {
		if changed[key] = text; string(text) == "null" || string(text) == `""` {
			delete(changed, key)
		}
	}
	return changed
}

// ReadSession checks a session as if it were in the venue's file. It looks up no variable.
func (v *Venue) ReadSession(keys Keys) (Session, error) {
	return readKeys(keys, func(entry value) Session { return readSession(entry, v, unique{}) })
}

// ReadInstrument checks an instrument as if it were in the venue's file.
func (v *Venue) ReadInstrument(keys Keys) (Instrument, error) {
	return readKeys(keys, func(entry value) Instrument { return readInstrument(entry, v.Shards, unique{}) })
}

func readKeys[T any](keys Keys, read func(value) T) (T, error) {
	var document any
	decoder := json.NewDecoder(bytes.NewReader(JSON(keys.With(nil))))
	decoder.UseNumber()
	_ = decoder.Decode(&document) // it has just been encoded
	result, err := readDocument(&reader{}, nodeOf(document), read)
	if mistakes, ok := errors.AsType[Mistakes](err); ok {
		var lines []string
		for _, m := range mistakes {
			lines = append(lines, strings.TrimPrefix(m.Key+": "+m.Problem, ": "))
		}
		err = errors.New(strings.Join(lines, "\n"))
	}
	return result, err
}

// nodeOf turns decoded JSON into YAML. The YAML library cannot be given the text, as it has other rules for strings.
func nodeOf(decoded any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str"}
	switch decoded := decoded.(type) {
	case nil:
	case map[string]any:
		node.Kind, node.Tag = yaml.MappingNode, "!!map"
		for _, key := range slices.Sorted(maps.Keys(decoded)) {
			node.Content = append(node.Content, nodeOf(key), nodeOf(decoded[key]))
		}
	case []any:
		node.Kind, node.Tag = yaml.SequenceNode, "!!seq"
		for _, entry := range decoded {
			node.Content = append(node.Content, nodeOf(entry))
		}
	default:
		node.Value, node.Style = fmt.Sprint(decoded), yaml.DoubleQuotedStyle
	}
	return node
}
