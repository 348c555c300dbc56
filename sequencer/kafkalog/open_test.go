package kafkalog

import (
	"crypto/tls"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"fixvenue/config"
	"fixvenue/internal/testcert"
	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

var durable = map[string]string{
	"retention.ms": "-1", "retention.bytes": "-1", "cleanup.policy": "delete",
	"unclean.leader.election.enable": "false", "min.insync.replicas": "2", "max.message.bytes": "922624",
}

func expectRefused(t *testing.T, cfg *config.Kafka, wants ...string) {
	t.Helper()
	_, err := Open(t.Context(), cfg, sequencer.Streams(1))
	for _, want := range wants {
		if !logtest.Final(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a final error with %q", err, want)
		}
	}
}

func TestTopicsAreCreatedDurable(t *testing.T) {
	cluster, cfg := fake(t)
	created := make(chan kmsg.CreateTopicsRequestTopic, 100)
	watch(cluster, kmsg.CreateTopics, func(req *kmsg.CreateTopicsRequest) {
		for _, topic := range req.Topics {
			created <- topic
		}
	})
	start(t, cfg)
	for range sequencer.Streams(1) {
		topic, got := <-created, map[string]string{}
		for _, entry := range topic.Configs {
			got[entry.Name] = *entry.Value
		}
		if !maps.Equal(got, durable) || topic.ReplicationFactor != 3 {
			t.Errorf("%s has %d replicas and %v", topic.Topic, topic.ReplicationFactor, got)
		}
	}
}

func TestAWeakTopicIsRefusedWithItsFix(t *testing.T) {
	for name, value := range map[string]string{
		"retention.ms": "604800000", "retention.bytes": "1000000", "cleanup.policy": "compact",
		"unclean.leader.election.enable": "true", "min.insync.replicas": "1", "max.message.bytes": "1000",
	} {
		t.Run(name, func(t *testing.T) {
			cluster, cfg := fake(t)
			weak := maps.Clone(durable)
			weak[name] = value
			if err := cluster.CreateTopic(journalTopic, 1, weak); err != nil {
				t.Fatal(err)
			}
			expectRefused(t, cfg, name+"="+value+":", "--topic venue.journal --add-config "+name+"="+durable[name])
			if cluster.TopicInfo("venue.events") != nil {
				t.Error("a refused Open created a topic")
			}
		})
	}
}

func TestAStrongerTopicIsAccepted(t *testing.T) {
	cluster, cfg := fake(t)
	strong := maps.Clone(durable)
	strong["min.insync.replicas"], strong["max.message.bytes"] = "3", "10000000"
	if err := cluster.CreateTopic(journalTopic, 1, strong); err != nil {
		t.Fatal(err)
	}
	start(t, cfg)
}

func TestFewerReplicasMustBeAskedFor(t *testing.T) {
	_, cfg := fake(t, kfake.NumBrokers(1))
	expectRefused(t, cfg, "kafka.replicas is 3, but only 1", "kafka.replicas: 1")
	cfg.Replicas = 1
	start(t, cfg)
	cfg.Replicas = 3
	expectRefused(t, cfg, "replication factor is 1", "kafka.replicas: 1")
}

func TestOpenNamesTheSecuritySettingThatIsWrong(t *testing.T) {
	ours, ourErr := testcert.New(t.TempDir())
	other, otherErr := testcert.New(t.TempDir())
	if err := errors.Join(ourErr, otherErr); err != nil {
		t.Fatal(err)
	}
	server, serverErr := ours.Server()
	client, clientErr := ours.Client("node")
	if err := errors.Join(serverErr, clientErr); err != nil {
		t.Fatal(err)
	}
	_, cfg := fake(t, kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-512", "venue", "secret"), kfake.TLS(&tls.Config{
		Certificates: []tls.Certificate{server.Certificate}, ClientCAs: ours.Pool(), ClientAuth: tls.RequireAndVerifyClientCert,
	}))
	cfg.TLS, cfg.SASL = ours.ClientConfig(client), &config.SASL{Mechanism: "scram-sha-512", Username: "venue", Password: "secret"}
	start(t, cfg)

	for want, spoil := range map[string]func(*config.Kafka){
		"not trusted; check kafka.tls":      func(c *config.Kafka) { c.TLS = other.ClientConfig(client) },
		"handshake failed; check kafka.tls": func(c *config.Kafka) { c.TLS = ours.ClientConfig() },
		"characters that SCRAM forbids":     func(c *config.Kafka) { c.SASL.Password = "bell\a" },
		`kafka.sasl.mechanism is "gssapi"`:  func(c *config.Kafka) { c.SASL.Mechanism = "gssapi" },
	} {
		spoilt := *cfg
		spoilt.SASL = new(*cfg.SASL)
		spoil(&spoilt)
		expectRefused(t, &spoilt, want)
	}
}
