package coord

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/etcdserver"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
	"go.etcd.io/raft/v3/raftpb"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"fixvenue/config"
)

const embeddedFolder = "etcd"

// Embed starts an etcd inside this process. It has no authentication, so it gets no port, only a socket in a folder
// of dataDir that no other user can enter. It starts empty each time: every epoch is also in the log, and a claim
// goes above the log's.
func Embed(ctx context.Context, dataDir string) (client *clientv3.Client, stop func(), err error) {
	dir := filepath.Join(dataDir, embeddedFolder)
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return nil, nil, err
	}
	socket, forget, err := socketIn(dir)
	if err != nil {
		return nil, nil, err
	}
	defer forget()
	cfg := embed.NewConfig()
	cfg.Dir = dir
	cfg.ListenClientUrls, cfg.ListenPeerUrls = []url.URL{socket}, nil
	cfg.EnableGRPCGateway = false
	cfg.TickMs, cfg.ElectionMs = 400, 2000 // few ticks keep an idle process idle; a longer election would lengthen the leases
	cfg.BackendBatchInterval = time.Minute
	cfg.UnsafeNoFsync = true
	cfg.AutoCompactionMode, cfg.AutoCompactionRetention = embed.CompactorModeRevision, "1000"
	cfg.ZapLoggerBuilder = embed.NewZapLoggerBuilder(fatalOnly())
	server, err := embed.StartEtcd(cfg)
	if err != nil {
		return nil, nil, fmt.Errorf("starting etcd in %s: %w", dir, err)
	}
	if err := elect(ctx, server.Server); err != nil {
		server.Close()
		return nil, nil, err
	}
	client = v3client.New(server.Server)
	return client, func() {
		_ = client.Close()
		server.Close()
	}, nil
}

// elect has the only member stand at once, and not after an election's time-out. It can as soon as it has applied its
// own membership.
func elect(ctx context.Context, server *etcdserver.EtcdServer) error {
	for {
		if err := server.Process(ctx, &raftpb.Message{Type: raftpb.MsgTimeoutNow.Enum(), To: new(uint64(server.MemberID()))}); err != nil {
			return fmt.Errorf("starting etcd: %w", err)
		}
		select {
		case <-server.ReadyNotify():
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// dialEmbedded connects to the etcd inside the venue that is running on dataDir.
func dialEmbedded(ctx context.Context, dataDir string) (client *clientv3.Client, closeClient func(), err error) {
	socket, forget, err := socketIn(filepath.Join(dataDir, embeddedFolder))
	if err != nil {
		return nil, nil, err
	}
	// etcd's client would wait for the socket to appear, and hide why it has not.
	conn, err := new(net.Dialer).DialContext(ctx, socket.Scheme, socket.Path)
	if err == nil {
		_ = conn.Close()
		client, err = Dial(ctx, &config.Etcd{Endpoints: []string{socket.String()}})
	}
	switch {
	case err == nil:
		return client, func() {
			_ = client.Close()
			forget()
		}, nil
	case errors.Is(err, fs.ErrPermission):
		err = fmt.Errorf("no access to data_dir %s; run this as the user that runs the venue", dataDir)
	default:
		err = fmt.Errorf("no venue is running on data_dir %s; start one with `fixvenue up`, or name its file in --config", dataDir)
	}
	forget()
	return nil, nil, err
}

// socketIn names the socket in dir. A socket's path may have only about 100 bytes, so a longer one goes through a
// temporary link.
func socketIn(dir string) (socket url.URL, forget func(), err error) {
	dir, err = filepath.Abs(dir)
	forget = func() {}
	if len(dir) > 90 {
		link := filepath.Join("/tmp", "fixvenue-"+rand.Text())
		dir, forget, err = link, func() { _ = os.Remove(link) }, os.Symlink(dir, link)
	}
	return url.URL{Scheme: "unix", Path: filepath.Join(dir, "socket")}, forget, err
}

// fatalOnly keeps etcd quiet, except when it is about to end the process, as it does on a full disk.
func fatalOnly() *zap.Logger {
	return zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), os.Stderr, zap.PanicLevel)).Named("etcd")
}
