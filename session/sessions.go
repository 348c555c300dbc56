package session

import (
	"cmp"
	"slices"

	"fixvenue/book"
	"fixvenue/spec/fix"
)

// Summary is where a session stands. The numbers are the journal's, so every gateway has them.
type Summary struct {
	CompID          string
	NextIn, NextOut uint64
	Unanswered      int
	Dialect         fix.Dialect // of what it has been sent

	// Set only at the gateway that has its connection.
	Connected bool
	Address   string
	Since     book.Time
}

// Sessions returns every session that the journal has, by CompID.
func (k *Keeper) Sessions() []Summary {
	k.mu.Lock()
	defer k.mu.Unlock()
	all := make([]Summary, 0, len(k.ledger.Accounts))
	for compID, a := range k.ledger.Accounts {
		sum := Summary{CompID: compID, NextIn: a.NextIn, NextOut: a.NextOut, Dialect: fix.Dialect(a.Dialect)}
		for _, cursor := range a.Cursors {
			sum.Unanswered += cursor.Unanswered
		}
		if s := k.owned[compID]; s != nil {
			s.mu.Lock()
			if l := s.line; l != nil && !l.ended {
				sum.Connected, sum.Address, sum.Since = true, l.terms.Address, l.began
			}
			s.mu.Unlock()
		}
		all = append(all, sum)
	}
	slices.SortFunc(all, func(a, b Summary) int { return cmp.Compare(a.CompID, b.CompID) })
	return all
}

// Connected returns the sessions that have a connection to this gateway.
func (k *Keeper) Connected() (compIDs []string) {
	for _, s := range k.Sessions() {
		if s.Connected {
			compIDs = append(compIDs, s.CompID)
		}
	}
	return compIDs
}
