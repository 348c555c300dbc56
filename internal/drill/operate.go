package drill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"fixvenue/internal/control"
	"fixvenue/internal/coord"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/wake"
)

// operate acts on the venue as an operator's tool does, with a connection of its own.
func (r *run) operate(ctx context.Context, act func(*coord.Cluster) error) error {
	cluster, leave, err := coord.Reach(ctx, r.venue, quiet)
	if err != nil {
		return err
	}
	defer leave()
	return act(cluster)
}

// insist calls try until it succeeds, and otherwise returns the last failure that was not for want of time.
func insist(ctx context.Context, try func() error) (failure error) {
	for {
		err := try()
		if failure == nil || ctx.Err() == nil {
			failure = err
		}
		if err == nil || wake.Sleep(ctx, 100*time.Millisecond) != nil {
			return failure
		}
	}
}

// look waits until the venue is whole. A live one that is not gets no second chance, since that is no time for a drill.
func look(ctx context.Context, r *run) error {
	try := func() error {
		return r.operate(ctx, func(cluster *coord.Cluster) error {
			status, err := control.Inspect(ctx, cluster, r.venue.Shards)
			if err != nil {
				return err
			}
			r.status = status
			return r.missing(status)
		})
	}
	if r.Stage == Live && r.crowd == nil {
		return try()
	}
	return insist(ctx, try)
}

// missing returns what keeps a venue from being whole. Unequal state hashes are among the problems.
func (r *run) missing(status *control.Status) error {
	if len(status.Problems) > 0 {
		return fmt.Errorf("the venue has problems: %s", strings.Join(status.Problems, "; "))
	}
	if r.Stage != Cluster {
		return nil
	}
	for _, n := range r.cluster.Of(sandbox.Gateway) {
		if !slices.ContainsFunc(status.Gateways, func(g control.GatewayStatus) bool { return g.Node == n.Name && g.Role == control.Gateway }) {
			return errors.New("gateway " + n.Name + " does not answer")
		}
	}
	return nil
}

func inspect(ctx context.Context, r *run) error {
	if err := look(ctx, r); err != nil {
		return err
	}
	r.note("every shard has an active engine and a standby, with equal state hashes")
	return nil
}

// shard is the one that is rotated: the test symbol's, on a live venue.
func (r *run) shard() int { return r.configs[0].Instruments[0].Shard }

func (r *run) rotate(ctx context.Context, shard int) error {
	return r.operate(ctx, func(cluster *coord.Cluster) error {
		return control.Rotate(ctx, cluster, control.Rotation{Shard: shard, Step: func(step string) { r.note("%s", step) }})
	})
}

func rotate(ctx context.Context, r *run) error {
	r.strike("", "rotating shard %d", r.shard())
	return rotateWhenAble(ctx, r)
}

// rotateWhenAble asks again after a refusal, as an operator would: a standby may lag for a moment.
func rotateWhenAble(ctx context.Context, r *run) error {
	const tries = 5
	for try := 1; ; try++ {
		err := r.rotate(ctx, r.shard())
		if err == nil || try == tries || ctx.Err() != nil {
			return err
		}
		r.note("%v", err)
		if err := wake.Sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}

// activate makes one engine of a pair the active one of every shard.
func activate(node string) step {
	return func(ctx context.Context, r *run) error {
		return insist(ctx, func() error {
			if err := look(ctx, r); err != nil {
				return err
			}
			for _, e := range r.status.Engines {
				if e.Role != control.Active || e.Node == node {
					continue
				}
				if err := cmp.Or(r.rotate(ctx, e.Shard), trade(ctx, r)); err != nil {
					return err
				}
			}
			return nil
		})
	}
}
