// Package control is how operators and nodes act on a running venue: status, rotation, and the hand-over of sessions
// between gateways. It all goes through etcd, so it is the same for a cluster and for one process.
package control

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"fixvenue/book"
	"fixvenue/internal/coord"
	"fixvenue/internal/metrics"
	"fixvenue/standby"
)

// engineQuestion asks an engine for its status, and for one thing more at most.
type engineQuestion struct {
	Probe    string     `json:"probe,omitempty"`
	Succeed  book.Epoch `json:"succeed,omitempty"` // the epoch to take over from
	Cutovers bool       `json:"cutovers,omitempty"`
	View     string     `json:"view,omitempty"` // a symbol
}

type engineAnswer struct {
	standby.Status
	Cutovers []standby.Cutover `json:"cutovers,omitempty"`
	View     standby.View      `json:"view,omitzero"`
	Alerts   []metrics.Alert   `json:"alerts,omitempty"` // of its process
	Error    string            `json:"error,omitempty"`
}

const (
	// engineWait is how long an engine may take to reach a probe or to take over.
	engineWait = 2 * time.Second
	// answerWait leaves time on top of that to hash a large book.
	answerWait = 2 * engineWait
	// GlanceWait is for questions that take a node no time to answer.
	GlanceWait = time.Second

	viewLevels = 20
)

// ServeEngine lists an engine and answers for it until ctx ends.
func ServeEngine(ctx context.Context, cluster *coord.Cluster, node coord.Node, engine *standby.Engine, alerts func() []metrics.Alert, listed func()) {
	serve(ctx, cluster, node, listed, func(ctx context.Context, q engineQuestion) (answer engineAnswer) {
		briefly, cancel := context.WithTimeout(ctx, engineWait)
		defer cancel()
		var err error
		switch {
		case q.Probe != "":
			return engineAnswer{Status: engine.Probe(briefly, q.Probe)}
		case q.Cutovers:
			answer.Cutovers = engine.History().Cutovers
		case q.View != "":
			answer.View, err = engine.View(briefly, q.View, viewLevels)
		case q.Succeed != 0:
			if err = engine.Succeed(ctx, q.Succeed); err == nil {
				engine.Logger.Info("rotated in; this engine is active", "epoch", engine.Status().Epoch)
			}
		default:
			answer.Alerts = alerts()
		}
		if answer.Status = engine.Status(); err != nil {
			answer.Error = err.Error()
		}
		return answer
	})
}

func serve[Q, A any](ctx context.Context, cluster *coord.Cluster, node coord.Node, listed func(), answer func(context.Context, Q) A) {
	var attending sync.WaitGroup
	attending.Go(func() { cluster.Attend(ctx, node, listed) })
	coord.Answer(ctx, cluster, node, answer)
	attending.Wait()
}

// TakeVacantShard makes an engine active at once if no live node holds its shard. Otherwise it stands by.
func TakeVacantShard(ctx context.Context, cluster *coord.Cluster, engine *standby.Engine) error {
	owner, err := cluster.Owner(ctx, coord.ShardKey(engine.Shard))
	if err != nil {
		return err
	}
	if _, alive, err := findNode(ctx, cluster, owner.Node); err != nil || alive {
		return err
	}
	if err := engine.Inherit(ctx, owner.Epoch); !errors.Is(err, standby.ErrOvertaken) {
		return err
	}
	return nil
}

func findNode(ctx context.Context, cluster *coord.Cluster, id string) (coord.Node, bool, error) {
	nodes, err := cluster.Nodes(ctx)
	if i := slices.IndexFunc(nodes, func(n coord.Node) bool { return n.ID == id }); i >= 0 {
		return nodes[i], true, nil
	}
	return coord.Node{}, false, err
}
