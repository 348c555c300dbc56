package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/segmentio/kafka-go"

	"fixvenue/internal/bench"
	"fixvenue/internal/services"
)

// hops is how many logs a request and its answer pass through: journal, commands, events, and journal again.
const hops = 4

// measureKafka runs `fixvenue up`, and then a cluster, on one broker and one etcd, which share the machine with them.
func measureKafka(ctx context.Context) (err error) {
	dir := inWorkDir("services")
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	s, err := services.Start(ctx, dir, services.Options{Binary: inWorkDir("fixvenue"), Members: 1})
	if err != nil {
		return err
	}
	defer s.Stop()
	four, one := four, one
	four.Services, one.Services = s, s
	for _, warmUp := range []trial{loaded(four, flatOut(300_000)), bareHops(s.Kafka)} {
		if _, err := warmUp(ctx); err != nil {
			return err
		}
	}
	apart := four
	apart.Apart = true
	f, err := compare(ctx, loadedAlike(four, firstRow()), onBaseline(cpp(inWorkDir("store")), 4, firstRow()), loadedAlike(one, oneAtATime()), bareHops(s.Kafka),
		loadedAlike(apart, firstRow()), onVenue(apart, func(ctx context.Context, v *bench.Venue) (figures, error) {
			return driveWith(ctx, oneAtATime(), v.Members[:1])
		}))
	if err != nil {
		return err
	}
	row{name: "4 sessions flat out, requests/s", figure: f[0][perSecond], beside: f[1][perSecond], against: "QuickFIX C++, with its file store and log", least: 2}.print()
	row{name: "a bare append to its fetch, µs", figure: f[3][0] / hops}.print()
	row{name: "one request at a time, median µs", figure: f[2][medianMicros], beside: f[3][0], against: fmt.Sprint(hops, " of those in a row"), most: 1.25}.print()
	row{name: "a gateway and two engines apart: flat out, requests/s", figure: f[4][perSecond], beside: f[1][perSecond], against: "that baseline"}.print()
	row{name: "  one request at a time, median µs", figure: f[5][medianMicros], beside: f[3][0], against: "those hops"}.print()
	return atHalf(ctx, four, 2)
}

// bareHops times a record that is relayed through as many topics as a request's path has hops, by plain connections
// whose fetches are already waiting.
func bareHops(k *services.Kafka) trial {
	return func(ctx context.Context) (figures, error) {
		ctx, hangUp := context.WithTimeout(ctx, 5*time.Minute)
		defer hangUp()
		var writers, readers [hops]*kafka.Conn
		for i := range hops {
			var err error
			if writers[i], readers[i], err = openTopic(ctx, k, fmt.Sprint("hop", i)); err != nil {
				return nil, fmt.Errorf("opening a bare topic: %w", err)
			}
		}
		data, arrived := make([]byte, 300), make(chan error, hops+1)
		send := func(hop int) error {
			_, err := writers[hop].WriteMessages(kafka.Message{Value: data})
			return err
		}
		for i, reader := range readers {
			go func() {
				var err error
				for err == nil {
					switch _, err = reader.ReadMessage(1 << 20); {
					case errors.Is(err, kafka.RequestTimedOut): // kafka-go's word for a fetch that came back empty
						err = nil
					case err == nil && i+1 < hops:
						err = send(i + 1)
					case err == nil:
						arrived <- nil
					}
				}
				arrived <- err
			}()
		}
		return timeEach(scaled(5000), func() error {
			if err := send(0); err != nil {
				return err
			}
			return <-arrived
		})
	}
}

// openTopic returns two connections, which end with ctx, to the end of a topic that it creates if need be.
func openTopic(ctx context.Context, k *services.Kafka, topic string) (writer, reader *kafka.Conn, err error) {
	err = k.Admin(0, func(client *kafka.Client) error {
		_, err := client.CreateTopics(ctx, &kafka.CreateTopicsRequest{Topics: []kafka.TopicConfig{{Topic: topic, NumPartitions: 1, ReplicationFactor: 1}}})
		return err
	})
	var conns [2]*kafka.Conn
	for i := 0; i < len(conns) && err == nil; i++ {
		var conn *kafka.Conn
		if conn, err = kafka.DialLeader(ctx, "tcp", k.Brokers[0], topic, 0); err != nil {
			break
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		// A new topic has a leader a moment before that leader serves it.
		for _, err = conn.Seek(0, kafka.SeekEnd); errors.Is(err, kafka.NotLeaderForPartition); _, err = conn.Seek(0, kafka.SeekEnd) {
			time.Sleep(50 * time.Millisecond)
		}
		conns[i] = conn
	}
	return conns[0], conns[1], err
}
