package fix_test

import (
	"bytes"
	"math"
	"strings"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/internal/fixcheck"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

const sentHeader = "34=9|49=VENUE|56=ALICE|52=" + stamp + "|"

func event(kind book.EventKind, status book.OrdStatus) *book.Event {
	return &book.Event{
		Kind: kind, Status: status, Time: book.Time(now.UnixNano()), ExecID: 5, OrderID: 4, Symbol: wire("X"),
		ClOrdID: wire("a"), Side: book.Buy, OrdType: book.LimitOrder, TimeInForce: book.Day,
		Price: 99.5 * decimal.One, Qty: 10 * decimal.One, LeavesQty: 6 * decimal.One, CumQty: 4 * decimal.One,
		AvgPx: 99 * decimal.One, LastPx: 99 * decimal.One, LastQty: 4 * decimal.One, TradeID: 3, Maker: true,
	}
}

func TestReports(t *testing.T) {
	const (
		ids     = "35=8|" + sentHeader + "37=4|11=a|17=5|"
		echoed  = "55=X|54=1|38=10|40=2|44=99.5|59=0|"
		at      = "60=" + stamp + "|"
		totals  = "151=6|14=4|6=99|" + at
		fill    = echoed + "32=4|31=99|"
		noFill  = echoed + "32=0|31=0|"
		unknown = "58=UNKNOWN_ORDER: this session has no such order|"
	)
	with := func(ev *book.Event, change func(*book.Event)) *book.Event { change(ev); return ev }
	partial := event(book.Traded, book.StatusPartiallyFilled)
	count := func(ev *book.Event) { ev.Count = 2 }
	dress := func(ev *book.Event) { ev.Memo, ev.StatusReqID = wire("57=DESK|1=ACC|453=1|448=P|"), wire("q") }
	for _, c := range []struct {
		name    string
		dialect fix.Dialect
		event   *book.Event
		want    string
	}{
		{"new", fix.FIX44, event(book.Accepted, book.StatusNew), ids + "150=0|39=0|" + echoed + totals},
		{"partial fill", fix.FIX42, partial, ids + "20=0|150=1|39=1|" + fill + totals},
		{"partial fill", fix.FIX44, partial, ids + "150=F|39=1|" + fill + "527=3|851=1|" + totals},
		{"fill", fix.FIX42, event(book.Traded, book.StatusFilled), ids + "20=0|150=2|39=2|" + fill + totals},
		{"taker's fill", fix.FIX50SP2, with(event(book.Traded, book.StatusFilled), func(ev *book.Event) { ev.Maker = false }),
			ids + "150=F|39=2|" + fill + "880=3|1057=Y|851=2|" + totals},
		{"replaced", fix.FIX42, event(book.Replaced, book.StatusNew), ids + "20=0|150=5|39=5|" + noFill + totals},
		{"replaced after a fill", fix.FIX42, event(book.Replaced, book.StatusPartiallyFilled),
			ids + "20=0|150=5|39=1|" + noFill + totals},
		{"replaced", fix.FIX44, with(event(book.Replaced, book.StatusNew), func(ev *book.Event) { ev.OrigClOrdID = wire("o") }),
			swap(ids, "17=", "41=o|17=") + "150=5|39=0|" + echoed + totals},
		{"triggered", fix.FIX42, event(book.Triggered, book.StatusNew), ids + "20=0|378=4|150=D|39=0|" + noFill + totals},
		{"triggered", fix.FIX44, event(book.Triggered, book.StatusNew), ids + "378=8|636=Y|150=D|39=0|" + echoed + totals},
		{"triggered", fix.FIX50SP2, event(book.Triggered, book.StatusNew), ids + "636=Y|150=L|39=0|" + echoed + totals},
		{"expired", fix.FIX44, event(book.Expired, book.StatusExpired), ids + "150=C|39=C|" + echoed + totals},
		{"rest of a market order", fix.FIX44, with(event(book.Canceled, book.StatusCanceled), func(ev *book.Event) {
			ev.OrdType, ev.Reason = book.MarketOrder, book.NoLiquidity
		}), ids + "150=4|39=4|55=X|54=1|38=10|40=1|59=0|" + totals +
			"58=NO_LIQUIDITY: the remaining quantity could not trade at once|"},
		{"rejected", fix.FIX50SP2, with(event(book.Rejected, book.StatusRejected), func(ev *book.Event) {
			ev.OrderID, ev.Reason = 0, book.OffTick
		}), swap(ids, "37=4", "37=NONE") + "150=8|39=8|103=18|" + echoed + totals +
			"58=OFF_TICK: the price is not a multiple of the instrument's tick|"},
		{"status", fix.FIX42, with(event(book.StatusReported, book.StatusFilled), dress),
			swap(ids, "37=", "57=DESK|37=") + "20=3|150=2|39=2|" + echoed + swap(totals, "60=", "1=ACC|60=")},
		{"status", fix.FIX44, with(event(book.StatusReported, book.StatusFilled), dress),
			"35=8|" + sentHeader + "57=DESK|37=4|11=a|790=q|453=1|448=P|17=5|150=I|39=2|" + echoed +
				swap(totals, "60=", "1=ACC|60=")},
		{"status of an unknown order", fix.FIX44, &book.Event{
			Kind: book.StatusReported, Time: partial.Time, OrderID: math.MaxUint64, Reason: book.UnknownOrder,
			Symbol: wire("X"), Side: book.Sell,
		}, "35=8|" + sentHeader + "37=NONE|17=0|150=I|39=8|103=5|55=X|54=2|151=0|14=0|6=0|" + at + unknown},
		{"bust", fix.FIX42, with(event(book.Busted, book.StatusPartiallyFilled), count),
			ids + "20=1|150=1|39=1|" + echoed + "19=2|32=4|31=99|" + totals},
		{"bust", fix.FIX44, with(event(book.Busted, book.StatusNew), count),
			ids + "150=H|39=0|" + echoed + "19=2|32=4|31=99|527=3|851=1|" + totals},
		{"last of a mass status", fix.FIX44, with(event(book.StatusReported, book.StatusNew), func(ev *book.Event) {
			ev.Mass, ev.StatusReqID, ev.Count, ev.Request.MsgSeqNum = true, wire("q"), 2, 7
		}), swap(ids, "17=", "584=q|911=2|912=Y|17=") + "150=I|39=0|" + echoed + totals},
		{"mass cancel", fix.FIX50SP2, with(event(book.MassCanceled, 0), count),
			"35=r|" + sentHeader + "37=M5|11=a|1369=M5|530=1|531=1|533=2|55=X|54=1|" + at},
		{"cancel of a filled order", fix.FIX44, with(event(book.CancelRejected, book.StatusFilled), func(ev *book.Event) {
			dress(ev)
			ev.OrigClOrdID, ev.Reason = wire("o"), book.TooLate
		}), "35=9|" + sentHeader + "57=DESK|37=4|11=a|41=o|39=2|434=1|102=0|1=ACC|" + at +
			"58=TOO_LATE: the order is no longer open|"},
		{"replace of an unknown order", fix.FIX42, with(event(book.ReplaceRejected, 0), func(ev *book.Event) {
			ev.OrderID, ev.Reason = 0, book.UnknownOrder
		}), "35=9|" + sentHeader + "37=NONE|11=a|41=NONE|39=8|434=2|102=1|" + at + unknown},
	} {
		t.Run(c.dialect.String()+" "+c.name, func(t *testing.T) {
			if got := bodyOf(encoder(c.dialect).AppendReport(nil, 9, c.event)); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
	if got := encoder(fix.FIX44).AppendReport(nil, 9, event(book.Noted, 0)); got != nil {
		t.Errorf("an event that is not for a member: got %s", readable(got))
	}
}

// checkSent holds a message to the standard dictionary and to ours.
func checkSent(t *testing.T, d fix.Dialect, message []byte) {
	t.Helper()
	if err := fixcheck.Validate(d, message); err != nil {
		t.Fatal(err)
	}
	for tag, value := range fix.Fields(message) {
		if f := fix.FieldOf(tag); f == nil || !f.In.Has(d) || f.Values != nil && fix.ValueName(tag, value) == "" {
			t.Fatalf("%d=%s is not in the Dictionary for %s: %s", tag, value, d, readable(message))
		}
	}
}

func TestSessionMessages(t *testing.T) {
	for _, d := range fix.Dialects {
		e := encoder(d)
		for want, got := range map[string][]byte{
			"35=5|" + sentHeader:                                         e.AppendLogout(nil, 9, ""),
			"35=5|" + sentHeader + "58=a|b|":                             e.AppendLogout(nil, 9, "a\x01b"),
			"35=4|" + sentHeader + "43=Y|122=" + stamp + "|123=Y|36=12|": e.AppendGapFill(nil, 9, 12),
		} {
			if checkSent(t, d, got); bodyOf(got) != want {
				t.Errorf("got %s, want %s", readable(got), want)
			}
		}
	}
}

func TestPrecision(t *testing.T) {
	for p, fraction := range map[fix.Precision]string{
		fix.Seconds: "", fix.Millis: ".678", fix.Micros: ".678901", fix.Nanos: ".678901234",
	} {
		e, ev := fix.NewEncoder(fix.FIX44, "VENUE", "ALICE", p), event(book.Accepted, book.StatusNew)
		for _, day := range []string{"20260102", "20260103"} {
			e.SetTime(time.Unix(0, int64(ev.Time)).Add(time.Second).In(time.FixedZone("east", 3600)))
			got := readable(e.AppendReport(nil, 9, ev))
			if !strings.Contains(got, "|52="+day+"-03:04:06"+fraction+"|") ||
				!strings.Contains(got, "|60="+day+"-03:04:05"+fraction+"|") {
				t.Errorf("precision %d: got %s", p, got)
			}
			ev.Time += book.Time(24 * time.Hour)
		}
	}
}

func TestResend(t *testing.T) {
	const later = "20260102-04:04:05.678"
	fill := event(book.Traded, book.StatusFilled)
	fill.Memo = wire(dressedMemo)
	for _, d := range fix.Dialects {
		e := encoder(d)
		for _, original := range [][]byte{
			e.AppendReport(nil, 9, fill),
			build(d, "35=j|34=9|49=VENUE|52="+stamp+"|56=ALICE|45=7|372=V|380=3|"),
		} {
			e.SetTime(now.Add(time.Minute))
			once := e.AppendResend(nil, original)
			e.SetTime(now.Add(time.Hour))
			want := swap(bodyOf(original), "52="+stamp, "52="+later+"|43=Y|122="+stamp)
			for _, got := range [][]byte{e.AppendResend(nil, original), e.AppendResend(nil, once)} {
				if checkSent(t, d, got); bodyOf(got) != want {
					t.Errorf("\n got %s\nwant %s", bodyOf(got), want)
				}
			}
			e.SetTime(now.Add(-time.Hour))
			if got := e.AppendResend(nil, original); !bytes.Contains(got, wire("|52="+stamp+"|43=Y|122="+stamp+"|")) {
				t.Errorf("from a slower clock: got %s", readable(got))
			}
		}
	}
}

func TestACopyIsTheReportWithItsOrigin(t *testing.T) {
	fill := event(book.Traded, book.StatusFilled)
	fill.Session, fill.Memo = wire("BOB"), wire("128=FUND|1=ACC|")
	for d, mark := range map[fix.Dialect]string{fix.FIX42: "", fix.FIX44: "797=Y|", fix.FIX50SP2: "797=Y|"} {
		want := swap(swap(bodyOf(encoder(d).AppendReport(nil, 9, fill)), "|37=", "|115=BOB|37="), "|60=", "|"+mark+"60=")
		if got := bodyOf(encoder(d).AppendCopy(nil, 9, fill)); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestMassRequestsAreRefusedInKind(t *testing.T) {
	const throttled = "60=19700101-00:00:00.000|58=THROTTLED: slow down|"
	for body, want := range map[string]string{
		massCancel + "530=7|": "35=r|" + sentHeader + "37=M5|11=a|530=7|531=0|" + throttled,
		massStatus + "585=7|": "35=8|" + sentHeader + "37=NONE|584=s|911=0|912=Y|17=5|150=I|39=8|103=99|55=[N/A]|54=7|151=0|14=0|6=0|" + throttled,
	} {
		got := encoder(fix.FIX44).AppendRefusal(nil, 9, &decode(t, fix.FIX44, body).Command, 5, book.Throttled, "slow down")
		if checkSent(t, fix.FIX44, got); bodyOf(got) != want {
			t.Errorf("\n got %s\nwant %s", bodyOf(got), want)
		}
	}
}
