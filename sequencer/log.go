package sequencer

import (
	"context"
	"errors"
	"fmt"
)

// Log is the venue's durable memory: a few streams of records, each in one order that every reader sees.
// Its methods are safe for concurrent use. An error that is neither ErrUnavailable nor the context's is final.
type Log interface {
	// Append adds a record to a stream and returns its offset. The log may keep record: the caller never
	// changes it again. Readers can see the record at once, but it is sure to outlive a crash only after Flush.
	Append(ctx context.Context, stream Stream, record []byte) (Offset, error)

	// Read returns, in order, the first records at or after from, and waits while there are none. It returns at
	// least one, and stops adding more once it has limit bytes. The caller may keep their data, but not change it.
	Read(ctx context.Context, stream Stream, from Offset, limit int) ([]Record, error)

	// End returns the offset just after the stream's last record, or zero if it has none.
	End(ctx context.Context, stream Stream) (Offset, error)

	// Flush returns once every record appended or read before the call is durable.
	Flush(ctx context.Context) error
}

// UpTo applies the limit of a Read. It returns the shortest prefix of items, of at least one, whose sizes reach
// limit; or else all of them.
func UpTo[T any](limit int, items []T, size func(T) int) []T {
	for i, item := range items {
		if limit -= size(item); limit <= 0 {
			return items[:i+1]
		}
	}
	return items
}

// MaxRecord is the size of the largest record that every Log accepts.
const MaxRecord = 900 << 10

// ErrUnavailable marks a failure that may pass. After it, an Append may have landed, or may still land.
var ErrUnavailable = errors.New("log unavailable")

// Offset is a record's place in its stream. Offsets start at zero and grow, but may skip a few. See First.
type Offset int64

// Record is an appended record and its place.
type Record struct {
	Offset Offset
	Data   []byte
}

// Stream is one partition of a topic.
type Stream struct {
	Topic Topic
	Shard int // zero for Journal and Checkpoints
}

func (s Stream) String() string { return fmt.Sprintf("%s/%d", s.Topic, s.Shard) }

// Topic is a kind of stream.
type Topic string

// The topics.
const (
	Commands    Topic = "commands"    // per shard: what gateways and engines ask of the book
	Events      Topic = "events"      // per shard: what the commands caused
	Snapshots   Topic = "snapshots"   // per shard: the book's state, in chunks
	Journal     Topic = "journal"     // every FIX message in and out, and session events
	Checkpoints Topic = "checkpoints" // the sessions' state, in chunks
)

// Streams lists every stream of a venue with the given number of shards.
func Streams(shards int) []Stream {
	streams := []Stream{{Topic: Journal}, {Topic: Checkpoints}}
	for shard := range shards {
		streams = append(streams, Stream{Commands, shard}, Stream{Events, shard}, Stream{Snapshots, shard})
	}
	return streams
}
