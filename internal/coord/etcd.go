package coord

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"fixvenue/config"
)

const dialTimeout = 5 * time.Second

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
		Logger:               zap.NewNop(),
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

// Embed starts an etcd inside this process, and returns its only client. It has no authentication, so it gets no
// port. It starts empty each time: every epoch is also in the log, and a claim goes above the log's.
func Embed(ctx context.Context, dir string) (client *clientv3.Client, stop func(), err error) {
	if err := os.RemoveAll(dir); err != nil {
		return nil, nil, err
	}
	cfg := embed.NewConfig()
	cfg.Dir = dir
	cfg.ListenClientUrls, cfg.ListenPeerUrls, cfg.AdvertiseClientUrls = nil, nil, nil
	cfg.TickMs, cfg.ElectionMs = 10, 100 // elects itself ten times sooner than by default
	cfg.UnsafeNoFsync = true
	cfg.AutoCompactionMode, cfg.AutoCompactionRetention = embed.CompactorModeRevision, "1000"
	cfg.ZapLoggerBuilder = embed.NewZapLoggerBuilder(fatalOnly())
	server, err := embed.StartEtcd(cfg)
	if err != nil {
		return nil, nil, fmt.Errorf("starting etcd in %s: %w", dir, err)
	}
	select {
	case <-server.Server.ReadyNotify():
	case <-ctx.Done():
		server.Close()
		return nil, nil, ctx.Err()
	}
	client = v3client.New(server.Server)
	return client, func() {
		_ = client.Close()
		server.Close()
	}, nil
}

// fatalOnly keeps etcd quiet, except when it is about to end the process, as it does on a full disk.
func fatalOnly() *zap.Logger {
	return zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), os.Stderr, zap.PanicLevel)).Named("etcd")
}
