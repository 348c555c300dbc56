package coord

import (
	"context"
	"fmt"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
)

// Lock waits until no other caller, in any process, holds name. A holder that dies loses it with its lease.
// etcd's own mutex would do, but that it blocks for ever on giving up while etcd is away.
func (c *Cluster) Lock(ctx context.Context, name string) (unlock func(), err error) {
	lease, err := c.grant(ctx, leaseSeconds)
	if err != nil {
		return nil, err
	}
	holding, cancel := context.WithCancel(ctx)
	unlock = func() {
		cancel()
		c.revoke(ctx, lease)
	}
	renewals, err := c.client.KeepAlive(holding, lease)
	if err == nil {
		go func() {
			for range renewals { // unread, they would fill the client's log
			}
		}()
		err = c.create(ctx, "locks/"+name, lease)
	}
	if err != nil {
		unlock()
		return nil, fmt.Errorf("locking %s in etcd: %w", name, err)
	}
	return unlock, nil
}

// create puts a key as soon as there is none.
func (c *Cluster) create(ctx context.Context, key string, lease clientv3.LeaseID) error {
	for {
		reply, err := c.client.Txn(ctx).
			If(clientv3.Compare(clientv3.CreateRevision(c.prefix+key), "=", 0)).
			Then(clientv3.OpPut(c.prefix+key, "", clientv3.WithLease(lease))).
			Commit()
		if err != nil || reply.Succeeded {
			return err
		}
		time.Sleep(retryPause / 4)
	}
}
