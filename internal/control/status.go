package control

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"fixvenue/book"
	"fixvenue/internal/coord"
)

// Status is the state of every live node. Its JSON is a contract with scripts.
type Status struct {
	Gateways []GatewayStatus `json:"gateways"`
	Engines  []EngineStatus  `json:"engines"`
	Problems []string        `json:"problems"`
}

// GatewayStatus is the state of a gateway.
type GatewayStatus struct {
	Node     string   `json:"node"`
	Role     Role     `json:"role"`
	Address  string   `json:"address"`
	Sessions []string `json:"sessions"` // those connected to it
}

// EngineStatus is the state of one shard's engine. Engines of a shard that have a hash have it at the same Seq.
type EngineStatus struct {
	Node      string      `json:"node"`
	Shard     int         `json:"shard"`
	Role      Role        `json:"role"`
	Epoch     book.Epoch  `json:"epoch"`
	Seq       book.SeqNum `json:"seq"`
	Lag       book.SeqNum `json:"lag"`        // in commands
	LagMillis float64     `json:"lag_ms"`     // how long it took to catch up
	Hash      string      `json:"state_hash"` // empty if it did not catch up in time

	node coord.Node
}

// Role is what a node is doing.
type Role string

// The roles.
const (
	Gateway Role = "gateway"
	Active  Role = "active"
	Standby Role = "standby"
	Silent  Role = "silent" // its lease is alive, but it did not answer
)

// Inspect asks every node of a venue for its state.
func Inspect(ctx context.Context, cluster *coord.Cluster, shards int) (*Status, error) {
	nodes, err := cluster.Nodes(ctx)
	if err != nil {
		return nil, err
	}
	status := &Status{Problems: []string{}}
	var group errgroup.Group
	group.Go(func() (err error) {
		status.Gateways, err = inspectGateways(ctx, cluster, only(nodes, func(n coord.Node) bool { return n.Kind == coord.Gateway }))
		return err
	})
	group.Go(func() (err error) {
		status.Engines, err = inspectEngines(ctx, cluster, only(nodes, func(n coord.Node) bool { return n.Kind == coord.Engine }))
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(status.Gateways, func(g GatewayStatus) bool { return g.Role == Gateway }) {
		status.Problems = append(status.Problems, "no gateway answers")
	}
	for shard := range shards {
		for _, problem := range problemsOf(only(status.Engines, func(e EngineStatus) bool { return e.Shard == shard })) {
			status.Problems = append(status.Problems, fmt.Sprintf("shard %d: %s", shard, problem))
		}
	}
	return status, nil
}

func only[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

func inspectGateways(ctx context.Context, cluster *coord.Cluster, nodes []coord.Node) ([]GatewayStatus, error) {
	answers, err := coord.Ask[gatewayAnswer](ctx, cluster, nodes, gatewayQuestion{}, engineWait)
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

func inspectEngines(ctx context.Context, cluster *coord.Cluster, nodes []coord.Node) ([]EngineStatus, error) {
	answers, err := coord.Ask[engineAnswer](ctx, cluster, nodes, engineQuestion{Probe: rand.Text()}, answerWait)
	engines := []EngineStatus{}
	latest := map[int]book.SeqNum{}
	for _, node := range nodes {
		latest[node.Shard] = max(latest[node.Shard], answers[node.ID].Seq)
	}
	for _, node := range nodes {
		answer, ok := answers[node.ID]
		e := EngineStatus{Node: node.Name, Shard: node.Shard, Role: Standby, Epoch: answer.Epoch, Seq: answer.Seq, node: node}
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
	return engines, err
}

// ActiveOf returns a shard's active engine. One that is cut off may still think that it is, at an older epoch.
func ActiveOf(engines []EngineStatus) (active EngineStatus, found bool) {
	for _, e := range engines {
		if e.Role == Active && e.Epoch >= active.Epoch {
			active, found = e, true
		}
	}
	return active, found
}

func problemsOf(engines []EngineStatus) (problems []string) {
	active, found := ActiveOf(engines)
	if !found {
		return []string{"no active engine answers"}
	}
	fit := false
	for _, e := range engines {
		if e.node == active.node {
			continue
		}
		if err := e.fitToSucceed(active); err != nil {
			problems = append(problems, err.Error())
		} else {
			fit = true
		}
	}
	if !fit {
		problems = append(problems, "no standby is ready")
	}
	return problems
}
