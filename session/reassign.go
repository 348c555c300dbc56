package session

import (
	"context"
	"fmt"
	"slices"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/wake"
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
	// A section names one firm, so it must hold nothing from before the change.
	err = wake.Until(ctx, &s.changed, func() bool { return s.lost != nil || len(s.open.entries) == 0 })
	if s.line != nil && !s.line.ended {
		err = ErrLoggedOn
	}
	if err != nil {
		s.mu.Unlock()
		return err
	}
	notice := fmt.Appendf(nil, "the session and its open orders pass from firm %s to firm %s", s.position.Firm, terms.Firm)
	s.position.Firm = []byte(terms.Firm)
	s.add(&record.Entry{Kind: record.Notice, Time: Now(), Data: notice})
	s.tellBooks(book.Command{Kind: book.Logon, CancelOnDisconnect: terms.CancelOnDisconnect, Control: &book.Control{Firm: terms.Firm, Terms: terms.Terms}})
	s.tellBooks(book.Command{Kind: book.Disconnect})
	if err := s.unlockAndAwait(ctx); err != nil {
		return err
	}
	return k.Flush(ctx)
}
