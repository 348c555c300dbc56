package fix_test

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

const (
	parties = "453=2|448=FIRM|447=D|452=1|802=2|523=desk|803=9|523=NY|803=25|448=T1|452=12|"
	// dressed is what a full order system adds to an order, and dressedMemo the part of it that is echoed.
	dressed = "50=DESK|57=MATCH|142=NY|143=LD|115=CLIENT|116=FUND|21=1|18=1|" + parties +
		"1=ACC|78=2|79=A|80=4|79=B|80=6|386=1|336=DAY|454=2|455=x|456=1|455=y|456=4|15=USD|9001=u|9001=v|"
	dressedMemo = "57=DESK|50=MATCH|143=NY|142=LD|128=CLIENT|129=FUND|1=ACC|" + parties
)

type command = book.Command

func TestOrders(t *testing.T) {
	fault := func(reason book.Reason) func(*command) { return func(c *command) { c.Fault = reason } }
	memo := func(text string) func(*command) { return func(c *command) { c.Memo = wire(text) } }
	until := func(at time.Time, byDate bool) func(*command) {
		return func(c *command) {
			c.TimeInForce, c.ExpireTime, c.ExpireByDate = book.GTD, book.Time(at.UnixNano()), byDate
		}
	}
	newYear := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	same := func(*command) {}
	longest := "1=" + strings.Repeat("a", book.MaxMemoLength-3) + "|"
	for _, c := range []struct {
		name, body string
		change     func(*command)
	}{
		{"plain", order, same},
		{"with the header last", "35=D|44=099.50|38=10.|" + terms + header, same},
		{"as an order system sends it", order + dressed, memo(dressedMemo)},
		{"with data that looks like fields", order + "354=11|355=|44=1|10=1||93=2|89=|||", same},
		{"with no parties", order + "453=0|", same},
		{"with a party out of order", order + "453=1|448=P|452=3|2376=24|447=D|802=0|", memo("453=1|448=P|447=D|452=3|")},
		{"with the longest memo", order + longest, memo(longest)},
		{"with a longer memo", order + swap(longest, "a", "aa"), fault(book.MemoTooLong)},
		{"possibly resent", order + "97=Y|", func(c *command) { c.PossResend = true }},
		{"possibly duplicated", order + "43=Y|122=" + stamp + "|", func(c *command) { c.PossResend = true }},
		{"with exact decimals", swap(order, "38=10|44=99.5", "38=0.5|44=1.66251"),
			func(c *command) { c.Qty, c.Price = 50_000_000, 166_251_000 }},
		{"with no amounts", swap(order, "38=10|44=99.5|", ""), func(c *command) { c.Qty, c.Price = 0, 0 }},
		{"with too fine a price", swap(order, "99.5", "0.000000001"),
			func(c *command) { c.Price, c.Fault = 0, book.OffTick }},
		{"with too large a price", swap(order, "99.5", "90000000001"),
			func(c *command) { c.Price, c.Fault = 0, book.BadPrice }},
		{"with too fine a quantity", swap(order, "38=10", "38=1.000000001"),
			func(c *command) { c.Qty, c.Fault = 0, book.OffLot }},
		{"with too large a quantity", swap(order, "38=10", "38=90000000001"),
			func(c *command) { c.Qty, c.Fault = 0, book.BadQty }},
		{"at market", swap(order, "40=2", "40=1"), func(c *command) { c.OrdType, c.Price = book.MarketOrder, 0 }},
		{"that crosses", swap(order, "54=1", "54=8"), func(c *command) { c.Side = '8' }},
		{"with a stop", swap(order, "40=2", "40=4") + "99=98|", func(c *command) { c.OrdType, c.StopPx = book.StopLimitOrder, 98*decimal.One }},
		{"with a stop at market", swap(order, "40=2", "40=3") + "99=98|",
			func(c *command) { c.OrdType, c.Price, c.StopPx = book.StopOrder, 0, 98*decimal.One }},
		{"good till a date", order + "59=6|432=20261231|", until(newYear, true)},
		{"good till a time", order + "59=6|432=20300101|126=" + stamp + "|", until(now.Truncate(time.Millisecond), false)},
		{"good till a leap second", order + "59=6|126=20261231-23:59:60|", until(newYear, false)},
		{"good for too long", order + "432=99991231|", fault(book.BadExpiry)},
		{"good till 1970", order + "126=19700101-00:00:00|", fault(book.BadExpiry)},
		{"with an expiry that is moot", order + "59=3|432=20270101|", func(c *command) { c.TimeInForce = book.IOC }},
		{"with a minimum", order + "110=5|", func(c *command) { c.MinQty = 5 * decimal.One }},
		{"with too fine a minimum", order + "110=0.000000001|", fault(book.OffLot)},
		{"post-only", order + "18=1 6|", func(c *command) { c.PostOnly = true }},
		{"with a floor", order + "111=2|", func(c *command) { c.MaxFloor = 2 * decimal.One }},
		{"with a display quantity", order + "1138=2|", func(c *command) { c.MaxFloor = 2 * decimal.One }},
		{"with two floors", order + "111=3|1138=2|",
			func(c *command) { c.MaxFloor, c.Fault = 2*decimal.One, book.ConflictingInstructions }},
		{"wholly hidden", order + "111=0|", fault(book.BadMaxFloor)},
		{"for cash", swap(order, "38=10", "152=1000"), func(c *command) { c.Qty, c.Fault = 0, book.UnsupportedInstruction }},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := command{
				Kind: book.NewOrder, Symbol: wire("X"), ClOrdID: wire("a"), Side: book.Buy, OrdType: book.LimitOrder,
				TimeInForce: book.Day, Price: 99.5 * decimal.One, Qty: 10 * decimal.One,
			}
			c.change(&want)
			checkCommand(t, c.body, want)
		})
	}
}

func checkCommand(t *testing.T, body string, want command) {
	t.Helper()
	for _, d := range fix.Dialects {
		if m := decode(t, d, body); m.Reject != nil || !reflect.DeepEqual(m.Command, want) {
			t.Errorf("%s %s: reject %+v\n got %+v\nwant %+v", d, body, m.Reject, m.Command, want)
		}
	}
}

func TestRequestsAboutAnOrder(t *testing.T) {
	const nobodys = math.MaxUint64
	a, old := wire("a"), wire("old")
	for fields, want := range map[string]command{
		"35=F|11=a|41=old|38=10|":        {Kind: book.Cancel, ClOrdID: a, OrigClOrdID: old},
		"35=F|11=a|37=1000000000000042|": {Kind: book.Cancel, ClOrdID: a, OrderID: 1000000000000042},
		"35=F|11=a|41=old|37=NONE|":      {Kind: book.Cancel, ClOrdID: a, OrigClOrdID: old},
		"35=F|11=a|37=NONE|":             {Kind: book.Cancel, ClOrdID: a, OrderID: nobodys},
		"35=H|11=a|37=0|790=old|":        {Kind: book.Status, ClOrdID: a, StatusReqID: old},
		"35=H|37=0|":                     {Kind: book.Status, OrderID: nobodys},
		"35=H|37=18446744073709551617|":  {Kind: book.Status, OrderID: nobodys},
		"35=G|11=a|41=old|37=5|40=2|38=1|44=2|": {
			Kind: book.Replace, ClOrdID: a, OrigClOrdID: old, OrderID: 5, OrdType: book.LimitOrder,
			Qty: decimal.One, Price: 2 * decimal.One,
		},
	} {
		want.Symbol, want.Side = wire("X"), book.Sell
		checkCommand(t, fields+header+"55=X|54=2|60="+stamp+"|", want)
	}
}

func TestInstructions(t *testing.T) {
	for want, list := range map[book.Reason]string{
		0: "18=1,18=1 5 f,99=0,110=0,111=10,210=11,1138=10,1084=1,152=995,516=5,211=0.0,388=0,389=0,423=2,1089=0,1090=0",
		book.UnsupportedInstruction: "18=G,18=6 G,18=12,210=1,1084=4," +
			"168=" + stamp + ",1629=5,211=-0.01,1094=2,388=1,389=0.02,423=9,847=1,1100=4," +
			"1089=5,1090=1,2362=x",
	} {
		for field := range strings.SplitSeq(list, ",") {
			for _, body := range []string{order, swap(order, "35=D", "35=G|41=old")} {
				if m := decode(t, fix.FIX50SP2, body+field+"|"); m.Reject != nil || m.Command.Fault != want {
					t.Errorf("%s with %s: got fault %d, reject %+v, want %d", body[:4], field, m.Command.Fault, m.Reject, want)
				}
			}
		}
	}
}
