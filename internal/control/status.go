package control

import (
	"time"

	"fixvenue/book"
	"fixvenue/internal/coord"
	"fixvenue/internal/metrics"
)

// Status is the state of every live node. Its JSON is a contract with scripts.
type Status struct {
	CompID   string          `json:"comp_id"`
	Shards   []ShardStatus   `json:"shards"`
	Gateways []GatewayStatus `json:"gateways"`
	Engines  []EngineStatus  `json:"engines"`
	Problems []string        `json:"problems"`
}

// ShardStatus sums up a shard's engines.
type ShardStatus struct {
	Shard     int         `json:"shard"`
	Active    string      `json:"active"`
	Epoch     book.Epoch  `json:"epoch"`
	Hashes    Agreement   `json:"hashes"`
	HashedAt  time.Time   `json:"hashed_at,omitzero"`
	HashedSeq book.SeqNum `json:"hashed_seq,omitempty"`
}

// Agreement is how the state hashes of a shard's engines compare.
type Agreement string

// The agreements.
const (
	Agree   Agreement = "agree"
	Differ  Agreement = "differ"
	Unknown Agreement = "unknown" // fewer than two have one
)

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

	Alerts []metrics.Alert `json:"-"` // of its process; only at a glance

	node   coord.Node
	behind time.Duration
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

// ActiveOf returns a shard's active engine. One that is cut off may still think that it is, at an older epoch.
func ActiveOf(engines []EngineStatus) (active EngineStatus, found bool) {
	for _, e := range engines {
		if e.Role == Active && e.Epoch >= active.Epoch {
			active, found = e, true
		}
	}
	return active, found
}

func sumUp(shard int, engines []EngineStatus) ShardStatus {
	active, _ := ActiveOf(engines)
	sum := ShardStatus{Shard: shard, Active: active.Node, Epoch: active.Epoch, Hashes: Unknown}
	hashed := only(engines, func(e EngineStatus) bool { return e.Hash != "" })
	if len(hashed) == 0 {
		return sum
	}
	sum.HashedAt, sum.HashedSeq = time.Now().UTC(), hashed[0].Seq
	for _, e := range hashed[1:] {
		if e.Seq == sum.HashedSeq && sum.Hashes != Differ {
			sum.Hashes = map[bool]Agreement{true: Agree, false: Differ}[e.Hash == hashed[0].Hash]
		}
	}
	return sum
}

func problemsOf(engines []EngineStatus, check func(standby, active EngineStatus) error) (problems []string) {
	active, found := ActiveOf(engines)
	if !found {
		return []string{"no active engine answers"}
	}
	fit := false
	for _, e := range engines {
		if e.node == active.node {
			continue
		}
		if err := check(e, active); err != nil {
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
