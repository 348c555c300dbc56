package sequencer

import (
	"context"
	"errors"
	"fmt"
)

// PrunedError is how Read fails below the first record that a stream still has.
type PrunedError struct{ First Offset }

func (e *PrunedError) Error() string {
	return fmt.Sprintf("the records before offset %d have been pruned, and only an archive has them", e.First)
}

// First returns the offset at which a stream can first be read: zero, unless it has been pruned.
func First(ctx context.Context, log Log, stream Stream) (Offset, error) {
	end, err := log.End(ctx, stream)
	if err != nil || end == 0 {
		return 0, err
	}
	_, err = log.Read(ctx, stream, 0, 1)
	if pruned, ok := errors.AsType[*PrunedError](err); ok {
		return pruned.First, nil
	}
	return 0, err
}

// At returns the first record at or after an offset, which must be below the stream's end.
func At(ctx context.Context, log Log, stream Stream, offset Offset) (Record, error) {
	records, err := log.Read(ctx, stream, offset, 1)
	if err != nil {
		return Record{}, fmt.Errorf("reading %s at offset %d: %w", stream, offset, err)
	}
	return records[0], nil
}
