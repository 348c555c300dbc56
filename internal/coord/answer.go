package coord

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/s2"
	clientv3 "go.etcd.io/etcd/client/v3"
)

// answerer turns a question into its answer, both as JSON. It returns nil for no answer.
type answerer func(question []byte) []byte

func (a answerer) within(ctx context.Context, patience time.Duration, question []byte) []byte {
	answer := make(chan []byte, 1)
	go func() { answer <- a(question) }()
	select {
	case text := <-answer:
		return text
	case <-ctx.Done():
	case <-time.After(patience):
	}
	return nil
}

// Answer answers the questions put to node until ctx ends. It acts on each at most once.
func Answer[Question, Answer any](ctx context.Context, c *Cluster, node Node, answer func(context.Context, Question) Answer) {
	respond := answerer(func(text []byte) []byte {
		var question Question
		if json.Unmarshal(text, &question) != nil {
			return nil
		}
		text, _ = json.Marshal(answer(ctx, question))
		return text
	})
	c.local.Store(node.ID, respond)
	defer c.local.Delete(node.ID)

	var answering sync.WaitGroup
	defer answering.Wait()
	replies := map[string]*reply{} // by the question's key, for as long as it is asked
	take := func(key string) {
		r := replies[key]
		if r == nil {
			r = &reply{}
			replies[key] = r
		}
		answering.Go(func() { r.send(ctx, c, node, key, respond) })
	}
	keepTrying(ctx, func() error {
		watching, cancel := context.WithCancel(ctx)
		defer cancel()
		watch, waiting, err := c.watch(watching, "asks/"+node.ID+"/")
		if err != nil {
			return err
		}
		maps.DeleteFunc(replies, func(key string, _ *reply) bool { return !slices.Contains(waiting, key) })
		for _, key := range waiting {
			take(key)
		}
		for changes := range watch {
			for _, change := range changes.Events {
				if key := string(change.Kv.Key); change.IsCreate() {
					take(key)
				} else if change.Type == clientv3.EventTypeDelete {
					delete(replies, key)
				}
			}
		}
		return errors.New("the watch has ended")
	})
}

// reply is the answer to one question, which is seen again whenever the watch has to be renewed.
type reply struct {
	once   sync.Once
	packed []byte // compressed, since etcd takes no value over 1.5 MiB
}

func (r *reply) send(ctx context.Context, c *Cluster, node Node, key string, respond answerer) {
	// Reading it again keeps a node that was paused from acting on a question that has been withdrawn.
	var question json.RawMessage
	if found, err := get(ctx, c, strings.TrimPrefix(key, c.prefix), &question); err == nil && found != nil {
		r.once.Do(func() { r.packed = s2.EncodeBetter(nil, respond(question)) })
		lease := clientv3.LeaseID(found.Lease)
		_ = put(ctx, c, answersFolder(lease)+node.ID, r.packed, lease) // the asker may have given up
	}
}
