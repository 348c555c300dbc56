package book

import (
	"iter"

	"fixvenue/book/internal/store"
)

// orderList is a doubly linked list through the orders themselves, oldest first.
type orderList struct{ head, tail store.Ref }

type links struct{ prev, next store.Ref }

// thread picks which of an open order's two lists is meant.
type thread uint8

const (
	inLevel   thread = 0 // by time priority
	inSession thread = 1 // by OrderID
)

func (r *records) push(list *orderList, t thread, ref store.Ref, o *order) {
	o.links[t] = links{prev: list.tail}
	if list.tail == 0 {
		list.head = ref
	} else {
		r.orders.At(list.tail).links[t].next = ref
	}
	list.tail = ref
}

func (r *records) unlink(list *orderList, t thread, o *order) {
	l := o.links[t]
	if l.prev == 0 {
		list.head = l.next
	} else {
		r.orders.At(l.prev).links[t].next = l.next
	}
	if l.next == 0 {
		list.tail = l.prev
	} else {
		r.orders.At(l.next).links[t].prev = l.prev
	}
}

// from walks a list from the given order on. The loop may unlink the order that it is at.
func (r *records) from(ref store.Ref, t thread) iter.Seq2[store.Ref, *order] {
	return func(yield func(store.Ref, *order) bool) {
		for ref != 0 {
			o := r.orders.At(ref)
			next := o.links[t].next
			if !yield(ref, o) {
				return
			}
			ref = next
		}
	}
}
