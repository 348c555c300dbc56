package kafkalog

import (
	"context"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"

	"fixvenue/sequencer"
)

// Prune deletes a stream's records before an offset. The brokers free the space a segment at a time.
func (l *Log) Prune(ctx context.Context, stream sequencer.Stream, before sequencer.Offset) error {
	_, err := attempt(ctx, l, "prune", stream, func(ctx context.Context, p *partition) (done struct{}, _ error) {
		if before < 0 { // Kafka would take -1 to mean everything
			return done, refuse("offset %d is negative", before)
		}
		ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
		defer cancel()
		res, err := p.transport.RoundTrip(ctx, p.client.Addr, &deleteRequest{
			Topics:    []deleteTopic{{p.topic, []deletePartition{{Index: int32(p.index), Offset: int64(before)}}}},
			TimeoutMs: int32(attemptTimeout.Milliseconds() / 2),
		})
		if err != nil {
			return done, err
		}
		for _, topic := range res.(*deleteResponse).Topics {
			for _, partition := range topic.Partitions {
				if partition.ErrorCode != 0 {
					return done, kafka.Error(partition.ErrorCode)
				}
			}
		}
		return done, nil
	})
	return err
}

func (p *partition) outOfRange(ctx context.Context, from sequencer.Offset) error {
	found, err := p.offsets(ctx, kafka.FirstOffsetOf(p.index))
	if err != nil {
		return err
	}
	if first := sequencer.Offset(found.FirstOffset); from < first {
		return refusal{&sequencer.PrunedError{First: first}}
	}
	return refuse("offset %d is beyond the end", from)
}

// kafka-go lacks DeleteRecords, but encodes any request that is described to it.
func init() { protocol.Register(&deleteRequest{}, &deleteResponse{}) }

type deleteRequest struct {
	Topics    []deleteTopic `kafka:"min=v0,max=v1"`
	TimeoutMs int32         `kafka:"min=v0,max=v1"`
}

type deleteTopic struct {
	Name       string            `kafka:"min=v0,max=v1"`
	Partitions []deletePartition `kafka:"min=v0,max=v1"`
}

type deletePartition struct {
	Index  int32 `kafka:"min=v0,max=v1"`
	Offset int64 `kafka:"min=v0,max=v1"`
}

type deleteResponse struct {
	ThrottleTimeMs int32          `kafka:"min=v0,max=v1"`
	Topics         []deletedTopic `kafka:"min=v0,max=v1"`
}

type deletedTopic struct {
	Name       string             `kafka:"min=v0,max=v1"`
	Partitions []deletedPartition `kafka:"min=v0,max=v1"`
}

type deletedPartition struct {
	Index        int32 `kafka:"min=v0,max=v1"`
	LowWatermark int64 `kafka:"min=v0,max=v1"`
	ErrorCode    int16 `kafka:"min=v0,max=v1"`
}

func (*deleteRequest) ApiKey() protocol.ApiKey  { return protocol.DeleteRecords }
func (*deleteResponse) ApiKey() protocol.ApiKey { return protocol.DeleteRecords }

// Broker sends the request to the partition's leader.
func (r *deleteRequest) Broker(cluster protocol.Cluster) (protocol.Broker, error) {
	name, index := r.Topics[0].Name, r.Topics[0].Partitions[0].Index
	partition, known := cluster.Topics[name].Partitions[index]
	leader, up := cluster.Brokers[partition.Leader]
	if !known || !up {
		return protocol.Broker{ID: -1}, protocol.NewErrNoLeader(name, index)
	}
	return leader, nil
}
