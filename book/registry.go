package book

import (
	"bytes"
	"slices"
)

// registry holds the instruments or the sessions: few, named, and never dropped. The zero value is empty.
type registry[T any] struct {
	all    []*T     // in order of arrival, which no event or snapshot may depend on
	names  []string // likewise
	byName map[string]*T

	// Commands come in bursts from one member, so the last answer usually saves the map.
	lastName []byte
	last     *T
}

func (r *registry[T]) find(name []byte) *T {
	if r.last == nil || !bytes.Equal(name, r.lastName) {
		r.lastName, r.last = append(r.lastName[:0], name...), r.byName[string(name)]
	}
	return r.last
}

func (r *registry[T]) add(name []byte, member *T) {
	if r.byName == nil {
		r.byName = map[string]*T{}
	}
	key := string(name)
	r.all, r.names, r.byName[key] = append(r.all, member), append(r.names, key), member
}

// where returns the members that pass a test, in order of name.
func (r *registry[T]) where(passes func(*T) bool) []*T {
	var names []string
	for i, member := range r.all {
		if passes(member) {
			names = append(names, r.names[i])
		}
	}
	slices.Sort(names)
	members := make([]*T, len(names))
	for i, name := range names {
		members[i] = r.byName[name]
	}
	return members
}
