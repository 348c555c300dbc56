package audit

import (
	"cmp"
	"fmt"
	"strings"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/when"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

var deeds = [256]string{
	book.Accepted: "accepted", book.Rejected: "rejected", book.Traded: "traded", book.Canceled: "canceled", book.Replaced: "replaced",
	book.Expired: "expired", book.CancelRejected: "cancel rejected", book.ReplaceRejected: "replace rejected",
	book.StatusReported: "status given", book.Triggered: "triggered", book.MassCanceled: "mass cancel", book.Busted: "trade busted",
}

// tell puts an event of an order in words.
func tell(step *Step, span when.Span) (what, summary string) {
	ev := step.Event
	what, summary = deeds[ev.Kind], terms(ev)
	switch ev.Kind {
	case book.Traded, book.Busted:
		summary = fmt.Sprintf("%s at %s as %s, trade %d", amount(ev.LastQty), amount(ev.LastPx), either(ev.Maker, "maker", "taker"), ev.TradeID)
		if other := step.Counterparty; other != nil {
			summary += fmt.Sprintf(", with firm %s (session %s, order %d)", other.Firm, other.Session, other.OrderID)
		}
		summary += fmt.Sprintf("; %s left", amount(ev.LeavesQty))
	case book.Canceled, book.Expired:
		summary = fmt.Sprintf("the remaining %s", amount(ev.Qty-ev.CumQty))
	case book.Replaced:
		summary = fmt.Sprintf("%s becomes %s: %s", ev.OrigClOrdID, ev.ClOrdID, summary)
	case book.CancelRejected, book.ReplaceRejected:
		summary = fmt.Sprintf("request %s for %s", ev.ClOrdID, ev.OrigClOrdID)
	case book.MassCanceled:
		summary = fmt.Sprintf("%d canceled on shard %d", ev.Count, shardOf(ev.ExecID))
	case book.Rejected:
		if ev.OrderID != 0 {
			what, summary = "duplicate rejected", "a second order under this ClOrdID; the first is unchanged"
		}
	}
	if ev.ExpireTime != 0 && (ev.Kind == book.Accepted || ev.Kind == book.Replaced) {
		summary += ", until " + span.Format(ev.ExpireTime)
	}
	if ev.Reason != 0 {
		summary += "; " + why(ev.Reason)
	}
	if cause := step.Cause; cause != nil && cause.Control != nil {
		summary += "; " + byOperator(cause.Control.Operator, cause.Control.Comment)
	} else if cause != nil {
		summary += fmt.Sprintf("; by request %s", cause.ClOrdID)
	}
	return what, summary
}

func terms(ev *book.Event) string {
	words := []string{code(message.Side, ev.Side), amount(ev.Qty), string(ev.Symbol), code(message.OrdType, ev.OrdType)}
	for _, term := range []struct {
		label string
		value int64
	}{{"at", int64(ev.Price)}, {"stop", int64(ev.StopPx)}, {"showing", int64(ev.MaxFloor)}, {"at least", int64(ev.MinQty)}} {
		if term.value != 0 {
			words = append(words, term.label, amount(term.value))
		}
	}
	if words = append(words, code(message.TimeInForce, ev.TimeInForce)); ev.PostOnly {
		words = append(words, "post-only")
	}
	if ev.Waiting {
		words = append(words, "(waiting for its trigger)")
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// code names the value of a tag that an event holds as one byte.
func code[T ~byte](tag int, value T) string {
	if value == 0 {
		return ""
	}
	return message.Meaning(tag, []byte{byte(value)})
}

func amount[T ~int64](value T) string { return decimal.Format(int64(value)) }

func why(reason book.Reason) string {
	def := fix.ReasonOf(reason)
	return def.Code + ": " + def.Text
}

func byOperator(operator, comment string) string {
	return fmt.Sprintf("by %s: %s", cmp.Or(operator, "the venue"), cmp.Or(comment, "no reason given"))
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
