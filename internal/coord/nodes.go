package coord

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	clientv3 "go.etcd.io/etcd/client/v3"

	"fixvenue/internal/wake"
)

// Node is a gateway, or one shard's engine in a process, for as long as it runs.
type Node struct {
	ID    string `json:"id"`   // new at each start, so that nothing of a dead node passes to its successor
	Name  string `json:"name"` // what operators call it
	Kind  Kind   `json:"kind"`
	Shard int    `json:"shard"` // of an engine
}

// Kind is what a node does.
type Kind string

// The kinds of node.
const (
	Gateway Kind = "gateway"
	Engine  Kind = "engine"
)

// leaseSeconds is how long a node that is dead, paused or cut off from etcd stays listed.
const leaseSeconds = 3

// NewNode returns a node with a new ID.
func NewNode(name string, kind Kind, shard int) Node {
	return Node{ID: fmt.Sprintf("%s#%08x", name, rand.Uint32()), Name: name, Kind: kind, Shard: shard}
}

// Inbox returns another address of the node, for questions of another kind.
func (n Node) Inbox(name string) Node {
	n.ID += "+" + name
	return n
}

// Nodes returns the nodes whose leases are alive.
func (c *Cluster) Nodes(ctx context.Context) ([]Node, error) {
	byKey, err := list[Node](ctx, c, "nodes/")
	var nodes []Node
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		nodes = append(nodes, byKey[key])
	}
	return nodes, err
}

// Attend lists node until ctx ends, and lists it again whenever its lease has lapsed. It calls listed each time.
func (c *Cluster) Attend(ctx context.Context, node Node, listed func()) {
	var lease clientv3.LeaseID
	keepTrying(ctx, func() (err error) {
		if lease, err = c.grant(ctx, leaseSeconds); err != nil {
			return err
		}
		if err := put(ctx, c, "nodes/"+node.ID, node, lease); err != nil {
			return err
		}
		listed()
		renewals, err := c.client.KeepAlive(ctx, lease)
		if err != nil {
			return err
		}
		for range renewals { // it closes when the lease is lost
		}
		return nil
	})
	c.revoke(ctx, lease)
}

func (c *Cluster) grant(ctx context.Context, seconds int64) (clientv3.LeaseID, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	lease, err := c.client.Grant(ctx, seconds)
	if err != nil {
		return 0, fmt.Errorf("asking etcd for a lease: %w", err)
	}
	return lease.ID, nil
}

// revoke may fail, since the lease then lapses by itself.
func (c *Cluster) revoke(ctx context.Context, lease clientv3.LeaseID) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	_, _ = c.client.Revoke(ctx, lease)
}

// keepTrying calls attempt again and again, with a pause, until ctx ends.
func keepTrying(ctx context.Context, attempt func() error) {
	for ctx.Err() == nil {
		_ = attempt() // an outage of etcd is reported by those who need an answer from it
		_ = wake.Sleep(ctx, retryPause)
	}
}

func put[T any](ctx context.Context, c *Cluster, key string, value T, lease clientv3.LeaseID) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if _, err := c.client.Put(ctx, c.prefix+key, string(text), clientv3.WithLease(lease)); err != nil {
		return fmt.Errorf("writing %s to etcd: %w", c.prefix+key, err)
	}
	return nil
}

// list returns the values under a folder, by their keys from the venue's prefix on.
func list[T any](ctx context.Context, c *Cluster, folder string) (map[string]T, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := c.client.Get(ctx, c.prefix+folder, clientv3.WithPrefix())
	if err != nil {
		return nil, fmt.Errorf("reading %s from etcd: %w", c.prefix+folder, err)
	}
	values := map[string]T{}
	for _, kv := range reply.Kvs {
		var value T
		if err := json.Unmarshal(kv.Value, &value); err != nil {
			return nil, fmt.Errorf("reading %s from etcd: %w", kv.Key, err)
		}
		values[string(kv.Key[len(c.prefix):])] = value
	}
	return values, nil
}
