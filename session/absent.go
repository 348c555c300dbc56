package session

import (
	"context"
	"fmt"
	"slices"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/record"
)

// Misfiled returns those of some trading sessions whose orders the books hold under another firm.
func (k *Keeper) Misfiled(sessions []config.Session) []config.Session {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(sessions), func(s config.Session) bool {
		a := k.ledger.Accounts[s.CompID]
		return s.Role != config.Trading || a == nil || len(a.Firm) == 0 || string(a.Firm) == s.Firm
	})
}

// Reassign gives the books the firm and the terms of a session whose member is away, as if it had logged on and left.
// The books get that before anything that this gateway sequences afterwards.
func (k *Keeper) Reassign(ctx context.Context, terms config.Session) error {
	s, err := k.own(ctx, terms.CompID, k.Epochs)
	if err != nil {
		return err
	}
	s.mu.Lock()
	err = s.awaitEmptyDraft(ctx)
	if s.loggedOn() {
		err = ErrLoggedOn
	}
	if err != nil {
		s.mu.Unlock()
		return err
	}
	notice := fmt.Appendf(nil, "the session and its open orders pass from firm %s to firm %s", s.position.Firm, terms.Firm)
	s.position.Firm = []byte(terms.Firm)
	s.standIn(notice, terms.CancelOnDisconnect, &book.Control{Firm: terms.Firm, Terms: terms.Terms})
	if err := s.unlockAndAwait(ctx); err != nil {
		return err
	}
	return k.Flush(ctx)
}

// Withdraw cancels the open orders of a session that can no longer do so itself. The reports wait at its cursor.
func (k *Keeper) Withdraw(ctx context.Context, compID, reason string) error {
	s, err := k.own(ctx, compID, k.Epochs)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.unlock()
	s.standIn([]byte(reason), true, nil)
	return nil
}

// standIn tells the books that the member has logged on and left, and the journal why. The caller holds mu.
func (s *Session) standIn(notice []byte, cancelOnDisconnect bool, terms *book.Control) {
	s.add(&record.Entry{Kind: record.Notice, Time: Now(), Data: notice})
	s.tellBooks(book.Command{Kind: book.Logon, CancelOnDisconnect: cancelOnDisconnect, Control: terms})
	s.tellBooks(book.Command{Kind: book.Disconnect})
}
