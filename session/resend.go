package session

import (
	"context"
	"fmt"
	"time"

	"fixvenue/internal/wake"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

const (
	// resendBlock is how many bytes of a resend are journalled, or billed, at a time.
	resendBlock = 64 << 10
	// sectionCost is what finding a section costs, as bytes.
	sectionCost = 256
)

// Resend sends messages first to last again from the journal, at the pace at which the member reads. A gap fill
// stands for each run of session messages. Rejects are resent, since each is the one answer to its request.
// The caller keeps other messages from being sent meanwhile.
func (l *Line) Resend(ctx context.Context, first, last uint64) error {
	s := l.session
	l.numbering.Lock()
	defer l.numbering.Unlock()
	s.mu.Lock()
	want := span{record.Mark{Resets: s.position.Resets, NextOut: first}, record.Mark{Resets: s.position.Resets, NextOut: last + 1}}
	err := wake.Until(ctx, &s.changed, func() bool { return l.ended || !s.latest.Before(want.to) })
	latest, ended := s.latest, l.ended
	s.mu.Unlock()
	if err != nil || ended {
		return err
	}

	r := resender{line: l, history: history{session: s}, want: want, next: first, unsent: first}
	if err := r.walk(ctx, record.Link{}, latest); err != nil {
		return err
	}
	if r.next != last+1 {
		// A gap fill here would hide the loss of a report.
		return fmt.Errorf("message %d to %s is missing from the journal", r.next, s.name)
	}
	r.fillGap()
	return r.flush()
}

type resender struct {
	line    *Line
	history history
	want    span
	next    uint64 // the number to look for
	unsent  uint64 // the first number that is neither resent nor gap-filled
	wire    []byte
}

// span is a stretch of what a session has sent: from is in it, and to is not.
type span struct{ from, to record.Mark }

// walk resends from, oldest first, each section after one and up to last that may have sent something wanted.
// The skip links make it cost the sections resent, plus the square of the logarithm of all there are.
func (r *resender) walk(ctx context.Context, after, last record.Link) error {
	if last.Number <= after.Number || !r.want.from.Before(last.Mark) {
		return nil
	}
	if r.want.from.Before(after.Mark) && !r.want.to.Before(last.Mark) && after.Mark != last.Mark {
		if err := r.history.expect(ctx, after, last); err != nil {
			return err
		}
	}
	section, err := r.history.load(ctx, last)
	if err == nil {
		err = r.line.Charge(ctx, sectionCost+len(section.Entries)) // what is read can be much more than is sent
	}
	if err != nil {
		return err
	}
	// If the mark is the same at both ends of the skip, nothing was sent in between.
	if err := r.walk(ctx, after, section.Skip); err != nil || !section.Skip.Before(r.want.to) || section.Skip.Mark == last.Mark {
		return err
	}
	if section.Skip.Number > after.Number {
		after = section.Skip
	}
	if err := r.walk(ctx, after, section.Previous); err != nil || !section.Previous.Before(r.want.to) {
		return err
	}
	return r.section(section)
}

func (r *resender) section(section *record.Section) error {
	sent, err := entriesOf(section, record.Sent, record.Skipped)
	if err != nil {
		return err
	}
	sameFirm := string(section.Firm) == r.line.terms.Firm // a drop copy that has changed hands has no right to the old firm's reports
	for _, entry := range sent {
		if entry.Resets != r.want.from.Resets {
			continue
		}
		if entry.Kind == record.Skipped {
			r.next = max(r.next, min(entry.MsgSeqNum, r.want.to.NextOut))
		}
		r.line.encoder.SetTime(time.Now())
		for seq, rest := entry.MsgSeqNum, entry.Data; len(rest) > 0 && r.next < r.want.to.NextOut; seq++ {
			var message []byte
			if message, rest = fix.Split(rest); seq != r.next {
				continue
			}
			if worthResending(fix.MsgType(message)) && (sameFirm || !isCopy(message)) {
				r.fillGap()
				r.wire = r.line.encoder.AppendResend(r.wire, message)
				r.unsent++
			}
			if r.next++; len(r.wire) >= resendBlock {
				if err := r.flush(); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func worthResending(msgType []byte) bool {
	switch string(msgType) {
	case "0", "1", "2", "4", "5", "A":
		return false
	}
	return true
}

func (r *resender) fillGap() {
	if r.unsent < r.next {
		r.wire = r.line.encoder.AppendGapFill(r.wire, r.unsent, r.next)
		r.unsent = r.next
	}
}

func (r *resender) flush() error {
	if len(r.wire) == 0 {
		return nil
	}
	if !r.line.lock() {
		return ErrEnded
	}
	defer r.line.session.unlock()
	r.line.hold(&record.Entry{Kind: record.Resent, Time: Now(), Data: r.wire})
	r.wire = r.wire[:0]
	return nil
}
