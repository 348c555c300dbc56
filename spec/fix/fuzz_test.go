package fix_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/quickfixgo/quickfix"

	"fixvenue/book"
	"fixvenue/spec/fix"
)

func seedBodies() []string {
	bodies := []string{
		order + "18=6|99=98|110=1|111=2|59=6|126=" + stamp + "|", order + "59=6|432=20270101|",
		order + "2964=1|47=A|528=P|", massCancel + "530=3|55=X|" + parties, massStatus + "585=7|1=ACC|54=2|", marketData,
		"35=c|" + header + "320=m|321=0|55=X|", "35=e|" + header + "324=m|55=X|263=1|",
		order, order + dressed, logon + "554=p|95=3|96=a|b|", wrapping(framed(logon)), "35=H|" + header + terms,
	}
	for _, c := range rejectCases {
		bodies = append(bodies, c.body)
	}
	return bodies
}

func checkFrames(t *testing.T, what string, message []byte) {
	t.Helper()
	if n, err := fix.Frame(message); (n != len(message) || err != nil) && len(message) <= fix.MaxMessage {
		t.Fatalf("%s does not frame: %d, %v: %q", what, n, err, message)
	}
}

func FuzzFrame(f *testing.F) {
	for _, body := range seedBodies() {
		f.Add(wire(framed(body) + withLength(body, 3) + framed(body)[:30]))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		fix.Mask(nil, stream)
		fix.Split(stream)
		fix.MsgType(stream)
		encoder(fix.FIX44).AppendResend(nil, stream)
		_ = new(fix.Message).Decode(stream, 0) // any answer but a panic
		for len(stream) > 0 {
			n, err := fix.Frame(stream)
			if n == 0 && err == nil && len(stream) < fix.MaxMessage || errors.Is(err, fix.ErrTooLarge) {
				return
			}
			if n <= 0 || n > len(stream) {
				t.Fatalf("got %d, %v for %q", n, err, stream)
			}
			if first, _ := fix.Split(stream); err == nil && len(first) != n {
				t.Fatalf("Frame finds %d bytes and Split %d in %q", n, len(first), stream)
			}
			stream = stream[n:]
		}
	})
}

func FuzzDecode(f *testing.F) {
	for i, body := range seedBodies() {
		f.Add(wire(body), uint8(i))
	}
	f.Fuzz(func(t *testing.T, body []byte, dialect uint8) {
		d := fix.Dialects[int(dialect)%len(fix.Dialects)]
		if !bytes.HasSuffix(body, wire("|")) {
			body = append(bytes.Clone(body), wire("|")...)
		}
		frame := fix.Build(d.BeginString(), body)
		var m fix.Message
		err := m.Decode(frame, d)
		if errors.Is(err, fix.ErrTooLarge) {
			return
		}
		masked := m.AppendMasked(nil)
		if checkFrames(t, "the masked message", masked); !bytes.Equal(masked, fix.Mask(nil, frame)) {
			t.Fatalf("AppendMasked gives %q and Mask %q", masked, fix.Mask(nil, frame))
		}
		if err != nil {
			return
		}
		checkDigest(t, &m)
		used := decode(t, d, order+dressed+"97=Y|59=1|110=1|")
		if err := used.Decode(frame, d); err != nil || !reflect.DeepEqual(outcome(used), outcome(&m)) {
			t.Fatalf("a reused Message gives %v, %+v and a new one %+v", err, outcome(used), outcome(&m))
		}
		if m.Reject == nil {
			checkTaken(t, d, &m, masked)
		}
		if m.Query.Kind != 0 {
			checkSent(t, d, encoder(d).AppendQueryRefusal(nil, 9, &m.Query, fix.UnknownQuerySymbol, ""))
		}
		if m.Command.Kind >= book.MassCancel {
			checkSent(t, d, encoder(d).AppendRefusal(nil, 9, &m.Command, 1, book.Throttled, ""))
		}
	})
}

func outcome(m *fix.Message) []any {
	return []any{m.Command, fmt.Sprint(m.Query), m.Logon, m.Reject, m.Admin, m.AppendDigest(nil)}
}

func checkDigest(t *testing.T, m *fix.Message) {
	digest, parsed := m.AppendDigest(nil), quickfix.NewMessage()
	if err := quickfix.ParseMessage(parsed, bytes.NewBuffer(digest)); err != nil || len(digest) > 2048 {
		t.Fatalf("digest %q: %v", digest, err)
	}
	if seq, err := parsed.Header.GetInt(34); err != nil || uint64(seq) != m.MsgSeqNum || parsed.Body.Has(554) {
		t.Fatalf("digest %q of message %d: %v", digest, m.MsgSeqNum, err)
	}
}

// checkTaken follows a good message into the journal and into a report that echoes it.
func checkTaken(t *testing.T, d fix.Dialect, m *fix.Message, masked []byte) {
	var again fix.Message
	err := again.Decode(masked, d)
	if err != nil || again.Reject != nil || !reflect.DeepEqual(again.Command, m.Command) {
		t.Fatalf("masked as %q: %v, %+v", masked, err, again.Reject)
	}
	c := m.Command
	report := encoder(d).AppendReport(nil, 1, &book.Event{
		Kind: book.Rejected, Reason: c.Fault, Symbol: c.Symbol, ClOrdID: c.ClOrdID, OrigClOrdID: c.OrigClOrdID,
		Side: c.Side, OrdType: c.OrdType, TimeInForce: c.TimeInForce, Price: c.Price, Qty: c.Qty, Memo: c.Memo,
		Handling: c.Handling,
	})
	if err := again.Decode(report, d); err != nil || !again.Reject.Business {
		t.Fatalf("report %q: %v, %+v", report, err, again.Reject)
	}
}

func FuzzResend(f *testing.F) {
	for _, body := range seedBodies() {
		f.Add(wire(body))
	}
	f.Fuzz(func(t *testing.T, fields []byte) {
		fields = append(append(wire("58=|"), fields...), wire("|")...)
		original := fix.Build("FIX.4.4", append(wire("35=8|"+sentHeader), fields...))
		resent := encoder(fix.FIX44).AppendResend(nil, original)
		checkFrames(t, "the resend", resent)
		for tag := range fix.Fields(fix.Build("FIX.4.4", fields)) {
			if tag == 43 || tag == 52 || tag == 122 {
				return
			}
		}
		if want := "35=8|" + sentHeader + "43=Y|122=" + stamp + "|" + readable(fields); bodyOf(resent) != want {
			t.Fatalf("got %q, want %q", bodyOf(resent), want)
		}
	})
}
