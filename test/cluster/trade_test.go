//go:build cluster

package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/book"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/testcluster"
	"fixvenue/internal/testvenue"
	"fixvenue/sequencer"
	"fixvenue/sequencer/kafkalog"
)

func TestTradingOnKafkaAndEtcdSurvivesKills(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute) // a first run fetches Kafka and builds etcd
	defer cancel()
	var up *testvenue.Process
	must := func(err error) {
		t.Helper()
		if err != nil && up != nil {
			t.Log("the venue's last process wrote:\n" + up.Output())
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	binary, brokers, etcd := startTradingServices(ctx, t)
	venue, err := testvenue.New(t.TempDir(), tradingOptions(brokers, etcd))
	must(err)
	defer func() { must(venue.Close()) }()
	seed := rand.Uint64()
	t.Logf("seed %d", seed)
	crowd := trader.Gather(ctx, venue.Traders(seed, 2*time.Second)...)
	restart := func() {
		t.Helper()
		up, err = binary.Up(venue)
		must(err)
		started := up
		t.Cleanup(func() { _ = started.Kill() })
		must(up.Ready(ctx))
		must(crowd.Trade(ctx, 200))
	}

	for kill := range 5 {
		restart()
		must(up.Kill())
		if kill%2 == 1 {
			must(os.RemoveAll(venue.DataDir)) // a new machine: all that matters is in Kafka
		}
	}
	restart()
	must(crowd.Settle(ctx))
	must(crowd.Reread(ctx))
	histories := crowd.Stop(ctx)
	must(up.Terminate(ctx))

	kafka, err := kafkalog.Open(ctx, brokers.Config(tradingTopics), sequencer.Streams(venue.Shards))
	must(err)
	defer func() { must(kafka.Close()) }()
	log := sequencer.Patient(kafka, slog.Default())
	differences, err := checker.Replay(ctx, log, venue.Shards, histories)
	for _, breach := range append(checker.Check(histories), differences...) {
		t.Error(breach)
	}
	must(err)
	for _, stream := range sequencer.Streams(venue.Shards) {
		if end, err := log.End(ctx, stream); err != nil || end == 0 {
			t.Errorf("%s ends at %d (%v), so the run did not exercise it", stream, end, err)
		}
	}
	for _, h := range histories {
		if !slices.ContainsFunc(h.Reports, func(r trader.Report) bool { return r.Kind == book.Traded }) {
			t.Errorf("%s never traded", h.CompID)
		}
		t.Logf("%s: %d requests, %d of them resent, over %d connections", h.CompID, len(h.Requests), h.Resent, len(h.Connections))
	}
}

const tradingTopics = "trading"

func startTradingServices(ctx context.Context, t *testing.T) (binary testvenue.Binary, brokers *testcluster.Kafka, etcd *testcluster.Etcd) {
	t.Helper()
	binaryDir, kafkaDir, etcdDir := t.TempDir(), t.TempDir(), t.TempDir()
	var starting errgroup.Group
	starting.Go(func() (err error) {
		binary, err = testvenue.Build(ctx, binaryDir)
		return err
	})
	starting.Go(func() (err error) {
		if brokers, err = testcluster.StartKafka(ctx, kafkaDir, testcluster.KafkaOptions{Secure: true}); err == nil {
			t.Cleanup(brokers.Stop)
		}
		return err
	})
	starting.Go(func() (err error) {
		if etcd, err = testcluster.StartEtcd(ctx, etcdDir, testcluster.EtcdOptions{Secure: true}); err == nil {
			t.Cleanup(etcd.Stop)
		}
		return err
	})
	if err := starting.Wait(); err != nil {
		t.Fatal(err)
	}
	return binary, brokers, etcd
}

func tradingOptions(brokers *testcluster.Kafka, etcd *testcluster.Etcd) testvenue.Options {
	return testvenue.Options{
		Shards: 2, SnapshotEvery: 500, Secure: true,
		Env: []string{"KAFKA_SECRET=" + brokers.Password, "ETCD_SECRET=" + etcd.Password},
		YAML: fmt.Sprintf(`
kafka:
  brokers: [%q]
  topic_prefix: %s
  replicas: 1
  tls: {ca_file: %q}
  sasl: {mechanism: scram-sha-512, username: %s, password_env: KAFKA_SECRET}
etcd:
  endpoints: [%q]
  tls: {ca_file: %q, cert_file: %q, key_file: %q}
  username: %s
  password_env: ETCD_SECRET
`, brokers.Brokers[0], tradingTopics, brokers.CAFile, brokers.Username,
			etcd.Endpoints[0], etcd.CAFile, etcd.CertFile, etcd.KeyFile, etcd.Username),
	}
}
