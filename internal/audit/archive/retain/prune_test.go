package retain_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/audit/archive/retain"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/audit/verify"
	"fixvenue/internal/fixtest"
	"fixvenue/internal/must"
	"fixvenue/sequencer"
	"fixvenue/sequencer/kafkalog"
)

const twoFirms = `
snapshot_every: 100
instruments: [{symbol: NEW, tick: 1, lot: 1}]
sessions: [{comp_id: FIRM1, version: FIX.4.4}, {comp_id: FIRM2, version: FIX.4.2}]
`

func TestPruningTheEmbeddedLog(t *testing.T) {
	v := fixtest.New(t, twoFirms)
	must.Get(storetest.Write(v.Config.DataDir, storetest.Plan{Messages: 220_000, Sessions: 2, Burst: 64, SnapshotEvery: 10_000, Span: time.Hour}))
	testPruning(t, v)
	if _, err := os.Stat(filepath.Join(v.Config.DataDir, "log", "0000000001.wal")); !errors.Is(err, os.ErrNotExist) {
		t.Fatalf("the first file: %v", err)
	}
}

func TestPruningKafka(t *testing.T) {
	cluster := must.Get(kfake.NewCluster())
	t.Cleanup(cluster.Close)
	v := fixtest.New(t, twoFirms)
	v.Config.Kafka = &config.Kafka{Brokers: cluster.ListenAddrs(), TopicPrefix: "venue", Replicas: 3}
	for range 2 {
		_, err := store.Open(t.Context(), store.Source{Config: v.Config})
		expect(t, fmt.Sprint(err), "there is no topic venue.")
	}
	log := must.Get(kafkalog.Open(t.Context(), v.Config.Kafka, sequencer.Streams(1)))
	must.Get(storetest.Append(t.Context(), log, storetest.Plan{Messages: 3000, Sessions: 2, SnapshotEvery: 200, Span: time.Hour}))
	must.Do(log.Close())
	testPruning(t, v)
}

// testPruning prunes a running venue that has a long day behind it.
func testPruning(t *testing.T, v *fixtest.Venue) {
	source := store.Source{Config: v.Config}
	past := store.Query{To: book.Time(time.Now().Add(-time.Hour).UnixNano()), Sessions: []string{"FIRM2"}}
	before := must.Get(fingerprint(t, source, past))
	answered := answers(t, source)
	prune := func(remove bool) (journal retain.Cut) {
		must.Get(seal(t.Context(), source, time.Now(), true))
		return must.Get(retain.Prune(t.Context(), source, trusted, remove)).Streams[0]
	}
	v.Start()
	buyer, seller := v.Member("FIRM1"), v.Member("FIRM2")
	buyer.LogOn("141=Y")
	buyer.Send("35=D 11=rests 54=1 38=10 44=99 59=1")
	buyer.SkipTo("11=rests 150=0")
	buyer.LogOut()
	if cut := prune(true); cut.Records > 0 {
		t.Fatalf("what FIRM2 may still ask for has been pruned: %+v", cut)
	}

	seller.LogOn("141=Y")
	for i := range 100 { // enough for two checkpoints
		seller.Send(fmt.Sprintf("35=D 11=s%d 54=2 38=1 44=%d 59=3", i, 99+i))
		seller.SkipTo(fmt.Sprintf("11=s%d 151=0", i))
	}
	planned := prune(false)
	if cut := prune(true); planned.Records == 0 || cut.Records < planned.Records {
		t.Fatalf("planned %+v, and then pruned %+v", planned, cut)
	}
	last := seller.Received[len(seller.Received)-1].Number(34)
	if resent := seller.Resend(1, last); len(resent) != int(last)-1 {
		t.Fatalf("%d of %d messages were resent", len(resent), last)
	}
	seller.LogOut()
	v.Stop()
	v.Start()
	buyer.LogOn("")
	buyer.Expect("11=rests 150=F 32=1") // made while it was away, and before the prune
	buyer.Resend(1, 2)
	buyer.Send("35=F 11=c 41=rests 54=1")
	buyer.Expect("150=4 14=1")

	expect(t, verdict(t, source, verify.Options{}), "whole, reconciled true")
	expect(t, must.Get(fingerprint(t, source, past)), before)
	for _, from := range []store.Source{source, {Archive: source.ArchiveDir()}} {
		if got := answers(t, from); !maps.Equal(got, answered) {
			t.Errorf("the answers were %v, and are now %v", answered, got)
		}
	}

	must.Do(os.Rename(source.ArchiveDir(), filepath.Join(t.TempDir(), "elsewhere")))
	_, err := fingerprint(t, source, past)
	expect(t, fmt.Sprint(err), "add --archive")
	for question, refusal := range answers(t, source) {
		expect(t, answered[question], " rows, ")
		expect(t, refusal, "--archive")
	}
	expect(t, must.Get(fingerprint(t, source, store.Query{Partial: true, IDs: []string{"c"}})), "2 entries")
	expect(t, verdict(t, source, verify.Options{}), "in neither the live log nor the archive")
	expect(t, verdict(t, source, verify.Options{Partial: true}), "whole, reconciled false")
	_, err = seal(t.Context(), source, time.Now(), true)
	expect(t, fmt.Sprint(err), "have been pruned")
}
