package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"fixvenue/internal/coord"
)

// Rotation is a request to make one of a shard's standbys active.
type Rotation struct {
	Shard int
	To    string // a node's name; empty for the fittest standby
	// Step is told of each step.
	Step func(string)
}

const (
	// maxLag is the longest that a target may take to catch up, because members would wait as long again.
	maxLag = 100 * time.Millisecond
	// lagTries keeps one slow moment from refusing a rotation.
	lagTries = 3
)

var errLags = errors.New("lags")

// Order is an operator's rotation.
type Order struct {
	Shards           []int
	To               string
	Operator, Reason string
	Step             func(string)
}

// CarryOut rotates each shard in turn, and stops at the first that fails. It needs a gateway only for the journal's
// record of who asked, and goes on without one.
func (o Order) CarryOut(ctx context.Context, cluster *coord.Cluster) error {
	for _, shard := range o.Shards {
		notice := fmt.Sprintf("%s asked to rotate shard %d: %s", o.Operator, shard, cmp.Or(o.Reason, "no reason given"))
		if err := journal(ctx, cluster, notice); err != nil {
			o.Step(fmt.Sprintf("shard %d: the journal may not say who asked for this: %v", shard, err))
		}
		if err := Rotate(ctx, cluster, Rotation{Shard: shard, To: o.To, Step: o.Step}); err != nil {
			return err
		}
	}
	return nil
}

// Rotate carries out a rotation. If it fails before the target's claim, the old engine stays active; after it,
// failover applies.
func Rotate(ctx context.Context, cluster *coord.Cluster, r Rotation) error {
	step := func(format string, args ...any) {
		r.Step(fmt.Sprintf("shard %d: ", r.Shard) + fmt.Sprintf(format, args...))
	}
	active, target, err := r.choose(ctx, cluster)
	for try := 1; errors.Is(err, errLags) && try < lagTries; try++ {
		active, target, err = r.choose(ctx, cluster)
	}
	if err != nil {
		return fmt.Errorf("shard %d was not rotated: %w", r.Shard, err)
	}
	step("%s is active at epoch %d", active.Node, active.Epoch)
	step("%s has caught up, in %.1f ms", target.Node, target.LagMillis)
	step("both have state hash %s at sequence number %d", target.Hash, target.Seq)
	step("asking %s to take over", target.Node)
	start := time.Now()
	answers, err := coord.Ask[engineAnswer](ctx, cluster, []coord.Node{target.node}, engineQuestion{Succeed: active.Epoch}, answerWait)
	answer, answered := answers[target.node.ID]
	switch {
	case !answered:
		return fmt.Errorf("shard %d: %s may or may not have taken over, so check `fixvenue status`: %w", r.Shard, target.Node, cmp.Or(err, errors.New("it did not answer")))
	case answer.Error != "":
		return fmt.Errorf("shard %d: %s did not take over: %s", r.Shard, target.Node, answer.Error)
	}
	step("%s is active at epoch %d, after %s; %s is a standby", target.Node, answer.Epoch, time.Since(start).Round(100*time.Microsecond), active.Node)
	return nil
}

func (r Rotation) choose(ctx context.Context, cluster *coord.Cluster) (active, target EngineStatus, err error) {
	nodes, err := cluster.Nodes(ctx)
	if err != nil {
		return active, target, err
	}
	engines, err := probeEngines(ctx, cluster, only(nodes, func(n coord.Node) bool { return n.Kind == coord.Engine && n.Shard == r.Shard }))
	if err != nil {
		return active, target, err
	}
	return r.pick(engines)
}

func (r Rotation) pick(engines []EngineStatus) (active, target EngineStatus, err error) {
	active, found := ActiveOf(engines)
	standbys := only(engines, func(e EngineStatus) bool { return e.node != active.node && (r.To == "" || e.Node == r.To) })
	switch {
	case !found:
		return active, target, errors.New("no active engine answers; a standby takes over by itself, so check `fixvenue status`")
	case r.To == active.Node:
		return active, target, fmt.Errorf("%s is already active", r.To)
	case len(standbys) == 0 && r.To != "":
		var names []string
		for _, e := range engines {
			names = append(names, e.Node)
		}
		return active, target, fmt.Errorf("it has no engine named %q, only %s", r.To, strings.Join(names, ", "))
	case len(standbys) == 0:
		return active, target, errors.New("it has no standby; start one with `fixvenue engine`")
	}
	slices.SortStableFunc(standbys, func(a, b EngineStatus) int { return cmp.Compare(a.LagMillis, b.LagMillis) })
	for _, target := range standbys {
		unfit := target.fitToSucceed(active)
		if unfit == nil {
			return active, target, nil
		}
		err = errors.Join(err, unfit)
	}
	return active, target, err
}

func (e EngineStatus) fitToSucceed(active EngineStatus) error {
	switch {
	case e.Role == Silent:
		return fmt.Errorf("%s does not answer", e.Node)
	case e.Hash == "":
		return fmt.Errorf("%s %w by %d commands, and did not catch up within %s", e.Node, errLags, e.Lag, engineWait)
	case active.Hash == "" || e.Seq != active.Seq:
		return fmt.Errorf("%s %w, so the state of %s cannot be compared with it", active.Node, errLags, e.Node)
	case e.Hash != active.Hash:
		return fmt.Errorf("%s has state hash %s at sequence number %d, where %s has %s; restart it to load the latest snapshot",
			e.Node, e.Hash, e.Seq, active.Node, active.Hash)
	case e.LagMillis > active.LagMillis+float64(maxLag.Milliseconds()):
		return fmt.Errorf("%s %w by %d commands, or %.0f ms; the most is %s behind the active engine", e.Node, errLags, e.Lag, e.LagMillis, maxLag)
	}
	return nil
}
