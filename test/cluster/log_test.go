//go:build cluster

package cluster

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/errgroup"

	"fixvenue/config"
	"fixvenue/internal/services"
	"fixvenue/internal/testcert"
	"fixvenue/sequencer"
	"fixvenue/sequencer/kafkalog"
	"fixvenue/sequencer/logtest"
)

func openKafkaLog(t *testing.T, cfg *config.Kafka) *kafkalog.Log {
	t.Helper()
	log, err := kafkalog.Open(t.Context(), cfg, sequencer.Streams(1))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = log.Close() })
	return log
}

func testSecureLog(t *testing.T, under *services.Services) {
	brokers := under.Kafka

	t.Run("contract", func(t *testing.T) {
		logtest.Run(t, func(t *testing.T) logtest.Opener {
			cfg := brokers.Config(rand.Text())
			return func(streams []sequencer.Stream) (logtest.Log, error) { return kafkalog.Open(t.Context(), cfg, streams) }
		})
	})

	for _, mechanism := range []string{"plain", "scram-sha-256", "scram-sha-512"} {
		t.Run(mechanism, func(t *testing.T) {
			cfg, journal := brokers.Config(mechanism), sequencer.Stream{Topic: sequencer.Journal}
			cfg.SASL.Mechanism = mechanism
			log := openKafkaLog(t, cfg)
			logtest.Expect(t, log, journal, logtest.Append(t, log, journal, []byte("signed in")))

			cfg.SASL.Password = "wrong"
			expectLogRefused(t, cfg, "refused the username or password in kafka.sasl")
		})
	}

	t.Run("wrong certificates", func(t *testing.T) {
		stranger, err := testcert.New(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		cfg := brokers.Config("strange")
		cfg.TLS = stranger.ClientConfig()
		expectLogRefused(t, cfg, "certificate is not trusted; check kafka.tls")
	})

	t.Run("a listener that wants more", func(t *testing.T) {
		noTLS, noSASL := brokers.Config("bare"), brokers.Config("bare")
		noTLS.TLS, noSASL.SASL = nil, nil
		for _, cfg := range []*config.Kafka{noTLS, noSASL} {
			if _, err := kafkalog.Open(t.Context(), cfg, sequencer.Streams(1)); err == nil || !strings.Contains(err.Error(), "check that kafka.tls and kafka.sasl match") {
				t.Errorf("got %v", err)
			}
		}
	})

	t.Run("weak topics", func(t *testing.T) {
		cfg := brokers.Config("weak")
		cfg.Replicas = 3
		expectLogRefused(t, cfg, "kafka.replicas is 3, but only 1")

		err := brokers.Admin(0, func(client *kafka.Client) error {
			topic := kafka.TopicConfig{Topic: "weak.events", NumPartitions: 1, ReplicationFactor: 1}
			_, err := client.CreateTopics(t.Context(), &kafka.CreateTopicsRequest{Topics: []kafka.TopicConfig{topic}})
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		expectLogRefused(t, cfg, "topic weak.events: its replication factor is 1, but kafka.replicas is 3")
		cfg.Replicas = 1
		expectLogRefused(t, cfg, "--topic weak.events --add-config retention.ms=-1")
	})
}

func expectLogRefused(t *testing.T, cfg *config.Kafka, want string) {
	t.Helper()
	if _, err := kafkalog.Open(t.Context(), cfg, sequencer.Streams(1)); !logtest.Final(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a final error with %q", err, want)
	}
}

func TestLogOnThreeBrokers(t *testing.T) {
	brokers := start(t, services.Options{Members: 3}).Kafka

	t.Run("nodes race to create and grow the topics", func(t *testing.T) {
		for shards := 1; shards <= 2; shards++ {
			var nodes errgroup.Group
			for range 4 {
				nodes.Go(func() error {
					log, err := kafkalog.Open(t.Context(), brokers.Config("race"), sequencer.Streams(shards))
					if err != nil {
						return err
					}
					return log.Close()
				})
			}
			if err := nodes.Wait(); err != nil {
				t.Fatal(err)
			}
		}
	})

	t.Run("killing the leader loses nothing", func(t *testing.T) { killLogLeader(t, brokers) })
}

func killLogLeader(t *testing.T, brokers *services.Kafka) {
	cfg, stream := brokers.Config("kill"), sequencer.Stream{Topic: sequencer.Commands}
	log := sequencer.Patient(openKafkaLog(t, cfg), slog.New(slog.DiscardHandler))
	records := logtest.Records("r", 400, 1000)
	acknowledged := logtest.Append(t, log, stream, records[0])
	leader, err := brokers.Leader(t.Context(), "kill.commands")
	if err != nil {
		t.Fatal(err)
	}

	// The follower kills the leader, so that it dies with appends in flight.
	var followed []sequencer.Record
	following, finished := make(chan error, 1), errors.New("finished")
	go func() {
		following <- sequencer.Follow(t.Context(), log, stream, 0, sequencer.Forever, func(r sequencer.Record) error {
			if followed = append(followed, r); len(followed) == 100 {
				brokers.Kill(leader)
			}
			if string(r.Data) == "last" {
				return finished
			}
			return nil
		})
	}()
	acknowledged = append(acknowledged, logtest.Append(t, log, stream, records[1:]...)...)
	acknowledged = append(acknowledged, logtest.Append(t, log, stream, []byte("last"))...)
	if err := <-following; !errors.Is(err, finished) {
		t.Fatal(err)
	}

	// A node must be able to start while a broker is down, and the broker to come back.
	stored, err := logtest.ReadAll(t.Context(), sequencer.Patient(openKafkaLog(t, cfg), slog.Default()), stream)
	if err = errors.Join(err, brokers.Revive(t.Context())); err != nil {
		t.Fatal(err)
	}
	for _, seen := range slices.Concat(acknowledged, followed) {
		if !slices.ContainsFunc(stored, func(r sequencer.Record) bool { return r.Offset == seen.Offset && slices.Equal(r.Data, seen.Data) }) {
			t.Fatalf("%.10q at offset %d is lost", seen.Data, seen.Offset)
		}
	}
}
