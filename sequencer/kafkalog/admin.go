package kafkalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/segmentio/kafka-go"
)

// admin brings the cluster's topics into line with the configuration.
type admin struct {
	link
	partitions map[string]int // by topic
	replicas   int

	reached bool // a broker has answered
	changed bool // a topic or a partition was missing
}

var errSettling = errors.New("new topics or partitions have not yet reached every broker")

func (a *admin) describe(ctx context.Context) (*kafka.MetadataResponse, error) {
	cluster, err := a.client.Metadata(ctx, &kafka.MetadataRequest{Topics: a.transport.MetadataTopics})
	if err != nil && !a.reached {
		return nil, explain(err)
	}
	a.reached = true
	return cluster, err
}

// find succeeds if the topics have the configuration's partitions: with fewer, a reader would miss a shard.
func (a *admin) find(ctx context.Context) error {
	cluster, err := a.describe(ctx)
	if err != nil {
		return err
	}
	for _, topic := range cluster.Topics {
		switch have, wanted := len(topic.Partitions), a.partitions[topic.Name]; {
		case errors.Is(topic.Error, kafka.UnknownTopicOrPartition):
			return refuse("there is no topic %s: check kafka.topic_prefix, and that the venue has run", topic.Name)
		case topic.Error != nil:
			return fmt.Errorf("topic %s: %w", topic.Name, topic.Error)
		case have != wanted:
			return refuse("topic %s has %d partitions, but the configuration has %d: give it the venue's number of shards", topic.Name, have, wanted)
		}
	}
	return nil
}

// reconcile succeeds only when it finds nothing to change. It changes nothing if it refuses any topic.
func (a *admin) reconcile(ctx context.Context) error {
	cluster, err := a.describe(ctx)
	if err != nil {
		return err
	}
	var missing []kafka.TopicConfig
	var short []kafka.TopicPartitionsConfig
	for _, topic := range cluster.Topics {
		wanted := a.partitions[topic.Name]
		if errors.Is(topic.Error, kafka.UnknownTopicOrPartition) {
			missing = append(missing, newTopic(topic.Name, wanted, a.replicas))
			continue
		}
		if err := a.check(ctx, topic); err != nil {
			return fmt.Errorf("topic %s: %w", topic.Name, err)
		}
		if len(topic.Partitions) < wanted {
			short = append(short, kafka.TopicPartitionsConfig{Name: topic.Name, Count: int32(wanted)})
		}
	}
	if len(missing)+len(short) == 0 {
		return nil
	}
	if len(cluster.Brokers) < a.replicas {
		return refuse("kafka.replicas is %d, but only %d of the cluster's brokers are up: start more, or accept the risk with kafka.replicas: %[2]d",
			a.replicas, len(cluster.Brokers))
	}
	a.changed = true
	return errors.Join(a.create(ctx, missing), a.grow(ctx, short), errSettling)
}

func (a *admin) create(ctx context.Context, topics []kafka.TopicConfig) error {
	if len(topics) == 0 {
		return nil
	}
	res, err := a.client.CreateTopics(ctx, &kafka.CreateTopicsRequest{Topics: topics})
	if err != nil {
		return err
	}
	return failures("create", res.Errors)
}

func (a *admin) grow(ctx context.Context, topics []kafka.TopicPartitionsConfig) error {
	if len(topics) == 0 {
		return nil
	}
	res, err := a.client.CreatePartitions(ctx, &kafka.CreatePartitionsRequest{Topics: topics})
	if err != nil {
		return err
	}
	return failures("add partitions to", res.Errors)
}

// failures leaves out the answers that mean that another node got there first.
func failures(doing string, byTopic map[string]error) error {
	for topic, err := range byTopic {
		if err != nil && !errors.Is(err, kafka.TopicAlreadyExists) && !errors.Is(err, kafka.InvalidPartitionNumber) {
			return fmt.Errorf("%s topic %s: %w", doing, topic, err)
		}
	}
	return nil
}

func (a *admin) check(ctx context.Context, topic kafka.Topic) error {
	if topic.Error != nil {
		return topic.Error
	}
	if have, wanted := len(topic.Partitions), a.partitions[topic.Name]; have > wanted {
		return refuse("it has %d partitions, but the configuration needs %d: shards can be added, but never removed", have, wanted)
	}
	for _, p := range topic.Partitions {
		if len(p.Replicas) < a.replicas {
			return refuse("its replication factor is %d, but kafka.replicas is %d: add replicas with kafka-reassign-partitions.sh, or accept the risk with kafka.replicas: %[1]d",
				len(p.Replicas), a.replicas)
		}
	}
	res, err := a.client.DescribeConfigs(ctx, &kafka.DescribeConfigsRequest{
		Resources: []kafka.DescribeConfigRequestResource{{ResourceType: kafka.ResourceTypeTopic, ResourceName: topic.Name}},
	})
	if err != nil {
		return err
	}
	var entries []kafka.DescribeConfigResponseConfigEntry
	for _, resource := range res.Resources {
		if resource.Error != nil {
			return resource.Error
		}
		entries = slices.Concat(entries, resource.ConfigEntries)
	}
	return checkSettings(topic.Name, entries, a.replicas)
}
