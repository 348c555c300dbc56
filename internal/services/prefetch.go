package services

import "context"

// FetchKafka does the part of Start that needs the network, for a caller that is about to lose it.
func FetchKafka(ctx context.Context) error {
	_, err := ClassPath(ctx, "Kafka", kafkaPOM)
	return err
}
