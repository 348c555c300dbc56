package coord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
)

// Ask puts a question to nodes, and returns by node ID the answers that come within patience. Nodes have no port for
// this, and write nothing to etcd unless asked. The question and its answers share a lease, and go when it does.
func Ask[Answer, Question any](ctx context.Context, c *Cluster, nodes []Node, question Question, patience time.Duration) (map[string]Answer, error) {
	lease, err := c.grant(ctx, int64(patience.Seconds())+leaseSeconds)
	if err != nil {
		return nil, err
	}
	defer c.revoke(ctx, lease)
	folder := answersFolder(lease)
	watching, cancel := context.WithCancel(ctx)
	defer cancel()
	watch, _, err := c.watch(watching, folder)
	if err != nil {
		return nil, err
	}
	for _, node := range nodes {
		if err := put(ctx, c, fmt.Sprintf("asks/%s/%x", node.ID, lease), question, lease); err != nil {
			return nil, err
		}
	}
	defer time.AfterFunc(patience, cancel).Stop()
	answers := map[string]Answer{}
	for len(answers) < len(nodes) {
		changes, open := <-watch
		if !open || changes.Err() != nil {
			break
		}
		for _, change := range changes.Events {
			var answer Answer
			if json.Unmarshal(change.Kv.Value, &answer) == nil {
				answers[strings.TrimPrefix(string(change.Kv.Key), c.prefix+folder)] = answer
			}
		}
	}
	return answers, ctx.Err()
}

func answersFolder(lease clientv3.LeaseID) string { return fmt.Sprintf("answers/%x/", lease) }

// Answer answers the questions put to node until ctx ends. A question may be asked of it twice.
func Answer[Question, Answer any](ctx context.Context, c *Cluster, node Node, answer func(context.Context, Question) Answer) {
	var answering sync.WaitGroup
	defer answering.Wait()
	reply := func(key string) {
		// Reading it again keeps a node that was paused from acting on a question that has been withdrawn.
		var question Question
		if found, err := get(ctx, c, strings.TrimPrefix(key, c.prefix), &question); err == nil && found != nil {
			lease := clientv3.LeaseID(found.Lease)
			_ = put(ctx, c, answersFolder(lease)+node.ID, answer(ctx, question), lease) // the asker may have given up
		}
	}
	keepTrying(ctx, func() error {
		watching, cancel := context.WithCancel(ctx)
		defer cancel()
		watch, waiting, err := c.watch(watching, "asks/"+node.ID+"/")
		if err != nil {
			return err
		}
		for _, key := range waiting {
			answering.Go(func() { reply(key) })
		}
		for changes := range watch {
			for _, change := range changes.Events {
				if change.IsCreate() {
					answering.Go(func() { reply(string(change.Kv.Key)) })
				}
			}
		}
		return errors.New("the watch has ended")
	})
}

// watch returns the keys now in a folder, and its changes from then on. They end if the etcd member has no leader,
// or has compacted past them.
func (c *Cluster) watch(ctx context.Context, folder string) (clientv3.WatchChan, []string, error) {
	reading, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	now, err := c.client.Get(reading, c.prefix+folder, clientv3.WithPrefix(), clientv3.WithKeysOnly())
	if err != nil {
		return nil, nil, fmt.Errorf("reading %s from etcd: %w", c.prefix+folder, err)
	}
	var keys []string
	for _, kv := range now.Kvs {
		keys = append(keys, string(kv.Key))
	}
	return c.client.Watch(clientv3.WithRequireLeader(ctx), c.prefix+folder, clientv3.WithPrefix(), clientv3.WithRev(now.Header.Revision+1)), keys, nil
}
