package services

import (
	"context"

	"go.etcd.io/etcd/server/v3/embed"
)

// EtcdCommand is the subcommand of fixvenue that calls ServeEtcd with its one argument.
const EtcdCommand = "etcd-member"

// ServeEtcd runs a member of an etcd cluster, from etcd's own configuration file, until ctx ends.
func ServeEtcd(ctx context.Context, file string) error {
	cfg, err := embed.ConfigFromFile(file)
	if err != nil {
		return err
	}
	server, err := embed.StartEtcd(cfg)
	if err != nil {
		return err
	}
	defer server.Close()
	select {
	case <-ctx.Done():
		return nil
	case err := <-server.Err():
		return err
	}
}

const etcdMemberFile = `
name: %[1]s
data-dir: %[2]q
listen-client-urls: %[3]s
advertise-client-urls: %[3]s
listen-peer-urls: %[4]s
initial-advertise-peer-urls: %[4]s
initial-cluster: %[5]s
initial-cluster-token: %[6]s
enable-grpc-gateway: false
auto-compaction-mode: revision
auto-compaction-retention: "1000"
log-level: warn
`

const etcdSecureFile = `
bcrypt-cost: 4
client-transport-security: &tls {cert-file: %q, key-file: %q, trusted-ca-file: %q, client-cert-auth: true}
peer-transport-security: *tls
`
