package control

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"fixvenue/internal/coord"
	"fixvenue/standby"
)

// maxBehind is how far a standby may trail at a glance, which cannot tell a slow moment from a slow engine.
const maxBehind = time.Second

// Glance is Inspect at no cost to the engines. It takes the hashes from an earlier Inspect.
func Glance(ctx context.Context, cluster *coord.Cluster, inspected *Status) (*Status, error) {
	status, err := survey(ctx, cluster, func(ctx context.Context, cluster *coord.Cluster, nodes []coord.Node) ([]EngineStatus, error) {
		answers, err := coord.Ask[engineAnswer](ctx, cluster, nodes, engineQuestion{}, GlanceWait)
		return engineStatuses(nodes, answers), err
	}, GlanceWait)
	if err != nil {
		return nil, err
	}
	for i := range status.Engines {
		e := &status.Engines[i]
		before := inspected.find(e.node)
		e.Hash, e.LagMillis = before.Hash, before.LagMillis
	}
	status.judge(len(inspected.Shards), func(e, active EngineStatus) error {
		switch then, activeThen := inspected.find(e.node), inspected.find(active.node); {
		case e.Role == Silent:
			return e.fitToSucceed(active)
		case e.Hash != active.Hash && e.Hash != "" && active.Hash != "" && then.Seq == activeThen.Seq:
			return then.fitToSucceed(activeThen)
		case e.behind > active.behind+maxBehind:
			return fmt.Errorf("%s lags by %s", e.Node, e.behind.Round(100*time.Millisecond))
		}
		return nil
	})
	for i, then := range inspected.Shards {
		now := &status.Shards[i]
		now.Hashes, now.HashedAt, now.HashedSeq = then.Hashes, then.HashedAt, then.HashedSeq
	}
	return status, nil
}

func (s *Status) find(node coord.Node) EngineStatus {
	if i := slices.IndexFunc(s.Engines, func(e EngineStatus) bool { return e.node == node }); i >= 0 {
		return s.Engines[i]
	}
	return EngineStatus{}
}

// Vouches reports whether an inspection has a hash for every engine that answers at a later glance.
func (s *Status) Vouches(later *Status) bool {
	return !slices.ContainsFunc(later.Engines, func(e EngineStatus) bool { return e.Role != Silent && s.find(e.node).Hash == "" })
}

// witness returns the engine that has read furthest in a shard.
func (s *Status) witness(shard int) (best EngineStatus, found bool) {
	engines := s.enginesOf(shard)
	if active, found := ActiveOf(engines); found {
		return active, true
	}
	for _, e := range engines {
		if e.Role != Silent && e.Seq >= best.Seq {
			best, found = e, true
		}
	}
	return best, found
}

// Cutovers returns the latest cutovers of each shard that has an engine to ask.
func (s *Status) Cutovers(ctx context.Context, cluster *coord.Cluster) (map[int][]standby.Cutover, error) {
	nodes := map[int]coord.Node{}
	for shard := range s.Shards {
		if e, found := s.witness(shard); found {
			nodes[shard] = e.node
		}
	}
	answers, err := coord.Ask[engineAnswer](ctx, cluster, slices.Collect(maps.Values(nodes)), engineQuestion{Cutovers: true}, GlanceWait)
	cutovers := map[int][]standby.Cutover{}
	for shard, node := range nodes {
		cutovers[shard] = answers[node.ID].Cutovers
	}
	return cutovers, err
}

// View returns an instrument's depth and latest trades.
func (s *Status) View(ctx context.Context, cluster *coord.Cluster, shard int, symbol string) (standby.View, error) {
	if e, found := s.witness(shard); found {
		answers, err := coord.Ask[engineAnswer](ctx, cluster, []coord.Node{e.node}, engineQuestion{View: symbol}, engineWait)
		if answer, ok := answers[e.node.ID]; err != nil || ok && answer.Error == "" {
			return answer.View, err
		}
	}
	return standby.View{}, fmt.Errorf("no engine of shard %d answers; check `fixvenue status`", shard)
}
