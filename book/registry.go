package book

import "slices"

// registry holds the instruments or the sessions: few, named, and never dropped. The zero value is empty.
type registry[T any] struct {
	all    []*T     // in order of arrival, which no event or snapshot may depend on
	names  []string // likewise
	byName map[string]int

	last int // commands come in bursts from one member, so the last answer usually saves the map
}

func (r *registry[T]) find(name []byte) *T {
	if r.last >= len(r.names) || r.names[r.last] != string(name) {
		i, found := r.byName[string(name)]
		if !found {
			return nil
		}
		r.last = i
	}
	return r.all[r.last]
}

func (r *registry[T]) add(name []byte, member *T) {
	if r.byName == nil {
		r.byName = map[string]int{}
	}
	key := string(name)
	r.byName[key] = len(r.all)
	r.all, r.names = append(r.all, member), append(r.names, key)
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
		members[i] = r.all[r.byName[name]]
	}
	return members
}
