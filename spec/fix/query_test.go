package fix_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"fixvenue/book"
	"fixvenue/spec/fix"
)

const (
	massCancel = "35=q|" + header + "11=a|60=" + stamp + "|"
	massStatus = "35=AF|" + header + "584=s|"
	marketData = "35=V|" + header + "262=m|263=1|264=5|267=3|269=0|269=4|269=2|146=3|55=X|48=x|55=Y|55=X|"
)

func TestMassRequests(t *testing.T) {
	cancel := func(symbol string, side book.Side, fault book.Reason, memo string) book.Command {
		return book.Command{Kind: book.MassCancel, ClOrdID: wire("a"), Symbol: wire(symbol), Side: side, Fault: fault, Memo: wire(memo)}
	}
	status := func(symbol string, fault book.Reason) book.Command {
		return book.Command{Kind: book.MassStatus, StatusReqID: wire("s"), Symbol: wire(symbol), Fault: fault}
	}
	for body, want := range map[string]book.Command{
		massCancel + "530=1|55=X|54=2|":     cancel("X", book.Sell, 0, ""),
		massCancel + "530=7|55=[N/A]|":      cancel("", 0, 0, ""),
		massCancel + "530=7|55=X|50=DESK|":  cancel("", 0, 0, "57=DESK|"),
		massCancel + "530=1|":               cancel("[N/A]", 0, book.UnknownSymbol, ""),
		massCancel + "530=3|":               cancel("[N/A]", 0, book.UnsupportedInstruction, "530=3|"),
		massCancel + "530=7|1461=1|1462=P|": cancel("", 0, book.UnsupportedInstruction, ""),
		massStatus + "585=1|55=X|":          status("X", 0),
		massStatus + "585=7|55=X|":          status("", 0),
		massStatus + "585=1|55=[N/A]|":      status("[N/A]", book.UnknownSymbol),
		massStatus + "585=8|55=X|":          status("X", book.UnsupportedInstruction),
	} {
		m := decode(t, fix.FIX50SP2, body)
		if diff := cmp.Diff(want, m.Command, cmpopts.EquateEmpty()); diff != "" || m.Reject != nil {
			t.Errorf("%s: %+v %s", body, m.Reject, diff)
		}
		if r := decode(t, fix.FIX42, body).Reject; r == nil || r.Reason != fix.InvalidMsgType {
			t.Errorf("%s in FIX 4.2: got %+v", body, r)
		}
	}
}

func TestSelfTradeInstruction(t *testing.T) {
	for _, d := range fix.Dialects {
		for value, want := range []book.SelfTrade{0, book.CancelNewest, book.CancelOldest, book.CancelBoth, 0} {
			c := decode(t, d, fmt.Sprintf("%s2964=%d|", order, value)).Command
			if c.SelfTrade != want || (c.Fault == book.UnsupportedInstruction) != (want == 0) {
				t.Errorf("%s 2964=%d: got %d, fault %d", d, value, c.SelfTrade, c.Fault)
			}
		}
	}
}

func TestQueries(t *testing.T) {
	x := [][]byte{wire("X")}
	market := func(change func(*fix.Query)) fix.Query {
		q := fix.Query{
			Kind: fix.MarketDataQuery, Subscription: fix.Subscribe, Symbols: [][]byte{wire("X"), wire("Y")},
			Depth: 5, Bids: true, Trades: true,
		}
		change(&q)
		return q
	}
	var m fix.Message // shared, so that one query cannot show through the next
	for body, want := range map[string]fix.Query{
		marketData:            market(func(*fix.Query) {}),
		marketData + "265=0|": market(func(q *fix.Query) { q.FullRefresh = true }),
		marketData + "265=2|": market(func(q *fix.Query) { q.Fault = fix.UnsupportedUpdateType }),
		marketData + "266=N|": market(func(q *fix.Query) { q.Fault = fix.NotAggregated }),
		swap(marketData, "3|269=0|269=4|269=2", "1|269=4"): market(func(q *fix.Query) {
			q.Bids, q.Trades, q.Fault = false, false, fix.UnsupportedEntryType
		}),
		"35=V|" + header + "262=m|263=2|":          {Kind: fix.MarketDataQuery, Subscription: fix.Unsubscribe},
		"35=x|" + header + "320=m|559=4|55=X|":     {Kind: fix.ListQuery},
		"35=x|" + header + "320=m|559=0|55=X|":     {Kind: fix.ListQuery, Symbols: x},
		"35=x|" + header + "320=m|559=2|":          {Kind: fix.ListQuery, Fault: fix.UnsupportedQuery},
		"35=c|" + header + "320=m|321=3|55=[N/A]|": {Kind: fix.DefinitionQuery},
		"35=c|" + header + "320=m|321=0|55=X|":     {Kind: fix.DefinitionQuery, Symbols: x},
		"35=e|" + header + "324=m|55=X|263=1|":     {Kind: fix.SecurityStatusQuery, Symbols: x, Subscription: fix.Subscribe},
		"35=g|" + header + "335=m|336=DAY|263=0|":  {Kind: fix.SessionStatusQuery},
		order: {},
	} {
		if want.Kind != 0 {
			want.ID = wire("m")
		}
		err := m.Decode(build(fix.FIX44, body), fix.FIX44)
		if diff := cmp.Diff(want, m.Query, cmpopts.EquateEmpty()); diff != "" || err != nil || m.Reject != nil {
			t.Errorf("%s: %v %+v %s", body, err, m.Reject, diff)
		}
	}
}

func TestFaultyMarketDataRequests(t *testing.T) {
	for body, want := range map[string][2]int{
		swap(marketData, "146=3", "146=2"):                        {fix.IncorrectNumInGroup, 146},
		swap(marketData, "267=3|269=0|269=4|269=2|", ""):          {fix.RequiredTagMissing, 267},
		swap(marketData, "55=Y", "55="+strings.Repeat("Y", 33)):   {fix.ValueIncorrect, 55},
		swap(marketData, "263=1", "263=3"):                        {fix.ValueIncorrect, 263},
		swap(marketData, "262=m", "262="+strings.Repeat("m", 65)): {fix.ValueIncorrect, 262},
	} {
		if m := decode(t, fix.FIX44, body); m.Reject == nil || [2]int{m.Reject.Reason, m.Reject.Tag} != want || m.Query.Kind != 0 {
			t.Errorf("%s: got %+v", body, m.Reject)
		}
	}
	body := "35=V|" + header + "262=m|263=0|267=1|269=0|146=2000|"
	for i := range 2000 {
		body += fmt.Sprintf("55=S%d|", i)
	}
	if q := decode(t, fix.FIX44, body).Query; q.Fault != fix.TooManySymbols || len(q.Symbols) != fix.MaxQuerySymbols {
		t.Errorf("got fault %d and %d symbols", q.Fault, len(q.Symbols))
	}
}

func TestAListingHasEachInstrumentOnce(t *testing.T) {
	for _, kind := range []fix.QueryKind{fix.ListQuery, fix.DefinitionQuery} {
		for _, n := range []int{0, 1, 100, 101, 250} {
			q, found := &fix.Query{Kind: kind, ID: wire("q")}, instruments(n)
			var got []fix.Instrument
			for part := range q.Parts(n) {
				message := encoder(fix.FIX50SP2).AppendInstruments(nil, 9, q, found, part)
				for tag, value := range fix.Fields(message) {
					if tag == 55 {
						got = append(got, fix.Instrument{Symbol: string(value), Tick: found[0].Tick, Lot: found[0].Lot})
					}
				}
				if more := string(fix.Get(message, 893)) == "N"; kind == fix.ListQuery && more != (part < q.Parts(n)-1) {
					t.Errorf("part %d of %d instruments: %s", part, n, readable(message))
				}
			}
			if diff := cmp.Diff(found, got); diff != "" {
				t.Errorf("%d instruments: %s", n, diff)
			}
		}
	}
}

func TestCapacityIsKeptAndEchoedWhereItIsValid(t *testing.T) {
	for d, want := range map[fix.Dialect]string{fix.FIX42: "1=ACC|47=A|60=", fix.FIX44: "1=ACC|528=P|60="} {
		ev := event(book.Accepted, book.StatusNew)
		if ev.Memo = decode(t, d, order+"528=P|47=A|1=ACC|").Command.Memo; readable(ev.Memo) != "1=ACC|47=A|528=P|" {
			t.Errorf("%s: the memo is %s", d, readable(ev.Memo))
		}
		if got := readable(encoder(d).AppendReport(nil, 9, ev)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", d, got, want)
		}
	}
}
