package testcluster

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

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl/plain"
	"golang.org/x/sync/errgroup"

	"fixvenue/config"
	"fixvenue/internal/testcert"
)

// Kafka is a running KRaft cluster. Each member is a broker and a controller, and its node ID is its number.
type Kafka struct {
	Brokers []string
	Security
	members
}

// KafkaOptions choose a cluster.
type KafkaOptions struct {
	Brokers int  // one, if zero
	Secure  bool // TLS, and SASL by PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512; a client's certificate is optional
}

// StartKafka returns once every broker serves clients. Data and logs go in dir. ctx bounds only the start.
func StartKafka(ctx context.Context, dir string, options KafkaOptions) (*Kafka, error) {
	n := max(options.Brokers, 1)
	classPath, err := kafkaClassPath(ctx)
	if err != nil {
		return nil, err
	}
	addresses, err := freeAddresses(3 * n)
	if err != nil {
		return nil, err
	}
	k := &Kafka{Brokers: addresses[:n:n]}
	peers, controllers := addresses[n:2*n], addresses[2*n:]
	shared, formatArgs := sharedProperties(controllers, options.Secure), []string{"--cluster-id=" + clusterID()}
	if options.Secure {
		properties, users, err := k.secure(dir)
		if err != nil {
			return nil, err
		}
		shared, formatArgs = shared+properties, append(formatArgs, users...)
	}

	java := []string{"java", "-Xmx512m", "-XX:+UseSerialGC", "-Djava.net.preferIPv4Stack=true", "-Dorg.slf4j.simpleLogger.showDateTime=true", "-cp", classPath}
	var formatting errgroup.Group
	for i := range n {
		home := filepath.Join(dir, fmt.Sprint("kafka-", i))
		file, name := home+".properties", fmt.Sprint("Kafka broker ", i)
		properties := shared + fmt.Sprintf(memberProperties, i, home, k.Brokers[i], peers[i], controllers[i])
		format := slices.Concat(java, []string{"-XX:TieredStopAtLevel=1", "kafka.tools.StorageTool", "format", "--config", file}, formatArgs)
		formatting.Go(func() error {
			if err := errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(file, []byte(properties), 0o600)); err != nil {
				return err
			}
			return command{"formatting " + name, format, home + ".log"}.run(ctx)
		})
		k.commands = append(k.commands, command{name, slices.Concat(java, []string{"kafka.Kafka", file}), home + ".log"})
	}
	if err := formatting.Wait(); err != nil {
		return nil, err
	}

	wanted := n // at first, each broker must know of all the others
	k.ready = func(ctx context.Context, i int) error { return k.probe(ctx, i, wanted) }
	if err := k.startAll(ctx); err != nil {
		return nil, err
	}
	wanted = 1
	return k, nil
}

// Config is how a venue uses this cluster, with as many replicas as it can hold, up to three.
func (k *Kafka) Config(topicPrefix string) *config.Kafka {
	cfg := &config.Kafka{Brokers: k.Brokers, TopicPrefix: topicPrefix, Replicas: min(len(k.Brokers), 3), TLS: k.TLS}
	if k.Username != "" {
		cfg.SASL = &config.SASL{Mechanism: "plain", Username: k.Username, Password: k.Password}
	}
	return cfg
}

// Admin calls use with a client that has fresh metadata from one broker.
func (k *Kafka) Admin(broker int, use func(*kafka.Client) error) error {
	transport := &kafka.Transport{TLS: k.TLS}
	if k.Username != "" {
		transport.SASL = plain.Mechanism{Username: k.Username, Password: k.Password}
	}
	defer transport.CloseIdleConnections()
	return use(&kafka.Client{Addr: kafka.TCP(k.Brokers[broker]), Transport: transport})
}

func (k *Kafka) probe(ctx context.Context, i, brokers int) error {
	return k.Admin(i, func(client *kafka.Client) error {
		cluster, err := client.Metadata(ctx, &kafka.MetadataRequest{})
		if err != nil {
			return err
		}
		if len(cluster.Brokers) < brokers || !slices.ContainsFunc(cluster.Brokers, func(b kafka.Broker) bool { return b.ID == i }) {
			return fmt.Errorf("the live brokers are %v", cluster.Brokers)
		}
		return nil
	})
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

func sharedProperties(controllers []string, secure bool) string {
	voters := make([]string, len(controllers))
	for i, address := range controllers {
		voters[i] = fmt.Sprintf("%d@%s", i, address)
	}
	protocol := "PLAINTEXT"
	if secure {
		protocol = "SASL_SSL"
	}
	return fmt.Sprintf(clusterProperties, strings.Join(voters, ","), protocol, min(len(controllers), 3))
}
