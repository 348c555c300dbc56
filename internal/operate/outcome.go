package operate

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"fixvenue/book"
	"fixvenue/internal/roster"
	"fixvenue/session"
)

// By is who makes a change, and why.
type By struct {
	Operator, Reason string
}

const maxReason = 500

// Check refuses a reason that the journal should not take.
func (b By) Check() error {
	if len(b.Reason) > maxReason || strings.ContainsFunc(b.Reason, unicode.IsControl) || !utf8.ValidString(b.Reason) {
		return Refuse(Invalid, "the reason is too long, has a control character, or is not UTF-8; write one line of at most %d bytes", maxReason)
	}
	return nil
}

// Done is a durable change.
type Done struct {
	Message  string   `json:"message"`
	Canceled *int64   `json:"canceled,omitempty"`
	Steps    []string `json:"steps,omitempty"`
}

func done(format string, args ...any) Done { return Done{Message: fmt.Sprintf(format, args...)} }

// Refusal is a request that changed nothing. After any other error, a change may or may not have been made.
type Refusal struct {
	Kind Kind
	error
}

// Kind is why a request was refused.
type Kind int

// The kinds of refusal.
const (
	Invalid  Kind = iota // it could never work
	Unknown              // it names something that there is not
	Conflict             // the venue's state forbids it
)

// Refuse returns a Refusal.
func Refuse(kind Kind, format string, args ...any) error {
	return Refusal{kind, fmt.Errorf(format, args...)}
}

func invalid(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, roster.ErrExists):
		return Refusal{Conflict, err}
	}
	return Refusal{Invalid, err}
}

func refusedByBook(err error) error {
	refusal, refused := errors.AsType[session.Refusal](err)
	switch {
	case !refused:
		return err
	case refusal.Reason == book.UnknownSymbol || refusal.Reason == book.UnknownTrade:
		return Refusal{Unknown, err}
	}
	return Refusal{Conflict, err}
}
