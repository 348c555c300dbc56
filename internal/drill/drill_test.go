package drill

import (
	"context"
	"io"
	"slices"
	"testing"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/venue"
)

// The runs share a venue, so each after the first also meets sessions that have been used.
func TestADrillFailsOnADoctoredHistory(t *testing.T) {
	d := liveDrill(t)
	answer := func(h *trader.History) int {
		return slices.IndexFunc(h.Reports, func(r trader.Report) bool { return r.Kind == book.Accepted })
	}
	for _, c := range []struct {
		name   string
		want   checker.Rule
		doctor func(*trader.History)
	}{
		{"a lost answer", checker.Unanswered, func(h *trader.History) { h.Reports = slices.Delete(h.Reports, answer(h), answer(h)+1) }},
		{"a doubled answer", checker.AnsweredTwice, func(h *trader.History) { h.Reports = append(h.Reports, h.Reports[answer(h)]) }},
		{"a disconnect", checker.Noticed, func(h *trader.History) { h.Connections = append(h.Connections, h.Connections[0]) }},
		{"a duplicate", checker.Noticed, func(h *trader.History) { h.Messages[1].PossDup = true }},
		{"a refusal", checker.Noticed, func(h *trader.History) { h.Reports[0].Reason = book.ShardUnavailable }},
		{"honest", "", func(h *trader.History) {
			if open := h.OpenOrders(); len(open) > 0 {
				t.Errorf("the drill left %+v", open)
			}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			d.doctor = func(histories []*trader.History) { c.doctor(histories[0]) }
			evidence, err := d.Run(t.Context(), []Scenario{rotation})
			if err != nil {
				t.Fatal(err)
			}
			breaches := evidence.Results[0].Breaches
			found := slices.ContainsFunc(breaches, func(b checker.Breach) bool { return b.Rule == c.want })
			if honest := c.want == ""; evidence.Passed != honest || found == honest {
				t.Errorf("passed is %t, with %v", evidence.Passed, breaches)
			}
		})
	}
}

func liveDrill(t *testing.T) *Drill {
	t.Helper()
	files, err := sandbox.New(t.TempDir(), sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = files.Close() })
	cfg, err := config.Load(files.ConfigFile)
	if err != nil {
		t.Fatal(err)
	}
	ready, serving := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() {
		defer serving()
		stopped <- (&venue.Venue{Config: cfg, Logger: quiet, Ready: func(_, _ string) { serving() }}).Run(t.Context())
	}()
	t.Cleanup(func() {
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	<-ready.Done()
	return &Drill{Stage: Live, Rate: 2000, Progress: io.Discard, Venue: cfg, Traders: files.Traders(0, 0)}
}
