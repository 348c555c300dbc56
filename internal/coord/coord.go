// Package coord keeps in etcd who owns each shard and each session, and gives out the epochs that fence old owners.
package coord

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"fixvenue/book"
)

// Owners is one venue's keys in etcd.
type Owners struct {
	client *clientv3.Client
	prefix string
	logger *slog.Logger
}

// Owner is the value of a key.
type Owner struct {
	Node  string     `json:"node"`
	Epoch book.Epoch `json:"epoch"`
}

const (
	callTimeout = 2 * time.Second // without a deadline, etcd's client blocks for ever
	retryPause  = 100 * time.Millisecond
)

// New returns the owners of the venue with the given CompID.
func New(client *clientv3.Client, compID string, logger *slog.Logger) *Owners {
	return &Owners{client: client, prefix: "/fixvenue/" + url.PathEscape(compID) + "/", logger: logger}
}

// ShardKey names the right to publish a shard's events.
func ShardKey(shard int) string { return fmt.Sprintf("shards/%d", shard) }

// SessionKey names the right to serve a session.
func SessionKey(compID string) string { return "sessions/" + url.PathEscape(compID) }

// Claim makes node the owner of key, under an epoch above both etcd's and floor. It tries until ctx ends.
// A swap that timed out may have happened; the next try then simply takes the epoch after it.
func (o *Owners) Claim(ctx context.Context, key, node string, floor book.Epoch) (book.Epoch, error) {
	for warned := false; ; {
		epoch, err := o.swap(ctx, key, node, floor)
		if epoch != 0 {
			return epoch, nil
		}
		if err != nil && ctx.Err() == nil && !warned {
			warned = true
			o.logger.Warn("etcd is unavailable; still trying", "key", key, "error", err)
		}
		select {
		case <-ctx.Done():
			return 0, fmt.Errorf("claiming %s in etcd: %w", key, ctx.Err())
		case <-time.After(retryPause):
		}
	}
}

// swap returns zero if another node changed the key first.
func (o *Owners) swap(ctx context.Context, key, node string, floor book.Epoch) (book.Epoch, error) {
	old, revision, err := o.get(ctx, key)
	if err != nil {
		return 0, err
	}
	claim := Owner{Node: node, Epoch: max(old.Epoch, floor) + 1}
	value, err := json.Marshal(claim)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := o.client.Txn(ctx).
		If(clientv3.Compare(clientv3.ModRevision(o.prefix+key), "=", revision)).
		Then(clientv3.OpPut(o.prefix+key, string(value))).
		Commit()
	if err != nil || !reply.Succeeded {
		return 0, err
	}
	return claim.Epoch, nil
}

func (o *Owners) get(ctx context.Context, key string) (owner Owner, revision int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := o.client.Get(ctx, o.prefix+key)
	if err == nil && len(reply.Kvs) > 0 {
		revision = reply.Kvs[0].ModRevision
		err = json.Unmarshal(reply.Kvs[0].Value, &owner)
	}
	if err != nil {
		return Owner{}, 0, fmt.Errorf("reading %s from etcd: %w", o.prefix+key, err)
	}
	return owner, revision, nil
}
