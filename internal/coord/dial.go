package coord

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"fixvenue/config"
)

const dialTimeout = 5 * time.Second

// Reach connects a tool to the running venue that cfg describes, whichever etcd it has.
func Reach(ctx context.Context, cfg *config.Venue, logger *slog.Logger) (cluster *Cluster, leave func(), err error) {
	var client *clientv3.Client
	if cfg.Etcd == nil {
		client, leave, err = dialEmbedded(ctx, cfg.DataDir)
	} else {
		client, err = Dial(ctx, cfg.Etcd)
		leave = func() { _ = client.Close() }
	}
	return New(client, cfg.CompID, logger), leave, err
}

// Dial connects to an etcd cluster, and checks that it answers.
func Dial(ctx context.Context, cfg *config.Etcd) (*clientv3.Client, error) {
	client, err := clientv3.New(clientv3.Config{
		Endpoints:            cfg.Endpoints,
		TLS:                  cfg.TLS,
		Username:             cfg.Username,
		Password:             cfg.Password,
		DialTimeout:          dialTimeout,
		DialKeepAliveTime:    10 * time.Second,
		DialKeepAliveTimeout: callTimeout,
		// By default gRPC waits up to two minutes between tries, and a node would stay away long after etcd is back.
		DialOptions: []grpc.DialOption{grpc.WithConnectParams(grpc.ConnectParams{
			Backoff: backoff.Config{BaseDelay: retryPause, Multiplier: 1.6, Jitter: 0.2, MaxDelay: 3 * retryPause}, MinConnectTimeout: dialTimeout,
		})},
		Logger: zap.NewNop(),
	})
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		if _, err = client.MemberList(ctx); err != nil {
			_ = client.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("connecting to etcd at %s: %w; check that it is running, and the address, tls and credentials under etcd",
			strings.Join(cfg.Endpoints, ", "), err)
	}
	return client, nil
}
