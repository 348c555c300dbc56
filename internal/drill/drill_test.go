package drill

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/admin"
	"fixvenue/internal/audit/archive"
	"fixvenue/internal/audit/archive/retain"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/report"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/must"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/venue"
)

// The runs share a venue, so each after the first also meets sessions that have been used.
func TestADrillFailsOnADoctoredHistory(t *testing.T) {
	d, _ := liveDrill(t, nil)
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
		{"a report that the log does not bear out", checker.ReportsDiffer, func(h *trader.History) { h.Reports[answer(h)].AvgPx++ }},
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

func TestALiveDrillAndABustAfterAPrune(t *testing.T) {
	brokers := must.Get(kfake.NewCluster()) // the embedded log would need 64 MiB before any of it could go
	t.Cleanup(brokers.Close)
	d, operator := liveDrill(t, &config.Kafka{Brokers: brokers.ListenAddrs(), TopicPrefix: "venue", Replicas: 3})
	d.Hold = 100 * time.Millisecond
	var latest book.TradeID
	d.doctor = func(histories []*trader.History) {
		for _, h := range histories {
			for _, r := range h.Reports {
				latest = max(latest, r.TradeID)
			}
		}
	}
	expectReplay := func(want report.Outcome) {
		t.Helper()
		result := must.Get(d.Run(t.Context(), []Scenario{rotation})).Results[0]
		if replay := result.Checks[len(result.Checks)-1]; !result.Passed() || replay.Outcome != want {
			t.Fatalf("got %+v, with %v", replay, result.Breaches)
		}
	}
	bust := func(id book.TradeID) error {
		_, err := operator.Call(t.Context(), http.MethodPost, fmt.Sprintf("/trades/%d/bust", id), nil)
		return err
	}

	source := store.Source{Config: d.Venue, IndexDir: t.TempDir()}
	public, key, err := ed25519.GenerateKey(nil)
	must.Do(err)
	// Every stream can be cut once each session has reset its numbers, and checkpoints have passed that.
	for try, pruned := 1, false; !pruned; try++ {
		if try > 20 {
			t.Fatalf("busting the first trade: %v", bust(1))
		}
		expectReplay(report.Passed)
		must.Do(retain.Seal(t.Context(), source, retain.Sealing{Key: key, Now: time.Now(), Today: true, Sealed: func(*archive.File) {}}))
		cuts := must.Get(retain.Prune(t.Context(), source, []ed25519.PublicKey{public}, true)).Streams
		pruned = !slices.ContainsFunc(cuts, func(c retain.Cut) bool { return c.First == 0 }) && strings.Contains(fmt.Sprint(bust(1)), "has been pruned")
	}
	expectReplay(report.Passed)
	must.Do(bust(latest))
	must.Do(os.RemoveAll(source.ArchiveDir()))
	expectReplay(report.Skipped)
}

// liveDrill starts a venue, on the embedded log unless kafka is given. It also returns a client of its API.
func liveDrill(t *testing.T, kafka *config.Kafka) (*Drill, admin.Client) {
	t.Helper()
	files, err := sandbox.New(t.TempDir(), sandbox.Options{SnapshotEvery: 100})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = files.Close() })
	cfg, err := config.Load(files.ConfigFile)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Kafka, cfg.Admin.Tokens = kafka, []config.Token{{Name: "desk", Access: config.Operator, Secret: "sesame"}}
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
	return &Drill{Stage: Live, Rate: 2000, Progress: io.Discard, Venue: cfg, Traders: files.Traders(0, 0)},
		must.Get(admin.OverHTTP("http://"+files.Admin, "sesame", nil))
}
