package retain_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/internal/audit"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/when"
	"fixvenue/internal/must"
)

// answers puts each of an officer's questions about the first minutes of a generated history. It returns a hash of
// each answer, or the error.
func answers(t *testing.T, source store.Source) map[string]string {
	ctx, start := t.Context(), time.Date(2026, 3, 2, 14, 30, 0, 0, time.UTC)
	source.IndexDir = t.TempDir()
	r := audit.Records{Store: must.Get(store.Open(ctx, source))}
	defer func() { must.Do(r.Store.Close()) }()
	scope := audit.Scope{Span: when.Span{From: book.Time(start.Add(time.Minute).UnixNano()), To: book.Time(start.Add(3 * time.Minute).UnixNano())}, Firms: []string{"FIRM2"}}
	x, got := audit.Export{Scope: scope}, map[string]string{}
	for question, ask := range map[string]func(io.Writer) (int, error){
		"messages": func(w io.Writer) (int, error) {
			printer := message.Style{Format: sheet.CSV}.Printer(w)
			tally, err := r.Messages(ctx, audit.Search{Scope: scope}, printer.Print)
			return tally.Found, errors.Join(err, printer.Flush())
		},
		"order": func(w io.Writer) (int, error) {
			trails, err := r.Order(ctx, "FIRM2-1", audit.Scope{})
			return len(trails), errors.Join(err, audit.WriteTrails(w, sheet.CSV, time.UTC, trails))
		},
		"book": func(w io.Writer) (int, error) {
			stood, err := r.Book(ctx, "SYM0", audit.Point{Time: scope.To})
			if err != nil {
				return 0, err
			}
			return stood.WriteOrders(w, sheet.CSV, 0)
		},
		"sessions": func(w io.Writer) (int, error) { return r.WriteDaily(ctx, w, sheet.CSV, scope) },
		"orders":   func(w io.Writer) (int, error) { return r.WriteOrders(ctx, w, sheet.CSV, x) },
		"trades":   func(w io.Writer) (int, error) { return r.WriteTrades(ctx, w, sheet.CSV, x) },
		"ratios":   func(w io.Writer) (int, error) { return r.WriteRatios(ctx, w, sheet.CSV, x) },
	} {
		hash := sha256.New()
		if rows, err := ask(hash); err != nil {
			got[question] = err.Error()
		} else if got[question] = fmt.Sprintf("%d rows, %x", rows, hash.Sum(nil)); rows == 0 {
			t.Errorf("%s: the answer is empty", question)
		}
	}
	return got
}
