package sequencer

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"fixvenue/internal/wake"
)

// Patient returns a Log that never fails with ErrUnavailable: it tries again until the call is settled or its
// context ends. A retried append can land twice, so every reader passes what it reads through a Filter.
func Patient(log Log, logger *slog.Logger) Log { return patient{log, logger} }

type patient struct {
	Log
	logger *slog.Logger
}

const (
	firstPause    = time.Millisecond
	longestPause  = 100 * time.Millisecond
	complainEvery = 5 * time.Second
)

func (p patient) Append(ctx context.Context, stream Stream, record []byte) (Offset, error) {
	return persist(ctx, p.logger, stream, func() (Offset, error) { return p.Log.Append(ctx, stream, record) })
}

func (p patient) Read(ctx context.Context, stream Stream, from Offset, limit int) ([]Record, error) {
	return persist(ctx, p.logger, stream, func() ([]Record, error) { return p.Log.Read(ctx, stream, from, limit) })
}

func (p patient) End(ctx context.Context, stream Stream) (Offset, error) {
	return persist(ctx, p.logger, stream, func() (Offset, error) { return p.Log.End(ctx, stream) })
}

func persist[T any](ctx context.Context, logger *slog.Logger, stream Stream, call func() (T, error)) (T, error) {
	var complained time.Time
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		result, err := call()
		if !errors.Is(err, ErrUnavailable) {
			return result, err
		}
		if pause == longestPause && time.Since(complained) > complainEvery {
			complained = time.Now()
			logger.Warn("the log is unavailable; still trying", "stream", stream, "error", err)
		}
		if err := wake.Sleep(ctx, pause); err != nil {
			return result, err
		}
	}
}
