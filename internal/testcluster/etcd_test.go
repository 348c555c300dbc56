//go:build cluster

package testcluster

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
)

func TestEtcdKeepsAKeyThroughTheLossOfEveryMember(t *testing.T) {
	for _, options := range []EtcdOptions{{1, false}, {1, true}, {3, false}, {3, true}} {
		t.Run(fmt.Sprintf("%+v", options), func(t *testing.T) {
			t.Parallel()
			e, err := StartEtcd(t.Context(), t.TempDir(), options)
			if err != nil {
				t.Fatal(err)
			}
			defer e.Stop()
			ctx, cancel := context.WithTimeout(t.Context(), startTimeout)
			defer cancel()
			put := func(client *clientv3.Client) error {
				_, err := client.Put(ctx, "key", "value")
				return err
			}
			if err := e.Admin(ctx, 0, put); err != nil {
				t.Fatal(err)
			}

			e.Stop()
			if err := e.Restart(ctx, []int{0, 1, 2}[:options.Members]...); err != nil {
				t.Fatal(err)
			}
			err = e.Admin(ctx, options.Members-1, func(client *clientv3.Client) error {
				res, err := client.Get(ctx, "key")
				if err == nil && (len(res.Kvs) != 1 || string(res.Kvs[0].Value) != "value") {
					t.Errorf("got %v", res.Kvs)
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}

			e.Username, e.Password = "", ""
			if err := e.Admin(ctx, 0, put); errors.Is(err, rpctypes.ErrPermissionDenied) != options.Secure {
				t.Errorf("a write with no password returned %v", err)
			}
		})
	}
}
