package audit

import (
	"context"
	"iter"

	"fixvenue/book"
	"fixvenue/internal/audit/store"
)

// source calls visit with events, oldest first.
type source func(visit func(*store.Event) error) error

func (r Records) shards(ctx context.Context, q store.Query) (sources []source) {
	for shard := range r.Store.Shards() {
		sources = append(sources, func(visit func(*store.Event) error) error { return r.Store.Events(ctx, shard, q, visit) })
	}
	return sources
}

// merge visits the events of several sources by time. The first source drives, so that one alone costs no switches
// between goroutines.
func merge(sources []source, visit func(*store.Event) error) error {
	type puller struct {
		next func() (*store.Event, bool)
		head *store.Event
		err  error
	}
	others := make([]puller, len(sources)-1)
	for i := range others {
		p := &others[i]
		next, stop := iter.Pull(func(yield func(*store.Event) bool) {
			p.err = sources[i+1](func(ev *store.Event) error {
				if !yield(ev) {
					return store.Stop
				}
				return nil
			})
		})
		defer stop()
		p.next = next
		p.head, _ = next()
	}
	drain := func(before book.Time) error {
		for {
			var first *puller
			for i := range others {
				if p := &others[i]; p.err != nil {
					return p.err
				} else if p.head != nil && p.head.Time < before && (first == nil || p.head.Time < first.head.Time) {
					first = p
				}
			}
			if first == nil {
				return nil
			}
			if err := visit(first.head); err != nil {
				return err
			}
			first.head, _ = first.next()
		}
	}
	err := sources[0](func(ev *store.Event) error {
		if err := drain(ev.Time); err != nil {
			return err
		}
		return visit(ev)
	})
	if err != nil {
		return err
	}
	return drain(endOfTime)
}
