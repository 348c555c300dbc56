package services

import (
	"context"
	"fmt"
	"strings"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl/plain"
)

// Admin calls use with a client that has fresh metadata from one broker.
func (k *Kafka) Admin(broker int, use func(*kafka.Client) error) error {
	transport := &kafka.Transport{TLS: k.TLS}
	if k.Username != "" {
		transport.SASL = plain.Mechanism{Username: k.Username, Password: k.Password}
	}
	defer transport.CloseIdleConnections()
	return use(&kafka.Client{Addr: kafka.TCP(k.Brokers[broker]), Transport: transport})
}

func (k *Kafka) metadata(ctx context.Context, broker int) (cluster *kafka.MetadataResponse, err error) {
	err = k.Admin(broker, func(client *kafka.Client) error {
		cluster, err = client.Metadata(ctx, &kafka.MetadataRequest{})
		return err
	})
	return cluster, err
}

// Leader returns the number of the broker that leads a topic's first partition.
func (k *Kafka) Leader(ctx context.Context, topic string) (int, error) {
	cluster, err := k.metadata(ctx, 0)
	if err != nil {
		return 0, err
	}
	for _, t := range cluster.Topics {
		if t.Name == topic {
			return t.Partitions[0].Leader.ID, nil
		}
	}
	return 0, fmt.Errorf("there is no topic %s", topic)
}

// Forget deletes the topics of a venue, so that they weigh on no later one.
func (k *Kafka) Forget(ctx context.Context, topicPrefix string) error {
	cluster, err := k.metadata(ctx, 0)
	if err != nil {
		return err
	}
	var topics []string
	for _, t := range cluster.Topics {
		if strings.HasPrefix(t.Name, topicPrefix+".") {
			topics = append(topics, t.Name)
		}
	}
	return k.Admin(0, func(client *kafka.Client) error {
		_, err := client.DeleteTopics(ctx, &kafka.DeleteTopicsRequest{Topics: topics})
		return err
	})
}

// probe wants the cluster whole, so that the next fault is the only one.
func (k *Kafka) probe(ctx context.Context, broker int) error {
	cluster, err := k.metadata(ctx, broker)
	if err != nil {
		return err
	}
	if len(cluster.Brokers) < len(k.Brokers) {
		return fmt.Errorf("the live brokers are %v", cluster.Brokers)
	}
	for _, t := range cluster.Topics {
		for _, p := range t.Partitions {
			if len(p.Isr) < len(p.Replicas) {
				return fmt.Errorf("topic %s has %d of its %d replicas in sync", t.Name, len(p.Isr), len(p.Replicas))
			}
		}
	}
	return nil
}
