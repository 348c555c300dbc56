//go:build cluster

package cluster

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fixvenue/internal/audit/archive/retain"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
	"fixvenue/sequencer"
)

func TestTheRecordIsProvedSealedAndPrunedWhileTheClusterTrades(t *testing.T) {
	r := newRig(t, sandbox.Options{Shards: 1, SnapshotEvery: 200, Secure: true, Services: start(t, services.Options{Members: 1, Secure: true})}, sandbox.Pairs())
	key := filepath.Join(t.TempDir(), "key")
	trust := " --public-key " + key + ".pub"
	r.expect(0, "audit keygen "+key)
	crowd := trader.Gather(r.ctx, r.Traders(1, 2*time.Second)...)
	r.must(crowd.Trade(r.ctx, 300))
	asked := r.inquire()
	digest := strings.TrimSpace(r.expect(0, "audit digest"))
	r.expect(0, "audit archive --today --key "+key, "Sealed ")

	var pruning retain.Pruning
	r.must(json.Unmarshal([]byte(r.expect(0, "audit prune --delete --json"+trust)), &pruning))
	if journal := pruning.Streams[0]; !strings.Contains(journal.HeldBy, "may ask for a resend") {
		t.Errorf("the journal's cut is %+v", journal)
	}
	if first, err := sequencer.First(r.ctx, r.log(), sequencer.Stream{Topic: sequencer.Commands}); first == 0 {
		t.Fatalf("no command was pruned: %v, %+v", err, pruning)
	}

	active, _ := r.whole()
	r.must(active.Kill())
	r.must(r.Of(sandbox.Gateway)[0].Kill())
	r.must(crowd.Trade(r.ctx, 50))
	r.must(r.Revive(r.ctx))
	r.whole()
	r.expect(0, "audit verify --digest "+digest+trust, "Reconciled:")
	r.must(crowd.Settle(r.ctx))
	r.must(crowd.Reread(r.ctx))
	r.report(checker.Check(crowd.Stop(r.ctx)))
	r.expect(0, "audit verify"+trust, "Reconciled:")
	for question, before := range asked {
		if now := r.expect(0, question); now != before {
			t.Errorf("%s gave\n%s\nand after the prune\n%s", question, before, now)
		}
	}
	r.expect(0, "audit sessions", "cutover", "its gateway failed")
}

// inquire puts an officer's questions about the trading so far, and returns their answers.
func (r *rig) inquire() map[string]string {
	r.Helper()
	var trade struct {
		Time, Symbol, Buyer string
		Sequence            string
		BuyerOrderID        string `json:"buyer_order_id"`
	}
	for line := range strings.Lines(r.expect(0, "audit export trades --format jsonl", "trade_id")) {
		if strings.HasPrefix(line, "{") {
			r.must(json.Unmarshal([]byte(line), &trade)) // the last is kept
		}
	}
	until := " --to " + trade.Time + " --firm " + trade.Buyer
	answers := map[string]string{}
	for question, phrase := range map[string]string{
		"audit messages --type Logon" + until:                    "HeartBtInt",
		"audit sessions" + until:                                 "connected",
		"audit export orders --to " + trade.Time:                 "NEWO",
		"audit export ratios --to " + trade.Time:                 trade.Symbol,
		"audit book " + trade.Symbol + " --at " + trade.Sequence: "after command " + trade.Sequence,
	} {
		answers[question] = r.expect(0, question, phrase)
	}
	r.expect(0, "audit order "+trade.BuyerOrderID, "traded", "ExecutionReport")
	return answers
}
