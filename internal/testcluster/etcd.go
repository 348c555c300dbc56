package testcluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"

	"fixvenue/config"
	"fixvenue/internal/testcert"
)

// Etcd is a running etcd cluster.
type Etcd struct {
	Endpoints []string // URLs
	Security
	members
}

// EtcdOptions choose a cluster.
type EtcdOptions struct {
	Members int  // one, if zero
	Secure  bool // TLS, a client's certificate and a password, all required
}

// StartEtcd returns once every member serves clients. Data and logs go in dir. ctx bounds only the start.
func StartEtcd(ctx context.Context, dir string, options EtcdOptions) (*Etcd, error) {
	n := max(options.Members, 1)
	binary, err := etcdBinary(ctx)
	if err != nil {
		return nil, err
	}
	addresses, err := freeAddresses(2 * n)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	e, scheme, shared := &Etcd{}, "http://", []string{"--initial-cluster-token=" + rand.Text()}
	if options.Secure {
		var server testcert.Pair
		if e.Security, server, err = secure(dir); err != nil {
			return nil, err
		}
		scheme, shared = "https://", append(shared, "--bcrypt-cost=4")
		for _, side := range []string{"--", "--peer-"} {
			shared = append(shared, side+"cert-file="+server.CertFile, side+"key-file="+server.KeyFile,
				side+"trusted-ca-file="+e.CAFile, side+"client-cert-auth")
		}
	}
	peers := make([]string, n)
	for i := range n {
		e.Endpoints = append(e.Endpoints, scheme+addresses[i])
		peers[i] = fmt.Sprintf("etcd-%d=%s%s", i, scheme, addresses[n+i])
	}
	for i, peer := range peers {
		name, peerURL, _ := strings.Cut(peer, "=")
		args := append([]string{
			binary, "--name=" + name, "--data-dir=" + filepath.Join(dir, name), "--initial-cluster=" + strings.Join(peers, ","),
			"--listen-client-urls=" + e.Endpoints[i], "--advertise-client-urls=" + e.Endpoints[i],
			"--listen-peer-urls=" + peerURL, "--initial-advertise-peer-urls=" + peerURL,
		}, shared...)
		e.commands = append(e.commands, command{name, args, filepath.Join(dir, name+".log")})
	}

	e.ready = e.probe
	if err := e.startAll(ctx); err != nil {
		return nil, err
	}
	if options.Secure {
		if err := e.Admin(ctx, 0, func(client *clientv3.Client) error { return e.requirePassword(ctx, client) }); err != nil {
			e.Stop()
			return nil, fmt.Errorf("turn on etcd's authentication: %w", err)
		}
	}
	return e, nil
}

// Config is how a venue uses this cluster.
func (e *Etcd) Config() *config.Etcd {
	return &config.Etcd{Endpoints: e.Endpoints, TLS: e.TLS, Username: e.Username, Password: e.Password}
}

// Admin calls use with a client of one member.
func (e *Etcd) Admin(ctx context.Context, member int, use func(*clientv3.Client) error) error {
	client, err := clientv3.New(clientv3.Config{
		Context: ctx, Endpoints: []string{e.Endpoints[member]}, Logger: zap.NewNop(),
		TLS: e.TLS, Username: e.Username, Password: e.Password,
	})
	if err != nil {
		return err
	}
	defer func() { _ = client.Close() }() // it reports only its own cancellation
	return use(client)
}

// probe makes a linearizable read, which needs a leader and a quorum.
func (e *Etcd) probe(ctx context.Context, i int) error {
	return e.Admin(ctx, i, func(client *clientv3.Client) error {
		_, err := client.Get(ctx, "ready")
		return err
	})
}

// requirePassword adds root too, without which etcd will not turn authentication on.
func (e *Etcd) requirePassword(ctx context.Context, client *clientv3.Client) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if _, err := client.RoleAdd(ctx, "root"); err != nil {
		return err
	}
	for user, password := range map[string]string{"root": rand.Text(), e.Username: e.Password} {
		if _, err := client.UserAdd(ctx, user, password); err != nil {
			return err
		}
		if _, err := client.UserGrantRole(ctx, user, "root"); err != nil {
			return err
		}
	}
	_, err := client.AuthEnable(ctx)
	return err
}
