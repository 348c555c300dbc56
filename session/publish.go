package session

import (
	"context"
	"time"

	"fixvenue/spec/fix"
)

// Message appends one message that is no report, such as market data, under a sequence number.
type Message func(e *fix.Encoder, dst []byte, seq uint64) []byte

const (
	// pauseMessagesAt is how many unwritten bytes make such messages wait. Reports go on for longer.
	pauseMessagesAt = pauseReportsAt / 4
	// publishBlock is how many bytes of them are numbered in one step, give or take a message.
	publishBlock = 64 << 10
)

// AwaitRoom waits until the member can be sent more Messages.
func (l *Line) AwaitRoom() error { return l.awaitRoom(pauseMessagesAt) }

func (l *Line) awaitRoom(limit int) error {
	s := l.session
	s.mu.Lock()
	defer s.mu.Unlock()
	for !l.ended && (!l.reporting || l.held >= limit) {
		s.changed.Wait()
	}
	if l.ended {
		return ErrEnded
	}
	return nil
}

// Publish numbers and journals the first of messages, and returns how many, and their size. While reports are stopped
// it does nothing. The caller keeps QuickFIX/Go from numbering a message meanwhile.
func (l *Line) Publish(messages []Message) (count, size int) {
	l.numbering.Lock()
	defer l.numbering.Unlock()
	if !l.reporting {
		return 0, 0
	}
	_, next := l.Numbers()
	l.encoder.SetTime(time.Now())
	for l.scratch = l.scratch[:0]; count < len(messages) && len(l.scratch) < publishBlock; count++ {
		l.scratch = messages[count](l.encoder, l.scratch, next+uint64(count))
	}
	if l.lock() {
		l.number(l.scratch, count)
		l.session.unlock()
	}
	return count, len(l.scratch)
}

// Charge waits until the session's budget for resends and snapshots covers so many more bytes.
func (l *Line) Charge(ctx context.Context, bytes int) error {
	l.charging.Lock()
	defer l.charging.Unlock()
	for l.unbilled += bytes; l.terms.Budget != nil && l.unbilled > 0; l.unbilled -= resendBlock {
		if err := l.terms.Budget.Resending(ctx); err != nil {
			return err
		}
	}
	return nil
}
