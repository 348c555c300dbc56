package book_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"fixvenue/book"
)

var (
	states     = map[book.TradingState]string{book.Open: "open", book.CancelOnly: "cancel-only", book.Halted: "halted", book.Closed: "closed"}
	selfTrades = map[book.SelfTrade]string{book.CancelNewest: "newest", book.CancelOldest: "oldest", book.CancelBoth: "both", 9: "odd"}
)

// parseControl reads a setting of a command's Control, and reports whether the key is one.
func parseControl(t testing.TB, cmd *book.Command, key, value string) bool {
	c := cmp.Or(cmd.Control, &book.Control{})
	var (
		texts   = map[string]*string{"by": &c.Operator, "why": &c.Comment, "firm": &c.Firm, "target": &c.Target}
		periods = map[string]*time.Duration{"grace": &c.Grace, "window": &c.HaltWindow, "for": &c.HaltFor, "shift": &c.DayShift}
		numbers = map[string]*int64{
			"collar": (*int64)(&c.Collar), "ref": (*int64)(&c.ReferencePx), "max-qty": (*int64)(&c.MaxQty),
			"max-value": (*int64)(&c.MaxValue), "move": (*int64)(&c.HaltMove), "open-orders": &c.OpenOrders,
		}
	)
	switch {
	case texts[key] != nil:
		*texts[key] = value
	case periods[key] != nil:
		*periods[key] = time.Duration(instant(t, value))
	case numbers[key] != nil:
		*numbers[key] = number(t, value)
	case key == "trade":
		c.TradeID = book.TradeID(firstID + number(t, value))
	case key == "schedule":
		c.Closed = value == "closed"
	case key == "state" && spelled(states, value, &c.State), key == "default" && spelled(selfTrades, value, &c.DefaultSelfTrade):
	default:
		return false
	}
	cmd.Control = c
	return true
}

func formatControl(e *book.Event, add func(present bool, format string, values ...any)) {
	add(e.Count != 0 && e.Kind != book.Busted, "count=%d", e.Count)
	add(e.Mass, "mass")
	add(len(e.Firm) > 0, "firm=%s", e.Firm)
	add(true, "%s", commandKinds[e.Answers])
	if c := e.Control; c != nil {
		add(e.Kind == book.StateChanged, "%s", states[c.State])
		add(c.Collar != 0, "collar=%d", c.Collar)
		add(c.Target != "", "target=%s", c.Target)
		add(c.Operator != "", "by=%s", c.Operator)
		add(c.Comment != "", "why=%s", c.Comment)
	}
}

// legs finds a trade's two events, and brings them up to date as a gateway does.
func legs(history []book.Event, id book.TradeID) []book.Event {
	found := slices.DeleteFunc(slices.Clone(history), func(e book.Event) bool { return e.Kind != book.Traded || e.TradeID != id })
	for i := range found {
		for _, e := range history {
			if leg := &found[i]; e.OrderID == leg.OrderID {
				leg.ClOrdID, leg.Status, leg.CumQty, leg.AvgPx, leg.LeavesQty = e.ClOrdID, e.Status, e.CumQty, e.AvgPx, e.LeavesQty
			}
		}
	}
	return found
}
