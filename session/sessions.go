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
		if l := k.liveLine(compID); l != nil {
			sum.Connected, sum.Address, sum.Since = true, l.terms.Address, l.began
		}
		all = append(all, sum)
	}
	slices.SortFunc(all, func(a, b Summary) int { return cmp.Compare(a.CompID, b.CompID) })
	return all
}

// Connected returns, in order, the sessions that have a connection to this gateway.
func (k *Keeper) Connected() []string {
	compIDs := k.connected()
	slices.Sort(compIDs)
	return compIDs
}

func (k *Keeper) connected() (compIDs []string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for compID := range k.owned {
		if k.liveLine(compID) != nil {
			compIDs = append(compIDs, compID)
		}
	}
	return compIDs
}

// liveLine returns a session's line, if it has one here that has not ended. The caller holds mu.
func (k *Keeper) liveLine(compID string) *Line {
	s := k.owned[compID]
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.loggedOn() {
		return nil
	}
	return s.line
}
