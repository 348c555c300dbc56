package coord

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	clientv3 "go.etcd.io/etcd/client/v3"

	"fixvenue/book"
	"fixvenue/internal/wake"
)

// Owner is the last node to claim a shard or a session.
type Owner struct {
	Node  string     `json:"node"` // its ID
	Epoch book.Epoch `json:"epoch"`
}

const sessionsFolder = "sessions/"

// ShardKey names the right to publish a shard's events.
func ShardKey(shard int) string { return fmt.Sprintf("shards/%d", shard) }

// SessionKey names the right to serve a session.
func SessionKey(compID string) string { return sessionsFolder + compID }

// Owner returns the last claim on key, or the zero Owner.
func (c *Cluster) Owner(ctx context.Context, key string) (owner Owner, err error) {
	_, err = get(ctx, c, key, &owner)
	return owner, err
}

// SessionOwners returns the last claim on each session, by CompID.
func (c *Cluster) SessionOwners(ctx context.Context) (map[string]Owner, error) {
	byKey, err := list[Owner](ctx, c, sessionsFolder)
	owners := map[string]Owner{}
	for key, owner := range byKey {
		owners[strings.TrimPrefix(key, sessionsFolder)] = owner
	}
	return owners, err
}

// Claim makes node the owner of key, under an epoch above both etcd's and floor. It tries until ctx ends.
func (c *Cluster) Claim(ctx context.Context, key, node string, floor book.Epoch) (book.Epoch, error) {
	return c.ClaimIf(ctx, key, node, floor, func(Owner) error { return nil })
}

// ClaimIf is Claim, unless allow objects to the owner that it would replace. A swap that timed out may have
// happened; the next try then finds node itself, and takes the epoch after.
func (c *Cluster) ClaimIf(ctx context.Context, key, node string, floor book.Epoch, allow func(Owner) error) (book.Epoch, error) {
	for warned := false; ; {
		var old Owner
		found, err := get(ctx, c, key, &old)
		if err == nil && old.Node != node {
			if err := allow(old); err != nil {
				return 0, err
			}
		}
		if err == nil {
			claim := Owner{Node: node, Epoch: max(old.Epoch, floor) + 1}
			var swapped bool
			if swapped, err = c.swap(ctx, key, found.GetModRevision(), claim); swapped {
				return claim.Epoch, nil
			}
		}
		if err != nil && ctx.Err() == nil && !warned {
			warned = true
			c.logger.Warn("etcd is unavailable; still trying", "key", key, "error", err)
		}
		if err := wake.Sleep(ctx, retryPause); err != nil {
			return 0, fmt.Errorf("claiming %s in etcd: %w", key, err)
		}
	}
}

func (c *Cluster) swap(ctx context.Context, key string, revision int64, claim Owner) (bool, error) {
	value, err := json.Marshal(claim)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := c.client.Txn(ctx).
		If(clientv3.Compare(clientv3.ModRevision(c.prefix+key), "=", revision)).
		Then(clientv3.OpPut(c.prefix+key, string(value))).
		Commit()
	return err == nil && reply.Succeeded, err
}
