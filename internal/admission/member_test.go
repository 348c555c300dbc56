package admission

import (
	"log/slog"
	"testing"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/simlog"
	"fixvenue/session"
	"fixvenue/throttle"
)

// admitter returns the whole decision on an order: the clock, both breakers and the session's budget.
func admitter(tb testing.TB) func() {
	log, cfg := simlog.New(), config.Demo()
	keeper, err := session.Open(tb.Context(), session.Options{Shards: 1, Log: log, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		tb.Fatal(err)
	}
	cfg.Sessions[0].Throttle.Orders = throttle.Limit{Rate: 1e9}.WithDefaults()
	m, ctx := New(cfg, keeper, nil).Member(cfg.Sessions[0].CompID), tb.Context()
	order := &book.Command{Kind: book.NewOrder, Symbol: []byte("AAPL")}
	return func() {
		if verdict := m.Admit(ctx, order, 0); verdict != (Verdict{}) {
			tb.Fatal(verdict)
		}
	}
}

func TestAdmittingAllocatesNothing(t *testing.T) {
	if allocs := testing.AllocsPerRun(1000, admitter(t)); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func BenchmarkAdmit(b *testing.B) {
	admit := admitter(b)
	for b.Loop() {
		admit()
	}
}
