package operate

import (
	"context"
	"time"

	"fixvenue/internal/control"
)

const (
	// hashEvery is how often a watched venue compares state hashes, for which each engine reads its whole book.
	hashEvery = time.Minute
	// hashAgain is for when an engine was not in the last comparison.
	hashAgain = 10 * time.Second
)

// Status returns the state of every node. Unless verify is set, the hashes may be old.
func (p *Panel) Status(ctx context.Context, verify bool) (*control.Status, error) {
	inspect := func(ctx context.Context, life time.Duration) (*control.Status, error) {
		return p.inspected.get(ctx, life, func(ctx context.Context) (*control.Status, error) {
			return control.Inspect(ctx, p.Cluster, p.Config.Shards)
		})
	}
	if verify {
		return inspect(ctx, fresh)
	}
	return p.glanced.get(ctx, fresh, func(ctx context.Context) (*control.Status, error) {
		inspected, err := inspect(ctx, hashEvery)
		if err != nil {
			return nil, err
		}
		status, err := control.Glance(ctx, p.Cluster, inspected)
		if err != nil || inspected.Vouches(status) {
			return status, err
		}
		if again, err := inspect(ctx, hashAgain); err == nil && again != inspected {
			return control.Glance(ctx, p.Cluster, again)
		}
		return status, nil
	})
}
