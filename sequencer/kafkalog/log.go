// Package kafkalog is the sequencer.Log on Apache Kafka: a stream is a partition, and an append returns once
// every in-sync replica has it. No call is ever retried here, so a record lands twice only if the caller sends
// it twice. It refuses topics that could lose a record.
//
// It uses kafka-go's Client alone, because its Writer retries in silence and its Reader skips deleted offsets.
package kafkalog

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/segmentio/kafka-go"

	"fixvenue/sequencer"
)

// Log is a sequencer.Log on Kafka.
type Log struct {
	partitions map[sequencer.Stream]*partition // fixed at Open
	stop       context.CancelFunc
}

var _ sequencer.Log = (*Log)(nil)

// partition has a link of its own, so that one stream's trouble resets no other's connections.
type partition struct {
	link
	topic string
	index int
	bulky atomic.Bool // the last fetch was of large records
	echo  echo
}

// Append makes one attempt, of at most five seconds.
func (l *Log) Append(ctx context.Context, stream sequencer.Stream, record []byte) (sequencer.Offset, error) {
	return attempt(ctx, l, "append to", stream, func(ctx context.Context, p *partition) (sequencer.Offset, error) {
		if len(record) > sequencer.MaxRecord {
			return 0, refuse("a record of %d bytes is over the limit of %d", len(record), sequencer.MaxRecord)
		}
		res, err := p.client.Produce(ctx, &kafka.ProduceRequest{
			Topic: p.topic, Partition: p.index, RequiredAcks: kafka.RequireAll,
			Records: kafka.NewRecordReader(kafka.Record{Value: kafka.NewBytes(record)}),
		})
		if err != nil {
			return 0, err
		}
		offset := sequencer.Offset(res.BaseOffset)
		if res.Error == nil {
			p.echo.add(sequencer.Record{Offset: offset, Data: slices.Clip(record)})
		}
		return offset, res.Error
	})
}

// Read polls until there is a record. It sees only those that every in-sync replica has.
func (l *Log) Read(ctx context.Context, stream sequencer.Stream, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	for {
		records, err := attempt(ctx, l, "read", stream, func(ctx context.Context, p *partition) ([]sequencer.Record, error) {
			if records := p.echo.read(ctx, from, limit); len(records) > 0 {
				return records, nil
			}
			return p.fetch(ctx, from, limit)
		})
		if len(records) > 0 || err != nil {
			return records, err
		}
	}
}

// End returns the partition's high watermark.
func (l *Log) End(ctx context.Context, stream sequencer.Stream) (sequencer.Offset, error) {
	return attempt(ctx, l, "find the end of", stream, func(ctx context.Context, p *partition) (sequencer.Offset, error) {
		found, err := p.offsets(ctx, kafka.LastOffsetOf(p.index))
		return sequencer.Offset(found.LastOffset), err
	})
}

func (p *partition) offsets(ctx context.Context, which kafka.OffsetRequest) (kafka.PartitionOffsets, error) {
	res, err := p.client.ListOffsets(ctx, &kafka.ListOffsetsRequest{Topics: map[string][]kafka.OffsetRequest{p.topic: {which}}})
	if err != nil {
		return kafka.PartitionOffsets{}, err
	}
	found := res.Topics[p.topic][0]
	return found, found.Error
}

// Flush has nothing to do: a record is replicated before Append or Read returns it.
func (l *Log) Flush(context.Context) error { return nil }

// Close ends the calls in progress and closes the connections.
func (l *Log) Close() error {
	l.stop()
	for _, p := range l.partitions {
		p.reset()
	}
	return nil
}

func attempt[T any](ctx context.Context, l *Log, doing string, stream sequencer.Stream, call func(context.Context, *partition) (T, error)) (T, error) {
	var result, none T
	p, ok := l.partitions[stream]
	if !ok {
		return none, fmt.Errorf("the log has no stream %s", stream)
	}
	err := p.do(ctx, func(ctx context.Context) (err error) {
		result, err = call(ctx, p)
		return err
	})
	if err != nil {
		return none, fmt.Errorf("%s Kafka topic %s, partition %d: %w", doing, p.topic, p.index, err)
	}
	return result, nil
}
