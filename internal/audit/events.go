package audit

import (
	"bytes"
	"context"
	"strconv"

	"fixvenue/book"
	"fixvenue/internal/audit/store"
)

func (r Records) eachEvent(ctx context.Context, q store.Query, visit func(*store.Event) error) error {
	for shard := range r.Store.Shards() {
		if err := r.Store.Events(ctx, shard, q, visit); err != nil {
			return err
		}
	}
	return nil
}

// orderOf is zero for an OrderID that is only an echo of a request's.
func orderOf(ev *book.Event) book.OrderID {
	if ev.Reason == book.UnknownOrder {
		return 0
	}
	return ev.OrderID
}

// keep copies an event out of the store's memory.
func keep(ev *book.Event) *book.Event {
	c := *ev
	for _, text := range []*[]byte{&c.Session, &c.Firm, &c.Symbol, &c.ClOrdID, &c.OrigClOrdID, &c.StatusReqID, &c.Memo} {
		*text = bytes.Clone(*text)
	}
	return &c
}

func shardOf[T ~uint64](id T) int { return int(id / book.IDsPerShard) }

func decimalID[T ~uint64](id T) string { return strconv.FormatUint(uint64(id), 10) }

func changesOrder(ev *book.Event) bool {
	switch ev.Kind {
	case book.Accepted, book.Traded, book.Canceled, book.Replaced, book.Expired, book.Triggered, book.Busted:
		return true
	}
	return false
}

func refusesRequest(ev *book.Event) bool {
	return ev.Kind == book.Rejected || ev.Kind == book.CancelRejected || ev.Kind == book.ReplaceRejected
}
