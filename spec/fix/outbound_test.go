package fix_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"fixvenue/book"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

var (
	bid   = fix.Level{Side: book.Buy, Price: 99 * decimal.One, Qty: 5 * decimal.One, Orders: 2}
	offer = fix.Level{Side: book.Sell, Price: 101 * decimal.One, Qty: decimal.One, Orders: 1}
	sale  = fix.Trade{ID: 3, Time: book.Time(now.UnixNano()), Price: 99 * decimal.One, Qty: decimal.One, Taker: book.SellShort}
)

func instruments(n int) (list []fix.Instrument) {
	for i := range n {
		list = append(list, fix.Instrument{Symbol: fmt.Sprint("S", i), Tick: decimal.One / 100, Lot: decimal.One})
	}
	return list
}

func everyReport(e *fix.Encoder) (out []byte) {
	statuses := []book.OrdStatus{
		book.StatusNew, book.StatusPartiallyFilled, book.StatusFilled, book.StatusCanceled, book.StatusRejected,
		book.StatusExpired,
	}
	handlings := []book.Handling{
		{},
		{PostOnly: true, SelfTrade: book.CancelBoth},
		{StopPx: decimal.One},
		{ExpireTime: math.MaxInt64},
		{ExpireTime: 1, ExpireByDate: true},
		{MinQty: decimal.One, MaxFloor: decimal.One},
	}
	for kind := book.Accepted; kind <= book.Printed; kind++ {
		for _, r := range append([]fix.ReasonDef{{Reason: 0}, {Reason: 255}}, fix.Reasons...) {
			events := []*book.Event{{Kind: kind}, {Kind: kind, Side: 'G', OrdType: 'Q', TimeInForce: '9', Price: -1}}
			for i, memo := range []string{"", "57=DESK|530=C|", "1=ACC|47=A|528=P|", parties, "1=ACC|47=?|528=?|" + parties, dressedMemo} {
				ev := event(kind, statuses[(i+int(r.Reason))%len(statuses)])
				ev.Memo, ev.OrigClOrdID, ev.StatusReqID, ev.Session = wire(memo), wire("o"), wire("q"), wire("BOB")
				ev.Handling, ev.Waiting = handlings[i], handlings[i].StopPx != 0
				ev.Mass, ev.Request.MsgSeqNum = kind == book.StatusReported && i < 3, uint64(i%2)
				events = append(events, ev)
			}
			for _, ev := range events {
				ev.Reason = r.Reason
				out = e.AppendReport(out, 9, ev)
			}
			out = e.AppendCopy(out, 9, events[len(events)-1])
		}
	}
	return out
}

func everyAnswer(e *fix.Encoder, d fix.Dialect) (out []byte) {
	purchase := sale
	purchase.Taker = book.Buy
	run := fix.AppendLastTrade(fix.AppendLastTrade(fix.AppendLevel(fix.AppendLevel(nil, bid), offer), sale), purchase)
	out = e.AppendSnapshot(e.AppendSnapshot(out, 9, "m", "X", nil, 0), 9, "m", "X", run, 4)
	run = fix.AppendBust(fix.AppendTrade(fix.AppendTrade(nil, "X", sale), "X", purchase), "X", sale)
	for _, action := range []fix.UpdateAction{fix.NewLevel, fix.ChangeLevel, fix.DeleteLevel} {
		run = fix.AppendLevelUpdate(run, action, "X", bid)
	}
	out = e.AppendIncrement(out, 9, "m", run, 6)
	for state := range book.Closed + 1 {
		for _, s := range []fix.Status{{}, {ID: "s", Reason: book.PriceMoved, Time: sale.Time, Unsolicited: true}} {
			s.Symbol, s.State = "X", state
			out = e.AppendSessionStatus(e.AppendSecurityStatus(out, 9, s), 9, s)
		}
	}
	for _, def := range fix.Inbound {
		if def.Query == 0 || !def.In.Has(d) {
			continue
		}
		q := &fix.Query{Kind: def.Query, ID: wire("q"), Symbols: [][]byte{wire("X")}}
		for fault := fix.UnsupportedQuery; int(fault) < len(fix.QueryFaults); fault++ {
			out = e.AppendQueryRefusal(out, 9, q, fault, "")
		}
		if q.Kind == fix.ListQuery || q.Kind == fix.DefinitionQuery {
			out = e.AppendInstruments(out, 9, q, instruments(1), 0)
			out = e.AppendInstruments(out, 9, &fix.Query{Kind: q.Kind, ID: q.ID}, instruments(101), 1)
		}
	}
	return out
}

// tagsOf lists the fields that a message may have in a dialect, those of its groups included.
func tagsOf(def *fix.MessageDef, d fix.Dialect, tags []int) (all []int) {
	for _, tag := range tags {
		if def.Has(tag, d) {
			all = append(append(all, tag), tagsOf(def, d, def.Entry(tag))...)
		}
	}
	return all
}

func TestTheEncoderWritesExactlyWhatOutboundListsAndAllOfItIsValid(t *testing.T) {
	header := slices.Concat(fix.OutboundHeader.Required, fix.OutboundHeader.Optional)
	for _, d := range fix.Dialects {
		sent := map[string][][]byte{}
		for rest := append(everyReport(encoder(d)), everyAnswer(encoder(d), d)...); len(rest) > 0; {
			var message []byte
			message, rest = fix.Split(rest)
			checkSent(t, d, message)
			sent[string(fix.MsgType(message))] = append(sent[string(fix.MsgType(message))], message)
		}
		for _, def := range fix.Outbound {
			if def.Admin || !def.In.Has(d) {
				continue
			}
			listed, written := tagsOf(&def, d, slices.Concat(def.Required, def.Optional)), map[int]bool{}
			for _, message := range sent[def.MsgType] {
				for tag := range fix.Fields(message) {
					if written[tag] = true; !slices.Contains(listed, tag) && !slices.Contains(header, tag) {
						t.Fatalf("%s: %d is not listed: %s", d, tag, readable(message))
					}
				}
				for _, tag := range def.Required {
					if def.Has(tag, d) && fix.Get(message, tag) == nil {
						t.Fatalf("%s: %d is missing: %s", d, tag, readable(message))
					}
				}
			}
			for _, tag := range listed {
				// QuickFIX/Go writes the BusinessMessageRejects that have a RefSeqNum.
				if !written[tag] && tag != 45 {
					t.Errorf("%s: %s never has %d", d, def.Name, tag)
				}
			}
			delete(sent, def.MsgType)
		}
		for msgType := range sent {
			t.Errorf("%s: 35=%s is not listed", d, msgType)
		}
	}
}
