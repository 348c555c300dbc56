package storetest

import (
	"fmt"
	"math/bits"
	"time"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// member is a session, as both its member and its gateway see it.
type member struct {
	name    string
	dialect fix.Dialect
	encoder *fix.Encoder
	section record.Section  // the next one
	skips   [64]record.Link // the latest section whose number ends in so many zeros
	ids     int
	open    []order // perhaps
	message fix.Message
	wire    []byte
}

type order struct{ clOrdID, symbol, side int }

func (v *venue) logOn(i int) *member {
	m := &member{name: fmt.Sprintf("FIRM%d", i+1), dialect: []fix.Dialect{fix.FIX44, fix.FIX42, fix.FIX50SP2}[i%3]}
	m.encoder = fix.NewEncoder(m.dialect, "VENUE", m.name, fix.Micros)
	s := &m.section
	s.Session, s.Epoch, s.Number, s.NextIn, s.NextOut = []byte(m.name), 1, 1, 2, 1
	s.Firm = s.Session
	s.Dialect, s.Began, s.Cursors = uint8(m.dialect), v.now, make([]record.Cursor, len(v.shards))
	m.add(record.Entry{Kind: record.Connected, Time: v.now, Data: fmt.Appendf(nil, "192.0.2.%d:40000", i%250+1)})
	logon := func(from, to string) []byte {
		return fix.Build(m.dialect.BeginString(), fmt.Appendf(nil, "35=A\x0134=1\x0149=%s\x0156=%s\x0152=%s\x0198=0\x01108=30\x01", from, to, stamp(v.now)))
	}
	v.journalMessage(m, record.Entry{Kind: record.Received, Time: v.now, Data: logon(m.name, "VENUE")})
	v.send(m, logon("VENUE", m.name))
	for _, shard := range v.shards {
		shard.submit(&book.Command{Kind: book.Logon, Time: v.now, Session: s.Session, Epoch: 1, Control: &book.Control{Firm: m.name}})
	}
	return m
}

func stamp(t book.Time) string { return time.Unix(0, int64(t)).UTC().Format("20060102-15:04:05.000") }

func (m *member) add(entry record.Entry) {
	m.section.Entries = record.AppendEntry(m.section.Entries, &entry)
}

func (v *venue) journalMessage(m *member, entry record.Entry) {
	m.add(entry)
	v.Messages, v.Text = v.Messages+1, v.Text+int64(len(entry.Data))
}

func (v *venue) send(m *member, message []byte) {
	v.journalMessage(m, record.Entry{Kind: record.Sent, Time: v.now, MsgSeqNum: m.section.NextOut, Data: message})
	m.section.NextOut++
}

func (m *member) committed(offset sequencer.Offset) {
	s := &m.section
	s.Previous = record.Link{Offset: int64(offset), Number: s.Number, Mark: s.Mark}
	m.skips[bits.TrailingZeros64(s.Number)] = s.Previous
	s.Number, s.Skip, s.Entries = s.Number+1, record.Link{}, s.Entries[:0]
	if to := s.Number & (s.Number - 1); to != 0 {
		s.Skip = m.skips[bits.TrailingZeros64(to)]
	}
}

// request sends an order, or replaces or cancels an earlier one, which may have been filled by now.
func (v *venue) request(m *member) {
	s, r, when := &m.section, v.random, stamp(v.now-book.Time(v.random.IntN(3e6)))
	m.ids++
	o, msgType, orig := order{m.ids, r.IntN(symbols), 1 + r.IntN(2)}, 'D', ""
	if len(m.open) > 200 || len(m.open) > 0 && r.IntN(4) == 0 {
		i := r.IntN(len(m.open))
		was := m.open[i]
		m.open[i], m.open = m.open[len(m.open)-1], m.open[:len(m.open)-1]
		o.symbol, o.side, orig = was.symbol, was.side, fmt.Sprintf("41=%s-%d\x01", m.name, was.clOrdID)
		msgType = []rune{'F', 'F', 'G'}[r.IntN(3)]
	}
	body := fmt.Appendf(m.wire[:0], "35=%c\x0134=%d\x0149=%s\x0156=VENUE\x0152=%s\x0111=%s-%d\x01%s55=SYM%d\x0154=%d\x0160=%s\x0138=%d\x01",
		msgType, s.NextIn, m.name, when, m.name, o.clOrdID, orig, o.symbol, o.side, when, 100*(1+r.IntN(20)))
	if msgType != 'F' {
		cents := 5000*(1+o.symbol) + (2*o.side-3)*(r.IntN(40)-16)
		body = fmt.Appendf(body, "21=1\x0140=2\x0144=%d.%02d\x0159=0\x011=ACCT%d\x01", cents/100, cents%100, r.IntN(4))
		m.open = append(m.open, o)
	}
	m.wire = body
	text, shard := fix.Build(m.dialect.BeginString(), body), o.symbol%len(v.shards)
	if err := m.message.Decode(text, m.dialect); err != nil || m.message.Reject != nil {
		panic(fmt.Sprintf("storetest: %q: %v, %v", text, err, m.message.Reject))
	}
	v.journalMessage(m, record.Entry{Kind: record.Taken, Time: v.now, MsgSeqNum: s.NextIn, Shard: shard, Data: text})
	cmd := &m.message.Command
	cmd.Session, cmd.Epoch, cmd.Time, cmd.Request = s.Session, 1, v.now, book.RequestID{MsgSeqNum: s.NextIn}
	v.shards[shard].submit(cmd)
	s.NextIn++
	s.Cursors[shard].Unanswered++
}

func (v *venue) report(ev *book.Event) {
	if len(ev.Session) == 0 {
		return
	}
	number := 0
	for _, digit := range ev.Session[len("FIRM"):] {
		number = 10*number + int(digit-'0')
	}
	m := v.members[number-1]
	v.now += book.Time(v.random.IntN(2000))
	m.encoder.SetTime(time.Unix(0, int64(v.now)))
	m.wire = m.encoder.AppendReport(m.wire[:0], m.section.NextOut, ev)
	v.send(m, m.wire)
	cursor := &m.section.Cursors[ev.ExecID/book.IDsPerShard]
	if cursor.Event = book.EventNum(ev.ExecID % book.IDsPerShard); ev.Request.MsgSeqNum != 0 {
		cursor.Unanswered--
	}
	if v.Sample.OrderID == 0 && ev.Kind == book.Traded && v.Messages >= v.plan.Messages/2 {
		v.Sample = Sample{m.name, string(ev.ClOrdID), ev.OrderID, time.Unix(0, int64(v.now))}
	}
}
