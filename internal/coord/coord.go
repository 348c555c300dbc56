// Package coord is the venue's use of etcd: which nodes are alive, who owns each shard and session, the epochs that
// fence old owners, and the questions that operators and nodes put to each other. Safety never rests on it alone,
// since every epoch is also checked by the readers of the log.
package coord

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
)

// Cluster is one venue's keys in etcd.
type Cluster struct {
	CompID string

	client *clientv3.Client
	prefix string
	logger *slog.Logger
	local  sync.Map // by node ID, the answerer of each node in this process
}

const (
	callTimeout = 2 * time.Second // without a deadline, etcd's client blocks for ever
	retryPause  = 100 * time.Millisecond
)

// New returns the cluster of the venue with the given CompID.
func New(client *clientv3.Client, compID string, logger *slog.Logger) *Cluster {
	return &Cluster{CompID: compID, client: client, prefix: "/fixvenue/" + url.PathEscape(compID) + "/", logger: logger}
}

// Revision returns a number that changes whenever any key does.
func (c *Cluster) Revision(ctx context.Context) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := c.client.Get(ctx, c.prefix, clientv3.WithSerializable()) // a member that lags only puts off the news
	if err != nil {
		return 0, fmt.Errorf("asking etcd for its revision: %w", err)
	}
	return reply.Header.Revision, nil
}

// get reads a key into value. It returns nil if there is no such key.
func get[T any](ctx context.Context, c *Cluster, key string, value *T) (found *mvccpb.KeyValue, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := c.client.Get(ctx, c.prefix+key)
	if err == nil && len(reply.Kvs) > 0 {
		found = reply.Kvs[0]
		err = json.Unmarshal(found.Value, value)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s from etcd: %w", c.prefix+key, err)
	}
	return found, nil
}
