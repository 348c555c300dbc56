package services

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"fixvenue/config"
	"fixvenue/internal/child"
	"fixvenue/internal/testcert"
)

// Kafka is a running KRaft cluster. Each member is a broker and a controller, and its node ID is its number.
type Kafka struct {
	Brokers []string
	Security
	Members
}

func (k *Kafka) start(ctx context.Context, dir, classPath string, options Options) error {
	n := options.Members
	addresses, err := k.ports.Reserve(4 * n)
	if err != nil {
		return err
	}
	k.Brokers = addresses[:n:n]
	peers, controllers, detoured := addresses[n:2*n], addresses[2*n:3*n], addresses[3*n:]
	if err := k.Detour.open(detoured); err != nil {
		return err
	}
	shared, formatArgs := k.sharedProperties(controllers, options.Secure), []string{"--cluster-id=" + clusterID()}
	if options.Secure {
		properties, users, err := k.secure(dir)
		if err != nil {
			return err
		}
		shared, formatArgs = shared+properties, append(formatArgs, users...)
	}

	java := slices.Concat([]string{"java"}, javaOptions, []string{"-cp", classPath})
	var formatting errgroup.Group
	for i := range n {
		home := filepath.Join(dir, fmt.Sprint("broker-", i))
		file, name := home+".properties", fmt.Sprint("Kafka broker ", i)
		properties := shared + fmt.Sprintf(memberProperties, i, home, k.Brokers[i], peers[i], controllers[i], detoured[i], k.Detour.addresses[i])
		format := slices.Concat(java, []string{"kafka.tools.StorageTool", "format", "--config", file}, formatArgs)
		formatting.Go(func() error {
			if err := errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(file, []byte(properties), 0o600)); err != nil {
				return err
			}
			return child.Command{Name: "formatting " + name, Args: format}.Run(ctx)
		})
		k.commands = append(k.commands, child.Command{Name: name, Args: slices.Concat(java, []string{"kafka.Kafka", file}), LogFile: home + ".log"})
	}
	if err := formatting.Wait(); err != nil {
		return err
	}
	k.ready = k.probe
	return k.Revive(ctx)
}

func (k *Kafka) replicas() int { return min(len(k.Brokers), 3) }

// Config is how a venue uses this cluster, with as many replicas as it can hold, up to three.
func (k *Kafka) Config(topicPrefix string) *config.Kafka {
	cfg := &config.Kafka{Brokers: k.Brokers, TopicPrefix: topicPrefix, Replicas: k.replicas(), TLS: k.TLS}
	if k.Username != "" {
		cfg.SASL = &config.SASL{Mechanism: "plain", Username: k.Username, Password: k.Password}
	}
	return cfg
}

// secure returns the brokers' properties, and the arguments that store the SCRAM users.
func (k *Kafka) secure(dir string) (properties string, formatArgs []string, err error) {
	var server testcert.Pair
	if k.Security, server, err = secure(dir); err != nil {
		return "", nil, err
	}
	key, keyErr := os.ReadFile(server.KeyFile)
	cert, certErr := os.ReadFile(server.CertFile)
	keyStore := filepath.Join(dir, "keystore.pem")
	for _, mechanism := range []string{"SCRAM-SHA-256", "SCRAM-SHA-512"} {
		formatArgs = append(formatArgs, "--add-scram", fmt.Sprintf("%s=[name=%s,password=%s]", mechanism, k.Username, k.Password))
	}
	return fmt.Sprintf(secureProperties, keyStore, k.CAFile, k.Username, k.Password), formatArgs,
		errors.Join(keyErr, certErr, os.WriteFile(keyStore, append(key, cert...), 0o600))
}

func clusterID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // it cannot fail
	return base64.RawURLEncoding.EncodeToString(id[:])
}

func (k *Kafka) sharedProperties(controllers []string, secure bool) string {
	voters := make([]string, len(controllers))
	for i, address := range controllers {
		voters[i] = fmt.Sprintf("%d@%s", i, address)
	}
	protocol := "PLAINTEXT"
	if secure {
		protocol = "SASL_SSL"
	}
	return fmt.Sprintf(clusterProperties, strings.Join(voters, ","), protocol, k.replicas())
}
