package fix_test

import (
	"testing"

	"fixvenue/book"
	"fixvenue/spec/fix"
)

type workload struct {
	name string
	run  func()
}

// workloads are the paths that every order takes, with fields of the sizes seen under load.
func workloads(t testing.TB) []workload {
	const plain = "35=D|34=123456|49=LOAD1|52=" + stamp + "|56=VENUE|11=k3j9x0ab-123456|21=1|38=100|40=2|44=99.25|" +
		"54=1|55=AAPL|59=0|60=" + stamp + "|"
	var m fix.Message
	buf := make([]byte, 0, 4096)
	inbound := func(body string) func() {
		frame := build(fix.FIX44, body)
		return func() {
			n, _ := fix.Frame(frame)
			if err := m.Decode(frame[:n], fix.FIX44); err != nil || m.Reject != nil {
				t.Fatal(err, m.Reject)
			}
			m.AppendMasked(m.AppendDigest(buf))
		}
	}
	e := encoder(fix.FIX44)
	outbound := func(kind book.EventKind, memo string) func() {
		ev := event(kind, book.StatusPartiallyFilled)
		ev.OrderID, ev.ExecID, ev.TradeID = 1e15+123456, 1e15+234567, 1e15+34567
		ev.ClOrdID, ev.Memo = wire("k3j9x0ab-123456"), wire(memo)
		return func() {
			ev.Time += 5000
			e.AppendReport(buf, 123456, ev)
		}
	}
	sent := e.AppendReport(nil, 123456, event(book.Traded, book.StatusFilled))
	return []workload{
		{"InOrder", inbound(plain)},
		{"InOrderWithGroups", inbound(plain + dressed)},
		{"InLogon", inbound(logon + "554=hunter2|")},
		{"OutNew", outbound(book.Accepted, "")},
		{"OutFill", outbound(book.Traded, "")},
		{"OutFillWithMemo", outbound(book.Traded, dressedMemo)},
		{"Resend", func() { e.AppendResend(buf, sent) }},
	}
}

func TestValidMessagesAllocateNothing(t *testing.T) {
	for _, w := range workloads(t) {
		if n := testing.AllocsPerRun(100, w.run); n != 0 {
			t.Errorf("%s: %v allocations", w.name, n)
		}
	}
}

func BenchmarkCodec(b *testing.B) {
	for _, w := range workloads(b) {
		b.Run(w.name, func(b *testing.B) {
			for b.Loop() {
				w.run()
			}
		})
	}
}
