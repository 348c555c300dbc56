package book_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"fixvenue/book"
)

// The words of a transcript.
var (
	commandKinds = map[book.CommandKind]string{
		book.NewOrder: "new", book.Cancel: "cancel", book.Replace: "replace", book.Status: "status", book.List: "list",
		book.Tick: "tick", book.Logon: "logon", book.Disconnect: "disconnect", book.Fence: "fence",
		book.MassCancel: "mass-cancel", book.MassStatus: "mass-status", book.Amend: "amend", book.SetState: "set-state",
		book.Kill: "kill", book.Revive: "revive", book.Bust: "bust", book.Copy: "copy", book.Watch: "watch", book.RenewWatch: "renew",
	}
	eventKinds = map[book.EventKind]string{
		book.Accepted: "Accepted", book.Rejected: "Rejected", book.Traded: "Traded", book.Canceled: "Canceled",
		book.Replaced: "Replaced", book.Expired: "Expired", book.CancelRejected: "CancelRejected",
		book.ReplaceRejected: "ReplaceRejected", book.StatusReported: "Status", book.Listed: "Listed", book.Noted: "Noted",
		book.Triggered: "Triggered", book.MassCanceled: "MassCanceled", book.MassReported: "MassReported", book.Busted: "Busted",
		book.Controlled: "Controlled", book.StateChanged: "StateChanged", book.Watched: "Watched", book.Unwatched: "Unwatched",
		book.LevelChanged: "Level", book.Printed: "Printed",
	}
	sides        = map[book.Side]string{book.Buy: "buy", book.Sell: "sell", book.SellShort: "short", book.SellShortExempt: "exempt", '9': "cross"}
	ordTypes     = map[book.OrdType]string{book.MarketOrder: "market", book.StopOrder: "stop", book.StopLimitOrder: "stop-limit", 'P': "pegged"}
	timesInForce = map[book.TimeInForce]string{book.Day: "day", book.GTC: "gtc", book.IOC: "ioc", book.FOK: "fok", book.GTD: "gtd", '2': "opening"}
	statuses     = map[book.OrdStatus]string{
		book.StatusNew: "new", book.StatusPartiallyFilled: "partial", book.StatusFilled: "filled",
		book.StatusCanceled: "canceled", book.StatusRejected: "rejected", book.StatusExpired: "expired",
	}
	reasons = map[book.Reason]string{
		book.UnknownSymbol: "UnknownSymbol", book.UnknownOrder: "UnknownOrder", book.DuplicateClOrdID: "Duplicate",
		book.TooLate: "TooLate", book.UnsupportedSide: "UnsupportedSide", book.UnsupportedOrdType: "UnsupportedOrdType",
		book.UnsupportedTimeInForce: "UnsupportedTimeInForce", book.UnsupportedInstruction: "UnsupportedInstruction",
		book.BadPrice: "BadPrice", book.OffTick: "OffTick", book.BadQty: "BadQty", book.OffLot: "OffLot",
		book.QtyNotAboveFilled: "QtyNotAboveFilled", book.OrderMismatch: "OrderMismatch", book.StaleClOrdID: "Stale",
		book.TooManyOpenOrders: "TooManyOpenOrders", book.MemoTooLong: "MemoTooLong", book.NotProcessed: "NotProcessed",
		book.NoLiquidity: "NoLiquidity", book.Disconnected: "Disconnected", book.BadClOrdID: "BadClOrdID",
		book.ConflictingInstructions: "ConflictingInstructions",
		book.WouldTake:               "WouldTake",
		book.BadMinQty:               "BadMinQty",
		book.BadMaxFloor:             "BadMaxFloor",
		book.BadExpiry:               "BadExpiry",
		book.BadStopPx:               "BadStopPx",
		book.SelfTradePrevented:      "SelfTradePrevented",
		book.CanceledInMass:          "CanceledInMass",
		book.MarketHalted:            "MarketHalted",
		book.MarketCancelOnly:        "MarketCancelOnly",
		book.MarketClosed:            "MarketClosed",
		book.OutsideCollar:           "OutsideCollar",
		book.OverMaxQty:              "OverMaxQty",
		book.OverMaxValue:            "OverMaxValue",
		book.Killed:                  "Killed",
		book.UnknownTrade:            "UnknownTrade",
		book.AlreadyBusted:           "AlreadyBusted",
		book.AlreadyListed:           "AlreadyListed",
		book.PriceMoved:              "PriceMoved",
	}
)

// parseCommand reads a line such as "A replace b orig=a buy 10@100 gtc". Unless it says otherwise,
// the symbol is X and a new order is a Day limit order.
func parseCommand(t testing.TB, line string, now book.Time) book.Command {
	words := strings.Fields(line)
	cmd := book.Command{Time: now, Session: []byte(words[0]), Symbol: []byte("X")}
	spelled(commandKinds, words[1], &cmd.Kind)
	if cmd.Kind == book.NewOrder {
		cmd.OrdType, cmd.TimeInForce = book.LimitOrder, book.Day
	}
	for _, word := range words[2:] {
		key, value, isSetting := strings.Cut(word, "=")
		qty, price, isAmount := strings.Cut(word, "@")
		switch {
		case isSetting && parseControl(t, &cmd, key, value):
		case isSetting:
			parseSetting(t, &cmd, key, value)
		case isAmount:
			cmd.Qty, cmd.Price = book.Qty(number(t, qty)), book.Price(number(t, price))
		case word == "post-only":
			cmd.PostOnly = true
		case word == "resend":
			cmd.PossResend = true
		case word == "cancel-on-disconnect":
			cmd.CancelOnDisconnect = true
		case spelled(sides, word, &cmd.Side), spelled(ordTypes, word, &cmd.OrdType),
			spelled(timesInForce, word, &cmd.TimeInForce), spelled(reasons, word, &cmd.Fault):
		default:
			cmd.ClOrdID = []byte(word)
		}
	}
	return cmd
}

func parseSetting(t testing.TB, cmd *book.Command, key, value string) {
	texts := map[string]*[]byte{"orig": &cmd.OrigClOrdID, "sym": &cmd.Symbol, "memo": &cmd.Memo, "req": &cmd.StatusReqID}
	switch key {
	case "id":
		cmd.OrderID = book.OrderID(firstID + number(t, value))
	case "tick":
		cmd.TickSize = book.Price(number(t, value))
	case "min":
		cmd.MinQty = book.Qty(number(t, value))
	case "floor":
		cmd.MaxFloor = book.Qty(number(t, value))
	case "stop":
		cmd.StopPx = book.Price(number(t, value))
	case "lot":
		cmd.LotSize = book.Qty(number(t, value))
	case "memo-length":
		cmd.Memo = make([]byte, number(t, value))
	case "at":
		cmd.Time = instant(t, value)
	case "until":
		cmd.ExpireTime = instant(t, value)
	case "date":
		cmd.ExpireTime, cmd.ExpireByDate = instant(t, value), true
	case "prevent":
		spelled(selfTrades, value, &cmd.SelfTrade)
	default:
		*texts[key] = []byte(value)
	}
}

// formatEvent writes every field that is neither zero nor a default of parseCommand, except those that
// pair.apply checks. A star marks the answer to the request.
func formatEvent(e *book.Event) string {
	var words []string
	add := func(present bool, format string, values ...any) {
		if present {
			words = append(words, fmt.Sprintf(format, values...))
		}
	}
	add(true, "%s %s", e.Session, eventKinds[e.Kind])
	if e.Request != (book.RequestID{}) {
		words[0] += "*"
	}
	add(true, "%s %s", reasons[e.Reason], e.ClOrdID)
	add(len(e.OrigClOrdID) > 0, "orig=%s", e.OrigClOrdID)
	add(e.OrderID != 0, "id=%d", e.OrderID-firstID)
	add(len(e.Symbol) > 0 && string(e.Symbol) != "X", "sym=%s", e.Symbol)
	add(e.Kind == book.StateChanged && len(e.Symbol) == 0, "shard")
	add(true, "%s", sides[e.Side])
	add(e.Qty != 0 || e.Price != 0, "%d@%d", e.Qty, e.Price)
	add(true, "%s", ordTypes[e.OrdType])
	add(e.TimeInForce != book.Day, "%s", timesInForce[e.TimeInForce])
	add(e.StopPx != 0, "stop=%d", e.StopPx)
	add(e.Waiting, "waiting")
	add(e.MinQty != 0, "min=%d", e.MinQty)
	add(e.MaxFloor != 0, "floor=%d", e.MaxFloor)
	add(e.ExpireTime != 0, "until=%s", time.Duration(e.ExpireTime))
	add(e.PostOnly, "post-only")
	add(true, "%s", statuses[e.Status])
	add(e.CumQty != 0 || e.AvgPx != 0, "cum=%d@%d", e.CumQty, e.AvgPx)
	add(e.LeavesQty != 0, "leaves=%d", e.LeavesQty)
	add(e.TradeID != 0 || e.LastQty != 0 || e.LastPx != 0, "trade%d=%d@%d", e.TradeID-firstID, e.LastQty, e.LastPx)
	add(e.Maker, "maker")
	add(len(e.Memo) > 0, "memo=%s", e.Memo)
	add(len(e.StatusReqID) > 0, "req=%s", e.StatusReqID)
	add(e.TickSize != 0 || e.LotSize != 0, "tick=%d lot=%d", e.TickSize, e.LotSize)
	add(e.SelfTrade != 0, "prevent=%s", selfTrades[e.SelfTrade])
	formatControl(e, add)
	line := strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	return strings.ReplaceAll(line, largest, "MAX")
}

// largest is decimal.Max, which a transcript writes as MAX.
const largest = "9000000000000000000"

func number(t testing.TB, word string) int64 {
	n, err := strconv.ParseInt(strings.Replace(word, "MAX", largest, 1), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// instant reads a time as the duration since 1970.
func instant(t testing.TB, word string) book.Time {
	since, err := time.ParseDuration(word)
	if err != nil {
		t.Fatal(err)
	}
	return book.Time(since)
}

// spelled sets into to the value that word stands for, if there is one.
func spelled[T comparable](words map[T]string, word string, into *T) bool {
	for value, w := range words {
		if w == word {
			*into = value
			return true
		}
	}
	return false
}
