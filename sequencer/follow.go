package sequencer

import (
	"context"
	"fmt"
	"math"
)

// Forever is an offset that no stream reaches.
const Forever Offset = math.MaxInt64

// readLimit is how many bytes a follower asks for at a time.
const readLimit = 1 << 20

// Follow calls visit for each record in [from, to), waiting for those that are not there yet.
func Follow(ctx context.Context, log Log, stream Stream, from, to Offset, visit func(Record) error) error {
	for from < to {
		limit := readLimit
		if to-from == 1 {
			limit = 1
		}
		records, err := log.Read(ctx, stream, from, limit)
		if err != nil {
			return fmt.Errorf("reading %s at offset %d: %w", stream, from, err)
		}
		for _, rec := range records {
			if rec.Offset >= to {
				return nil
			}
			if err := visit(rec); err != nil {
				return fmt.Errorf("%s at offset %d: %w", stream, rec.Offset, err)
			}
			from = rec.Offset + 1
		}
	}
	return nil
}

// CatchUp calls visit for each record from an offset to the stream's present end.
func CatchUp(ctx context.Context, log Log, stream Stream, from Offset, visit func(Record) error) error {
	end, err := log.End(ctx, stream)
	if err != nil {
		return fmt.Errorf("finding the end of %s: %w", stream, err)
	}
	if end < from {
		return fmt.Errorf("%s ends at offset %d, but once reached %d: records have been lost", stream, end, from)
	}
	return Follow(ctx, log, stream, from, end, visit)
}
