package kafkalog

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"

	"fixvenue/config"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
)

const (
	settleTimeout = 30 * time.Second // for new topics and partitions to get their leaders
	settlePause   = 50 * time.Millisecond
)

// Open checks the topics, and creates the topics and partitions that are missing; several nodes may do so at
// once. If no broker answers, its error wraps sequencer.ErrUnavailable. ctx bounds only the opening.
func Open(ctx context.Context, cfg *config.Kafka, streams []sequencer.Stream) (*Log, error) {
	return open(ctx, cfg, streams, (*admin).reconcile)
}

// OpenExisting is Open for a reader: it creates nothing, and needs no more than the right to read the topics.
func OpenExisting(ctx context.Context, cfg *config.Kafka, streams []sequencer.Stream) (*Log, error) {
	return open(ctx, cfg, streams, (*admin).find)
}

func open(ctx context.Context, cfg *config.Kafka, streams []sequencer.Stream, prepare func(*admin, context.Context) error) (*Log, error) {
	signIn, err := mechanism(cfg.SASL)
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.Background())
	d := dialer{cfg: cfg, sasl: signIn}
	l := &Log{partitions: map[sequencer.Stream]*partition{}, stop: stop}
	wanted := map[string]int{}
	for _, stream := range streams {
		topic := cfg.TopicPrefix + "." + string(stream.Topic)
		l.partitions[stream] = &partition{link: d.link(life, topic), topic: topic, index: stream.Shard}
		wanted[topic] = max(wanted[topic], stream.Shard+1)
	}
	a := &admin{link: d.link(life, slices.Sorted(maps.Keys(wanted))...), partitions: wanted, replicas: cfg.Replicas}
	defer a.reset()
	if err := l.settle(ctx, a, func(ctx context.Context) error { return prepare(a, ctx) }); err != nil {
		return nil, errors.Join(fmt.Errorf("open the log on Kafka at %s: %w", strings.Join(cfg.Brokers, ", "), err), l.Close())
	}
	return l, nil
}

// settle looks again and again, since each change takes a moment to reach every broker.
func (l *Log) settle(ctx context.Context, a *admin, prepare func(context.Context) error) error {
	for deadline := time.Now().Add(settleTimeout); ; {
		err := a.do(ctx, prepare)
		// An old partition without a leader is no reason to keep the other shards waiting.
		for stream := range l.partitions {
			if err == nil && a.changed {
				_, err = l.End(ctx, stream)
			}
		}
		if !errors.Is(err, sequencer.ErrUnavailable) || !a.reached || time.Now().After(deadline) {
			return err
		}
		if ended := wake.Sleep(ctx, settlePause); ended != nil {
			return fmt.Errorf("%w, after: %s", ended, err.Error())
		}
	}
}

// explain turns the failure of a first contact into the setting to look at.
func explain(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, kafka.SASLAuthenticationFailed):
		return refuse("the broker refused the username or password in kafka.sasl: %w", err)
	case errors.Is(err, kafka.UnsupportedSASLMechanism), errors.Is(err, kafka.IllegalSASLState):
		return refuse("the broker does not offer the mechanism in kafka.sasl: %w", err)
	case untrusted:
		return refuse("the broker's certificate is not trusted; check kafka.tls: %w", err)
	case notTLS, network != nil && network.Op == "remote error":
		return refuse("the TLS handshake failed; check kafka.tls: %w", err)
	case network != nil && network.Op == "dial":
		return err
	}
	// A broker hangs up on a client that lacks TLS or SASL, just as one that is stopping does.
	return fmt.Errorf("%w (if the broker is up, check that kafka.tls and kafka.sasl match its listener)", err)
}
