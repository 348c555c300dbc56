package coord

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/s2"
	clientv3 "go.etcd.io/etcd/client/v3"
)

// Ask puts a question to nodes, and returns by node ID the answers that come within patience. Nodes have no port for
// this, and write nothing to etcd unless asked. Those in this process are asked directly.
func Ask[Answer, Question any](ctx context.Context, c *Cluster, nodes []Node, question Question, patience time.Duration) (map[string]Answer, error) {
	text, err := json.Marshal(question)
	if err != nil {
		return nil, err
	}
	var (
		mu      sync.Mutex
		answers = map[string]Answer{}
		remote  []Node
		asking  sync.WaitGroup
	)
	heard := func(id string, text []byte) {
		var answer Answer
		if json.Unmarshal(text, &answer) == nil {
			mu.Lock()
			defer mu.Unlock()
			answers[id] = answer
		}
	}
	for _, node := range nodes {
		if local, ok := c.local.Load(node.ID); ok {
			asking.Go(func() { heard(node.ID, local.(answerer).within(ctx, patience, text)) })
		} else {
			remote = append(remote, node)
		}
	}
	if len(remote) > 0 {
		err = c.askRemote(ctx, remote, text, patience, heard)
	}
	asking.Wait()
	return answers, cmp.Or(err, ctx.Err())
}

// askRemote puts the question and its answers under one lease, so that they go when it does.
func (c *Cluster) askRemote(ctx context.Context, nodes []Node, question json.RawMessage, patience time.Duration, heard func(id string, answer []byte)) error {
	lease, err := c.grant(ctx, int64(patience.Seconds())+leaseSeconds)
	if err != nil {
		return err
	}
	defer c.revoke(ctx, lease)
	folder := answersFolder(lease)
	watching, cancel := context.WithCancel(ctx)
	defer cancel()
	watch, _, err := c.watch(watching, folder)
	if err != nil {
		return err
	}
	for _, node := range nodes {
		if err := put(ctx, c, fmt.Sprintf("asks/%s/%x", node.ID, lease), question, lease); err != nil {
			return err
		}
	}
	defer time.AfterFunc(patience, cancel).Stop()
	for answered := map[string]bool{}; len(answered) < len(nodes); {
		changes, open := <-watch
		if !open || changes.Err() != nil {
			break
		}
		for _, change := range changes.Events {
			var packed []byte
			if json.Unmarshal(change.Kv.Value, &packed) != nil {
				continue
			}
			if text, err := s2.Decode(nil, packed); err == nil {
				id := strings.TrimPrefix(string(change.Kv.Key), c.prefix+folder)
				answered[id] = true
				heard(id, text)
			}
		}
	}
	return nil
}

func answersFolder(lease clientv3.LeaseID) string { return fmt.Sprintf("answers/%x/", lease) }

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
