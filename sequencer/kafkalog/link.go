package kafkalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"

	"fixvenue/config"
	"fixvenue/sequencer"
)

// link is a pool of connections with one view of the cluster. Each request in flight has a connection to
// itself, so a long poll delays nothing.
type link struct {
	client    *kafka.Client
	transport *kafka.Transport
}

// dialer makes links, which connect on first use.
type dialer struct {
	cfg  *config.Kafka
	sasl sasl.Mechanism
}

// attemptTimeout bounds a request. Connecting gets half of it, and so does a broker's wait for its replicas.
const attemptTimeout = 5 * time.Second

// link's calls end with life.
func (d dialer) link(life context.Context, topics ...string) link {
	transport := &kafka.Transport{
		Context: life, ClientID: "fixvenue", TLS: d.cfg.TLS, SASL: d.sasl,
		MetadataTopics: topics, DialTimeout: attemptTimeout / 2,
		IdleTimeout: 4 * time.Minute, // long enough that a quiet stream rarely pays for a handshake
	}
	return link{&kafka.Client{Addr: kafka.TCP(d.cfg.Brokers...), Transport: transport, Timeout: attemptTimeout}, transport}
}

func mechanism(cfg *config.SASL) (sasl.Mechanism, error) {
	if cfg == nil {
		return nil, nil
	}
	switch cfg.Mechanism {
	case "plain":
		return plain.Mechanism{Username: cfg.Username, Password: cfg.Password}, nil
	case "scram-sha-256", "scram-sha-512":
		algorithm := scram.SHA256
		if cfg.Mechanism == "scram-sha-512" {
			algorithm = scram.SHA512
		}
		m, err := scram.Mechanism(algorithm, cfg.Username, cfg.Password)
		if err != nil { // its text quotes the password
			return nil, errors.New("kafka.sasl has a username or password with characters that SCRAM forbids")
		}
		return m, nil
	}
	return nil, fmt.Errorf("kafka.sasl.mechanism is %q: use plain, scram-sha-256 or scram-sha-512", cfg.Mechanism)
}

// ErrClosed is the cause of every error after Close.
var ErrClosed = errors.New("log is closed")

// do makes one attempt, and sorts its error: the context's, a final one, or one that may pass.
func (k link) do(ctx context.Context, call func(context.Context) error) error {
	life := k.transport.Context
	if life.Err() != nil {
		return ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// The caller's deadline is passed on as a cancellation: as a deadline it would break the connection.
	bounded, cancel := context.WithCancel(life)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()

	err := call(bounded)
	switch {
	case life.Err() != nil:
		k.reset() // the call may have opened a pool just after Close
		return ErrClosed
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case final(err):
		return err
	}
	if _, noMetadata := errors.AsType[*protocol.TopicError](err); noMetadata {
		// A pool that never reached a broker blames the topic, and keeps the real cause for Metadata.
		if _, cause := k.client.Metadata(bounded, &kafka.MetadataRequest{}); cause != nil {
			err = cause
		}
	}
	k.reset()
	// Only the text is kept, or our own time-out would pass for the caller's.
	return fmt.Errorf("%w: %s", sequencer.ErrUnavailable, err.Error())
}

// reset makes the next call fetch metadata. Left alone, kafka-go sends to a former leader for up to 6 s.
func (k link) reset() { k.transport.CloseIdleConnections() }

// refusal is a final error of our own.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// finalCodes are the answers that another attempt would get too. A failed sign-in is not one of them once the
// log is open: kafka-go also reports that when a broker dies in mid-handshake.
var finalCodes = []kafka.Error{
	kafka.MessageSizeTooLarge, kafka.RecordListTooLarge, kafka.InvalidRecord, kafka.InvalidTimestamp,
	kafka.InvalidTopic, kafka.InvalidConfiguration, kafka.InvalidReplicationFactor, kafka.InvalidRequiredAcks,
	kafka.TopicAuthorizationFailed, kafka.ClusterAuthorizationFailed, kafka.PolicyViolation,
	kafka.UnsupportedVersion, kafka.UnsupportedForMessageFormat,
}

func final(err error) bool {
	_, refused := errors.AsType[refusal](err)
	code, coded := errors.AsType[kafka.Error](err)
	return refused || coded && slices.Contains(finalCodes, code)
}
