package audit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fixvenue/book"
	"fixvenue/internal/audit/store"
)

// firms tells whose each entry of the journal is. A session's own sections name its firm. An entry that is only
// about a session, such as a refused logon, goes by the last section seen, or else by the configuration.
type firms map[string]string

func (r Records) firms() firms {
	f := firms{}
	if r.Config != nil {
		for _, session := range r.Config.Sessions {
			f[session.CompID] = session.Firm
		}
	}
	return f
}

func (f firms) of(e *store.Entry) string {
	firm := f[string(e.Session)]
	if own := e.Section.Firm; len(own) > 0 && string(own) != firm {
		firm = string(own)
		f[string(e.Session)] = firm
	}
	return firm
}

// firmsFor adds, where the answer depends on it, the sessions that no configuration names.
func (r Records) firmsFor(ctx context.Context, scope Scope) (firms, error) {
	f := r.firms()
	if len(scope.Firms) == 0 || scope.From == 0 {
		return f, nil
	}
	earlier, err := r.sample(ctx, store.Query{To: scope.From, Backward: true})
	maps.Copy(f, earlier.firms)
	return f, err
}

// sampleSize bounds the entries read to learn who is on the venue.
const sampleSize = 100_000

type sample struct {
	firms firms
	first book.Time // of the first entry met
}

func (r Records) sample(ctx context.Context, q store.Query) (sample, error) {
	s, seen := sample{firms: firms{}}, 0
	q.Partial = true
	err := r.Store.Entries(ctx, q, func(e *store.Entry) error {
		if s.firms[string(e.Session)] == "" {
			s.firms.of(e)
		}
		if seen++; seen == 1 {
			s.first = e.Time
		} else if seen == sampleSize {
			return store.Stop
		}
		return nil
	})
	return s, err
}

// Hints says why a scope may have held nothing: when the records run, and whose they are.
func (r Records) Hints(ctx context.Context, scope Scope) ([]string, error) {
	oldest, errOldest := r.sample(ctx, store.Query{})
	newest, err := r.sample(ctx, store.Query{Backward: true})
	if err := errors.Join(errOldest, err); err != nil {
		return nil, err
	}
	if newest.first == 0 {
		return []string{"The journal is empty."}, nil
	}
	hints := []string{fmt.Sprintf("The journal runs from %s to %s.", scope.Format(oldest.first), scope.Format(newest.first))}
	var sessions, names []string
	for _, known := range []firms{r.firms(), oldest.firms, newest.firms} {
		sessions, names = slices.AppendSeq(sessions, maps.Keys(known)), slices.AppendSeq(names, maps.Values(known))
	}
	return slices.Concat(hints, unknown("session", scope.Sessions, sessions), unknown("firm", scope.Firms, names)), nil
}

func unknown(kind string, asked, known []string) (hints []string) {
	slices.Sort(known)
	known = slices.Compact(known)
	for _, name := range asked {
		if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) }); i < 0 {
			hints = append(hints, fmt.Sprintf("%s is not among the %ss seen, which include %s.", name, kind, strings.Join(known[:min(len(known), 20)], ", ")))
		} else if !slices.Contains(known, name) {
			hints = append(hints, fmt.Sprintf("Capitals matter: the %s is %s.", kind, known[i]))
		}
	}
	return hints
}
