package message

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"io"
	"slices"
	"time"
	"unicode/utf8"

	"fixvenue/internal/audit/sheet"
	"fixvenue/spec/fix"
)

// The formats that only messages have.
const (
	Raw      sheet.Format = "raw"      // each message as it is, then a newline
	QuickFIX sheet.Format = "quickfix" // the same, after its time in UTC and " : "
)

// Formats lists the ways of printing messages.
var Formats = []sheet.Format{sheet.Table, Raw, QuickFIX, sheet.CSV, sheet.JSONL}

// Printer writes messages. The last must be followed by Flush.
type Printer interface {
	Print(*Message) error
	Flush() error
}

// Style is how to print.
type Style struct {
	Format    sheet.Format
	Zone      *time.Location // nil for UTC
	MemberLog bool           // messages have a line, and no session or direction
	Terminal  bool           // even the raw formats must not send a member's bytes as they are
}

// Printer returns a printer in the style.
func (s Style) Printer(out io.Writer) Printer {
	if s.Format == Raw || s.Format == QuickFIX {
		return &lines{Style: s, Writer: bufio.NewWriterSize(out, 128<<10), clock: sheet.Clock{Zone: time.UTC, Layout: "20060102-15:04:05"}}
	}
	columns := []string{"time", "session", "firm", "direction", "seq"}
	if s.MemberLog {
		columns = []string{"line", "sending_time", "from", "to", "seq"}
	}
	if s.Format == sheet.Table {
		columns = append(slices.DeleteFunc(columns, func(name string) bool { return name == "firm" }), "type", "details")
	} else {
		columns = slices.Concat(columns, []string{"msg_type", "type", "note"}, summaryColumns)
		if s.MemberLog {
			columns = append(columns, "prefix")
		}
		if columns = append(columns, "raw"); s.Format == sheet.JSONL {
			columns = append(columns, "raw_base64", "fields")
		}
	}
	return &rows{Style: s, Writer: sheet.New(out, s.Format, cmp.Or(s.Zone, time.UTC), columns...)}
}

type lines struct {
	Style
	*bufio.Writer
	clock sheet.Clock
}

func (l *lines) Print(m *Message) error {
	line := l.AvailableBuffer()
	if l.Format == QuickFIX {
		line = append(l.clock.Append(line, m.Time), " : "...)
	}
	if l.Terminal {
		line = sheet.AppendText(line, appendPiped(nil, m.Raw))
	} else {
		line = append(line, m.Raw...)
	}
	_, err := l.Write(append(line, '\n'))
	return err
}

type rows struct {
	Style
	*sheet.Writer
	last []byte // the last cell, which is made first
}

func (r *rows) Print(m *Message) error {
	var s summary
	switch r.Format {
	case sheet.Table:
		r.last = m.appendDetails(r.last[:0], &s)
	case sheet.JSONL:
		r.last = m.appendFields(r.last[:0], &s)
	default:
		r.last = appendPiped(r.last[:0], m.Raw)
		for tag, value := range fix.Fields(m.Raw) {
			s.note(tag, value)
		}
	}
	r.origin(m, &s)
	if r.Format == sheet.Table {
		r.named(MsgType, &s)
		r.Verbatim(r.last)
		return r.End()
	}
	r.Text(s.get(MsgType))
	r.Word(define(MsgType).meaning(s.get(MsgType)))
	r.String(m.Note)
	for _, tag := range summaryTags[len(summaryTags)-len(summaryColumns):] {
		r.named(tag, &s)
	}
	if r.MemberLog {
		r.Text(m.Prefix)
	}
	if r.Format == sheet.CSV {
		r.Text(r.last)
		return r.End()
	}
	if r.Text(m.Raw); utf8.Valid(m.Raw) {
		r.Skip(1)
	} else {
		r.String(base64.StdEncoding.EncodeToString(m.Raw))
	}
	r.Verbatim(r.last)
	return r.End()
}

func (r *rows) origin(m *Message, s *summary) {
	if r.MemberLog {
		r.Count(int64(m.Line))
		r.Time(m.Time)
		r.Text(s.get(SenderCompID))
		r.Text(s.get(TargetCompID))
	} else {
		r.Time(m.Time)
		if r.Text(m.Session); r.Format != sheet.Table {
			r.String(m.Firm)
		}
		r.Word(string(m.Direction))
	}
	if seq := number(s.get(MsgSeqNum)); seq != 0 {
		r.Count(int64(seq))
	} else {
		r.Skip(1)
	}
}

func (r *rows) named(tag int, s *summary) {
	if meaning := define(tag).meaning(s.get(tag)); meaning != "" {
		r.Word(meaning)
	} else {
		r.Text(s.get(tag))
	}
}
