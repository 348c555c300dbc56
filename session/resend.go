package session

import (
	"context"
	"fmt"
	"time"

	"fixvenue/internal/wake"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// resendBlock is how many resent bytes are journalled at a time.
const resendBlock = 64 << 10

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

	r := resender{line: l, want: want, next: first, unsent: first}
	if err := s.walk(ctx, 0, latest, want, func(section *record.Section) error { return r.section(ctx, section) }); err != nil {
		return err
	}
	if r.next != last+1 {
		// A gap fill here would hide the loss of a report.
		return fmt.Errorf("message %d to %s is missing from the journal", r.next, s.name)
	}
	r.fillGap()
	return r.flush(ctx)
}

type resender struct {
	line   *Line
	want   span
	next   uint64 // the number to look for
	unsent uint64 // the first number that is neither resent nor gap-filled
	wire   []byte
}

func (r *resender) section(ctx context.Context, section *record.Section) error {
	sent, err := entriesOf(section, record.Sent)
	if err != nil {
		return err
	}
	for _, entry := range sent {
		if entry.Resets != r.want.from.Resets {
			continue
		}
		r.line.encoder.SetTime(time.Now())
		for seq, rest := entry.MsgSeqNum, entry.Data; len(rest) > 0 && r.next < r.want.to.NextOut; seq++ {
			var message []byte
			if message, rest = fix.Split(rest); seq != r.next {
				continue
			}
			if worthResending(fix.MsgType(message)) {
				r.fillGap()
				r.wire = r.line.encoder.AppendResend(r.wire, message)
				r.unsent++
			}
			if r.next++; len(r.wire) >= resendBlock {
				if err := r.flush(ctx); err != nil {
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

func (r *resender) flush(ctx context.Context) error {
	if len(r.wire) == 0 {
		return nil
	}
	if budget := r.line.terms.Budget; budget != nil {
		if err := budget.Resending(ctx); err != nil {
			return err
		}
	}
	if !r.line.lock() {
		return ErrEnded
	}
	defer r.line.session.unlock()
	r.line.hold(&record.Entry{Kind: record.Resent, Time: Now(), Data: r.wire})
	r.wire = r.wire[:0]
	return nil
}
