package crash

import (
	"testing"

	"fixvenue/internal/sandbox"
)

func TestAFullDiskAcknowledgesNothingAndSaysWhy(t *testing.T) {
	r := newTradingRig(t, sandbox.Options{Shards: 2})
	r.await(r.crowd.Settle)
	// The room that is left ends in the middle of some commit. It is more than the embedded etcd ever writes.
	r.must(r.process.LimitFiles(uint64(len(r.written())) + 1<<20 + 3))
	for _, member := range r.crowd {
		member.Trade()
	}
	r.expectExit(r.process, 1, r.venue.LogDir(), "could not write", "file too large")
	r.up()
	r.audit()
}
