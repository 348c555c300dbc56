//go:build cluster

package cluster

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	"fixvenue/book"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
	"fixvenue/sequencer"
)

func testUpSurvivesKills(t *testing.T, under *services.Services) {
	up := &sandbox.Node{Name: "venue", Kind: sandbox.Up}
	r := newRig(t, sandbox.Options{Shards: 2, SnapshotEvery: 500, Secure: true, Services: under}, []*sandbox.Node{up})
	seed := rand.Uint64()
	t.Logf("seed %d", seed)
	crowd := trader.Gather(r.ctx, r.Traders(seed, 2*time.Second)...)
	for kill := range 5 {
		r.must(crowd.Trade(r.ctx, 200))
		r.must(up.Kill())
		if kill%2 == 1 {
			r.must(os.RemoveAll(r.DataDir)) // a new machine: all that matters is in Kafka
		}
		r.must(r.Revive(r.ctx))
	}
	r.must(crowd.Trade(r.ctx, 200))
	for _, h := range r.audit(crowd) {
		if !slices.ContainsFunc(h.Reports, func(r trader.Report) bool { return r.Kind == book.Traded }) {
			t.Errorf("%s never traded", h.CompID)
		}
	}
	r.must(r.Stop(r.ctx))
	log := r.log()
	for _, stream := range sequencer.Streams(r.Shards) {
		if end, err := log.End(r.ctx, stream); err != nil || end == 0 {
			t.Errorf("%s ends at %d (%v), so the run did not exercise it", stream, end, err)
		}
	}
}

func testEtcdPassword(t *testing.T, under *services.Services) {
	stranger := services.Etcd{Addresses: under.Etcd.Addresses, Security: services.Security{TLS: under.Etcd.TLS}}
	err := stranger.Admin(t.Context(), 0, func(client *clientv3.Client) error {
		_, err := client.Put(t.Context(), "key", "value")
		return err
	})
	if !errors.Is(err, rpctypes.ErrPermissionDenied) {
		t.Errorf("a write with no password returned %v", err)
	}
}
