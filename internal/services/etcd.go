package services

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"

	"fixvenue/config"
	"fixvenue/internal/child"
	"fixvenue/internal/testcert"
)

// Etcd is a running etcd cluster, with etcd's default timings.
type Etcd struct {
	Addresses []string
	Security
	Members
}

func (e *Etcd) start(ctx context.Context, dir string, options Options) error {
	n := options.Members
	addresses, err := e.ports.Reserve(2 * n)
	if err != nil {
		return err
	}
	e.Addresses, e.ready = addresses[:n], e.probe
	if err := errors.Join(os.MkdirAll(dir, 0o700), e.Detour.open(e.Addresses)); err != nil {
		return err
	}
	scheme, secureFile, token := "http://", "", rand.Text()
	if options.Secure {
		var server testcert.Pair
		if e.Security, server, err = secure(dir); err != nil {
			return err
		}
		scheme, secureFile = "https://", fmt.Sprintf(etcdSecureFile, server.CertFile, server.KeyFile, e.CAFile)
	}
	peers := make([]string, n)
	for i := range peers {
		peers[i] = fmt.Sprintf("member-%d=%s%s", i, scheme, addresses[n+i])
	}
	for i, peer := range peers {
		name, peerURL, _ := strings.Cut(peer, "=")
		home := filepath.Join(dir, name)
		text := fmt.Sprintf(etcdMemberFile, name, home, scheme+e.Addresses[i], peerURL, strings.Join(peers, ","), token)
		if err := os.WriteFile(home+".yaml", []byte(text+secureFile), 0o600); err != nil {
			return err
		}
		e.commands = append(e.commands, child.Command{Name: "etcd " + name, Args: []string{options.Binary, EtcdCommand, home + ".yaml"}, LogFile: home + ".log"})
	}
	if err := e.Revive(ctx); err != nil || !options.Secure {
		return err
	}
	if err := e.Admin(ctx, 0, func(client *clientv3.Client) error { return e.requirePassword(ctx, client) }); err != nil {
		return fmt.Errorf("turning on etcd's authentication: %w", err)
	}
	return nil
}

// Config is how a venue uses this cluster.
func (e *Etcd) Config() *config.Etcd {
	return &config.Etcd{Endpoints: e.Addresses, TLS: e.TLS, Username: e.Username, Password: e.Password}
}

// Leader returns the number of the member that leads.
func (e *Etcd) Leader(ctx context.Context) (int, error) {
	for i, address := range e.Addresses {
		var status *clientv3.StatusResponse
		err := e.Admin(ctx, i, func(client *clientv3.Client) (err error) {
			status, err = client.Status(ctx, address)
			return err
		})
		if err != nil || status.Leader == status.Header.MemberId {
			return i, err
		}
	}
	return 0, errors.New("etcd has no leader")
}

// Admin calls use with a client of one member.
func (e *Etcd) Admin(ctx context.Context, member int, use func(*clientv3.Client) error) error {
	client, err := clientv3.New(clientv3.Config{
		Context: ctx, Endpoints: []string{e.Addresses[member]}, Logger: zap.NewNop(),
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
