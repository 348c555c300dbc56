package control

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/book"
	"fixvenue/internal/admission"
	"fixvenue/internal/coord"
	"fixvenue/internal/wake"
	"fixvenue/session"
	"fixvenue/spec/record"
)

// gatewayQuestion asks a gateway who is logged on, and perhaps more.
type gatewayQuestion struct {
	Limits int    `json:"limits,omitempty"` // the page wanted, from 1
	Notice string `json:"notice,omitempty"` // to journal
}

type gatewayAnswer struct {
	Address  string            `json:"address"`
	Sessions []string          `json:"sessions"`
	Limits   []admission.State `json:"limits,omitempty"`
	Error    string            `json:"error,omitempty"`
}

const (
	// holderWait is how long a session's owner has to say that its member is still there.
	holderWait = 500 * time.Millisecond
	sweepEvery = 500 * time.Millisecond
)

// ServeGateway lists a gateway, answers for it, and fences the sessions of gateways that have gone, until ctx ends.
func ServeGateway(ctx context.Context, cluster *coord.Cluster, node coord.Node, keeper *session.Keeper, guard *admission.Guard, address func() string, listed func()) {
	var sweeping sync.WaitGroup
	sweeping.Go(func() { sweep(ctx, cluster, keeper) })
	serve(ctx, cluster, node, listed, func(ctx context.Context, q gatewayQuestion) gatewayAnswer {
		answer := gatewayAnswer{Address: address(), Sessions: keeper.Connected()}
		ctx, cancel := context.WithTimeout(ctx, engineWait)
		defer cancel()
		var err error
		switch {
		case q.Limits > 0:
			states := guard.States()
			answer.Limits = states[min(len(states), (q.Limits-1)*limitsPage):min(len(states), q.Limits*limitsPage)]
		case q.Notice != "":
			err = keeper.Note(ctx, nil, record.Entry{Kind: record.Notice, Time: session.Now(), Data: []byte(q.Notice)})
		}
		if err != nil {
			answer.Error = err.Error()
		}
		return answer
	})
	sweeping.Wait()
}

// Courteous gives out sessions' epochs, but not while a session's owner answers that its member is connected.
// An owner that is dead or paused says nothing, so the member need not wait for its lease.
type Courteous struct{ *coord.Cluster }

// Claim implements session.Epochs.
func (c Courteous) Claim(ctx context.Context, key, node string, floor book.Epoch) (book.Epoch, error) {
	return c.ClaimIf(ctx, key, node, floor, func(owner coord.Owner) error {
		holder, alive, err := findNode(ctx, c.Cluster, owner.Node)
		if !alive {
			return err
		}
		answers, err := coord.Ask[gatewayAnswer](ctx, c.Cluster, []coord.Node{holder}, gatewayQuestion{}, holderWait)
		if slices.ContainsFunc(answers[holder.ID].Sessions, func(compID string) bool { return coord.SessionKey(compID) == key }) {
			return fmt.Errorf("%w at gateway %s", session.ErrLoggedOn, holder.Name)
		}
		return err
	})
}

// heir gives out a session's epoch only while it still belongs to one owner, so that it never takes a session from
// the gateway where its member has just logged on.
type heir struct {
	*coord.Cluster
	of coord.Owner
}

var errTaken = errors.New("another gateway has it by now")

func (h heir) Claim(ctx context.Context, key, node string, floor book.Epoch) (book.Epoch, error) {
	return h.ClaimIf(ctx, key, node, floor, func(owner coord.Owner) error {
		if owner != h.of {
			return errTaken
		}
		return nil
	})
}

// sweep takes over the sessions of gateways that are gone, which settles their requests and fires cancel on disconnect.
// An owner has to be missing several times running, since after an outage of etcd live nodes need a moment to return.
func sweep(ctx context.Context, cluster *coord.Cluster, keeper *session.Keeper) {
	const misses = 3
	missed := map[string]int{}
	var settled int64 // a revision of etcd that has no orphans
	for wake.AtNext(ctx, sweepEvery) == nil {
		revision, err := cluster.Revision(ctx)
		var orphans map[string]coord.Owner
		if err == nil && revision != settled {
			if orphans, err = findOrphans(ctx, cluster); err == nil && len(orphans) == 0 {
				settled = revision
			}
		}
		before := missed
		missed = map[string]int{}
		var fencing errgroup.Group
		fencing.SetLimit(32)
		for compID, owner := range orphans {
			if missed[owner.Node] = before[owner.Node] + 1; missed[owner.Node] < misses || owner.Node == keeper.Node {
				continue
			}
			fencing.Go(func() error {
				if err := keeper.Inherit(ctx, compID, heir{cluster, owner}); err == nil {
					keeper.Logger.Info("fenced a session whose gateway has gone", "session", compID, "gateway", owner.Node)
				}
				return nil // the next look finds whatever is left
			})
		}
		_ = fencing.Wait()
	}
}

// findOrphans reads the owners before the nodes, so that a gateway that has just started is not taken for gone.
func findOrphans(ctx context.Context, cluster *coord.Cluster) (map[string]coord.Owner, error) {
	owners, err := cluster.SessionOwners(ctx)
	if err != nil {
		return nil, err
	}
	nodes, err := cluster.Nodes(ctx)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(owners, func(_ string, owner coord.Owner) bool {
		return slices.ContainsFunc(nodes, func(n coord.Node) bool { return n.ID == owner.Node })
	})
	return owners, nil
}
