// Package audit answers a compliance officer's questions from a venue's records: what was said, what became of an
// order, what befell a session, how the book stood. An answer is complete for what was asked, or it is an error.
package audit

import (
	"fmt"
	"slices"
	"strings"

	"fixvenue/config"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/when"
)

// Records is a venue's history.
type Records struct {
	Store   *store.Store
	Config  *config.Venue // nil for an archive alone
	Partial bool          // make do without history that has been pruned
}

// Scope is whose records are wanted, and from when. The zero value is all of them.
type Scope struct {
	when.Span
	Sessions []string
	Firms    []string // as each session's firm was at the time
}

// Mistake is a question that cannot be answered as it was asked.
type Mistake string

func (m Mistake) Error() string { return string(m) }

func mistake(format string, values ...any) error { return Mistake(fmt.Sprintf(format, values...)) }

func (r Records) query(scope Scope) store.Query {
	return store.Query{From: scope.From, To: scope.To, Sessions: scope.Sessions, Partial: r.Partial}
}

func (s *Scope) hasFirm(firm string) bool { return len(s.Firms) == 0 || slices.Contains(s.Firms, firm) }

func (s *Scope) hasSession(session []byte) bool {
	return len(s.Sessions) == 0 || slices.Contains(s.Sessions, string(session))
}

// Describe says what the scope takes in, with any further conditions.
func (s Scope) Describe(conditions ...string) string {
	var phrases []string
	if len(s.Firms) > 0 {
		phrases = append(phrases, "of firm "+strings.Join(s.Firms, " or "))
	}
	if len(s.Sessions) > 0 {
		phrases = append(phrases, "of session "+strings.Join(s.Sessions, " or "))
	}
	if phrases == nil {
		phrases = append(phrases, "of any session")
	}
	return strings.Join(append(append(phrases, conditions...), s.String()), ", ")
}
