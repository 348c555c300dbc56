package control

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/book"
	"fixvenue/internal/coord"
)

// Inspect asks every node of a venue for its state, and has each engine hash its book.
func Inspect(ctx context.Context, cluster *coord.Cluster, shards int) (*Status, error) {
	status, err := survey(ctx, cluster, probeEngines, engineWait)
	if err != nil {
		return nil, err
	}
	status.judge(shards, EngineStatus.fitToSucceed)
	return status, nil
}

type engineSurvey func(context.Context, *coord.Cluster, []coord.Node) ([]EngineStatus, error)

func survey(ctx context.Context, cluster *coord.Cluster, inspectEngines engineSurvey, patience time.Duration) (*Status, error) {
	nodes, err := cluster.Nodes(ctx)
	if err != nil {
		return nil, err
	}
	status := &Status{CompID: cluster.CompID, Problems: []string{}}
	var group errgroup.Group
	group.Go(func() (err error) {
		status.Gateways, err = inspectGateways(ctx, cluster, only(nodes, func(n coord.Node) bool { return n.Kind == coord.Gateway }), patience)
		return err
	})
	group.Go(func() (err error) {
		status.Engines, err = inspectEngines(ctx, cluster, only(nodes, func(n coord.Node) bool { return n.Kind == coord.Engine }))
		return err
	})
	return status, group.Wait()
}

func (s *Status) judge(shards int, check func(standby, active EngineStatus) error) {
	if !slices.ContainsFunc(s.Gateways, func(g GatewayStatus) bool { return g.Role == Gateway }) {
		s.Problems = append(s.Problems, "no gateway answers")
	}
	for shard := range shards {
		engines := s.enginesOf(shard)
		s.Shards = append(s.Shards, sumUp(shard, engines))
		for _, problem := range problemsOf(engines, check) {
			s.Problems = append(s.Problems, fmt.Sprintf("shard %d: %s", shard, problem))
		}
	}
}

func (s *Status) enginesOf(shard int) []EngineStatus {
	return only(s.Engines, func(e EngineStatus) bool { return e.Shard == shard })
}

func only[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

func inspectGateways(ctx context.Context, cluster *coord.Cluster, nodes []coord.Node, patience time.Duration) ([]GatewayStatus, error) {
	answers, err := coord.Ask[gatewayAnswer](ctx, cluster, nodes, gatewayQuestion{}, patience)
	gateways := []GatewayStatus{}
	for _, node := range nodes {
		g := GatewayStatus{Node: node.Name, Role: Silent, Sessions: []string{}}
		if answer, ok := answers[node.ID]; ok {
			g.Role, g.Address, g.Sessions = Gateway, answer.Address, append(g.Sessions, answer.Sessions...)
		}
		gateways = append(gateways, g)
	}
	return gateways, err
}

func probeEngines(ctx context.Context, cluster *coord.Cluster, nodes []coord.Node) ([]EngineStatus, error) {
	answers, err := coord.Ask[engineAnswer](ctx, cluster, nodes, engineQuestion{Probe: rand.Text()}, answerWait)
	return engineStatuses(nodes, answers), err
}

func engineStatuses(nodes []coord.Node, answers map[string]engineAnswer) []EngineStatus {
	engines := []EngineStatus{}
	latest := map[int]book.SeqNum{}
	for _, node := range nodes {
		latest[node.Shard] = max(latest[node.Shard], answers[node.ID].Seq)
	}
	for _, node := range nodes {
		answer, ok := answers[node.ID]
		e := EngineStatus{Node: node.Name, Shard: node.Shard, Role: Standby, Epoch: answer.Epoch, Seq: answer.Seq, Alerts: answer.Alerts, node: node, behind: answer.Behind}
		switch {
		case !ok:
			e.Role = Silent
		case answer.Probed:
			e.Lag, e.LagMillis, e.Hash = answer.Lag, float64(answer.CatchUp.Microseconds())/1000, fmt.Sprintf("%016x", answer.Hash)
		default:
			e.Lag, e.LagMillis = latest[node.Shard]-answer.Seq, float64(engineWait.Milliseconds())
		}
		if answer.Active {
			e.Role = Active
		}
		engines = append(engines, e)
	}
	slices.SortStableFunc(engines, func(a, b EngineStatus) int { return cmp.Compare(a.Shard, b.Shard) })
	return engines
}
