package book

import (
	"bytes"
	"maps"
	"slices"
)

// registry holds the instruments or the sessions: few, named, and never dropped. The zero value is empty.
type registry[T any] struct {
	all    []*T // in order of arrival, which no event or snapshot may depend on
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
	r.all, r.byName[string(name)] = append(r.all, member), member
}

// sorted returns the members in order of name.
func (r *registry[T]) sorted() []*T {
	members := make([]*T, len(r.all))
	for i, name := range slices.Sorted(maps.Keys(r.byName)) {
		members[i] = r.byName[name]
	}
	return members
}
