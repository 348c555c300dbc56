package kafkalog

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"fixvenue/config"
	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

var journal = sequencer.Stream{Topic: sequencer.Journal}

const journalTopic = "venue.journal"

func fake(t *testing.T, options ...kfake.Opt) (*kfake.Cluster, *config.Kafka) {
	t.Helper()
	cluster, err := kfake.NewCluster(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Close)
	return cluster, &config.Kafka{Brokers: cluster.ListenAddrs(), TopicPrefix: "venue", Replicas: 3}
}

func start(t *testing.T, cfg *config.Kafka) *Log {
	t.Helper()
	l, err := Open(t.Context(), cfg, sequencer.Streams(1))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// watch shows each request of one kind to see, and lets the cluster answer it.
func watch[R kmsg.Request](cluster *kfake.Cluster, key kmsg.Key, see func(R)) {
	cluster.ControlKey(key.Int16(), func(req kmsg.Request) (kmsg.Response, error, bool) {
		see(req.(R))
		return nil, nil, false
	})
}

func TestContract(t *testing.T) {
	logtest.Run(t, func(t *testing.T) logtest.Opener {
		_, cfg := fake(t)
		return func(streams []sequencer.Stream) (logtest.Log, error) { return Open(t.Context(), cfg, streams) }
	})
}

func TestAppendMakesOneAttemptAndSortsItsError(t *testing.T) {
	hangUp := &kerr.Error{Message: "the connection closes"}
	for answer, passes := range map[*kerr.Error]bool{
		hangUp:                            true,
		kerr.NotLeaderForPartition:        true,
		kerr.NotEnoughReplicasAfterAppend: true,
		kerr.RequestTimedOut:              true,
		kerr.UnknownServerError:           true,
		kerr.MessageTooLarge:              false,
		kerr.TopicAuthorizationFailed:     false,
	} {
		t.Run(answer.Message, func(t *testing.T) {
			cluster, cfg := fake(t)
			l := start(t, cfg)
			cluster.ControlKey(kmsg.Produce.Int16(), func(req kmsg.Request) (kmsg.Response, error, bool) {
				if acks := req.(*kmsg.ProduceRequest).Acks; acks != -1 {
					t.Errorf("acks is %d", acks)
				}
				if answer == hangUp {
					return nil, hangUp, true
				}
				res := req.ResponseKind().(*kmsg.ProduceResponse)
				res.Topics = []kmsg.ProduceResponseTopic{{Partitions: []kmsg.ProduceResponseTopicPartition{{ErrorCode: answer.Code}}}}
				return res, nil, true
			})
			_, err := l.Append(t.Context(), journal, []byte("failed"))
			if errors.Is(err, sequencer.ErrUnavailable) != passes || logtest.Final(err) == passes {
				t.Fatalf("got %v", err)
			}
			logtest.Expect(t, l, journal, logtest.Append(t, l, journal, []byte("next")))
		})
	}
}

func TestASilentBrokerIsUnavailable(t *testing.T) {
	cluster, cfg := fake(t)
	l := start(t, cfg)
	l.partitions[journal].client.Timeout = 50 * time.Millisecond
	cluster.ControlKey(kmsg.Produce.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) { return nil, nil, true })
	if _, err := l.Append(t.Context(), journal, nil); !errors.Is(err, sequencer.ErrUnavailable) || errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
}

func TestTheAttemptAfterAFailureFindsTheNewLeader(t *testing.T) {
	cluster, cfg := fake(t)
	l := start(t, cfg)
	want := logtest.Append(t, l, journal, []byte("first"))
	for name, call := range map[string]func() error{
		"Read": func() error { _, err := l.Read(t.Context(), journal, 0, 1); return err },
		"End":  func() error { _, err := l.End(t.Context(), journal); return err },
		"Append": func() error {
			offset, err := l.Append(t.Context(), journal, []byte("second"))
			if err == nil {
				want = append(want, sequencer.Record{Offset: offset, Data: []byte("second")})
			}
			return err
		},
	} {
		if err := cluster.MoveTopicPartition(journalTopic, 0, (cluster.LeaderFor(journalTopic, 0)+1)%3); err != nil {
			t.Fatal(err)
		}
		err := call()
		if errors.Is(err, sequencer.ErrUnavailable) {
			err = call()
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	logtest.Expect(t, l, journal, want)
}

func TestAnOutageIsBlamedOnTheConnection(t *testing.T) {
	cluster, cfg := fake(t)
	l := start(t, cfg)
	cluster.Close()
	_, _ = l.Append(t.Context(), journal, nil) // this one finds its connection closed
	_, appendErr := l.Append(t.Context(), journal, nil)
	_, readErr := l.Read(t.Context(), journal, 0, 1)
	_, endErr := l.End(t.Context(), journal)
	_, openErr := Open(t.Context(), cfg, sequencer.Streams(1))
	for _, err := range []error{appendErr, readErr, endErr, openErr} {
		if !errors.Is(err, sequencer.ErrUnavailable) || !strings.Contains(err.Error(), "connection refused") {
			t.Errorf("got %v", err)
		}
	}
}

func TestADeletedOffsetIsFinal(t *testing.T) {
	_, cfg := fake(t)
	l := start(t, cfg)
	logtest.Append(t, l, journal, logtest.Records("r", 3, 10)...)
	if err := l.Prune(t.Context(), journal, 2); err != nil {
		t.Fatal(err)
	}
	if _, err := l.Read(t.Context(), journal, 1, 1); !logtest.Final(err) || !strings.Contains(err.Error(), "before offset 2 have been pruned") {
		t.Fatalf("got %v", err)
	}
	if err := l.Prune(t.Context(), journal, 3); err != nil {
		t.Fatal(err)
	}
	if first, err := sequencer.First(t.Context(), l, journal); first != 3 || err != nil {
		t.Fatalf("after a prune, the stream begins at %d: %v", first, err)
	}
}

func TestAReadInsideABatchKeepsToItsOffsetAndLimit(t *testing.T) {
	_, cfg := fake(t)
	l := start(t, cfg)
	var batch []kafka.Record
	for _, value := range []string{"a", "b", "c", "d"} {
		batch = append(batch, kafka.Record{Value: kafka.NewBytes([]byte(value))})
	}
	_, err := l.partitions[journal].client.Produce(t.Context(),
		&kafka.ProduceRequest{Topic: journalTopic, RequiredAcks: kafka.RequireAll, Records: kafka.NewRecordReader(batch...)})
	if err != nil {
		t.Fatal(err)
	}
	got, err := l.Read(t.Context(), journal, 1, 2)
	if err != nil || len(got) != 2 || got[0].Offset != 1 || string(got[0].Data)+string(got[1].Data) != "bc" {
		t.Fatalf("got %v, %v", got, err)
	}
}

func TestAWaitingReadAsksTheBrokerToWait(t *testing.T) {
	cluster, cfg := fake(t)
	l := start(t, cfg)
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	var waits atomic.Bool
	watch(cluster, kmsg.Fetch, func(req *kmsg.FetchRequest) {
		waits.Store(req.MinBytes == 1 && int64(req.MaxWaitMillis) == longPoll.Milliseconds())
		cancel()
	})
	if _, err := l.Read(ctx, journal, 0, 1); !errors.Is(err, context.Canceled) || !waits.Load() {
		t.Fatalf("got %v; the broker was asked to wait: %t", err, waits.Load())
	}
}

func TestAReadOfManySmallRecordsTakesBoundedMemory(t *testing.T) {
	_, cfg := fake(t)
	l := start(t, cfg)
	logtest.Append(t, l, journal, logtest.Records("r", 5000, 100)...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	records, err := l.Read(t.Context(), journal, 0, 1<<20)
	runtime.ReadMemStats(&after)
	if err != nil || !bytes.HasPrefix(records[0].Data, []byte("r0;")) {
		t.Fatal(err)
	}
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 80 {
		t.Errorf("%d records took %d MiB", len(records), used)
	}
}
