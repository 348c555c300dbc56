// Package store reads a venue's history and never changes it: from the embedded log or Kafka, running or stopped,
// from an archive, or from both as one. Its promise: a search returns all that counts and matches, or an error.
// The index only says where not to look, and is built again wherever it cannot be trusted.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"fixvenue/config"
	"fixvenue/internal/audit/archive"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
	"fixvenue/sequencer/kafkalog"
)

// Store is a venue's history, as a sequencer.Log that cannot be appended to. It is safe for concurrent use.
type Store struct {
	source Source
	live   sequencer.Log // nil for an archive alone
	closer io.Closer     // nil if the live log is somebody else's
	shards int

	sealed     atomic.Pointer[archive.Archive]    // as last opened
	checkpoint atomic.Pointer[sequencer.Position] // the origin, when no archive reaches the live log

	mu      sync.Mutex
	indexes map[sequencer.Stream]*index
}

var _ sequencer.Log = (*Store)(nil)

// Source says where a history is.
type Source struct {
	Config   *config.Venue  // nil for an archive alone
	Archive  string         // a directory; by default, archive in data_dir
	IndexDir string         // by default, in the user's cache directory
	Borrow   string         // another index, such as VenueIndex, whose pages are read and never written
	Progress func(Progress) // may be nil; never called by two goroutines at once
	Damaged  bool           // open a log whose last file is damaged, and read up to there: see Store.Damage
}

// Progress is how far a long task has got. Its last report has Done equal to Total.
type Progress struct {
	Task        string
	Done, Total int64
}

// Journal is the stream of every FIX message.
var Journal = sequencer.Stream{Topic: sequencer.Journal}

// Open opens a history. It creates nothing, and takes no lock.
func Open(ctx context.Context, source Source) (*Store, error) {
	s := newStore(source)
	err := s.openLive(ctx)
	if err == nil && (s.live == nil || source.Archive != "") {
		err = s.openArchive(ctx)
	}
	if err == nil && !source.Damaged {
		err = s.Damage()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Over reads the history through a log that is open already. The store needs no Close.
func Over(log sequencer.Log, source Source) *Store {
	s := newStore(source)
	s.live = log
	return s
}

func newStore(source Source) *Store {
	s := &Store{source: source, indexes: map[sequencer.Stream]*index{}}
	if source.Config != nil {
		s.shards = source.Config.Shards
	}
	if cache, err := os.UserCacheDir(); source.IndexDir == "" && err == nil {
		s.source.IndexDir = filepath.Join(cache, "fixvenue", "index")
	}
	return s
}

func (s *Store) openLive(ctx context.Context) error {
	cfg := s.source.Config
	if cfg == nil {
		return nil
	}
	if cfg.Kafka != nil {
		log, err := kafkalog.OpenExisting(ctx, cfg.Kafka, sequencer.Streams(cfg.Shards))
		if err == nil {
			s.live, s.closer = sequencer.Patient(log, slog.Default()), log
		}
		return err
	}
	log, err := disklog.OpenReader(filepath.Join(cfg.DataDir, "log"))
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(cfg.DataDir); s.source.Archive != "" && errors.Is(err, fs.ErrNotExist) {
			return nil // the venue runs elsewhere
		}
		return fmt.Errorf("%s has no log: give the venue's configuration with --config, or an archive with --archive", cfg.DataDir)
	}
	if err != nil {
		return err
	}
	s.live, s.closer, s.shards = log, log, 0
	for _, stream := range log.Streams() {
		s.shards = max(s.shards, stream.Shard+1)
	}
	return nil
}

func (s *Store) openArchive(ctx context.Context) error {
	a, err := s.Archive(ctx)
	switch {
	case err != nil || s.live != nil:
		return err
	case a.Last() == nil:
		return fmt.Errorf("there is no archive in %s: fixvenue audit archive makes one", s.source.ArchiveDir())
	}
	s.shards = a.Last().Shards
	return nil
}

// Shards is how many shards the history has.
func (s *Store) Shards() int { return s.shards }

// Damage says why the embedded log cannot be read past what End reports, if it cannot.
func (s *Store) Damage() error {
	if log, embedded := s.live.(*disklog.Reader); embedded {
		return log.Damage()
	}
	return nil
}

// Owned returns the live log as Open opened it, which is a *disklog.Reader or a *kafkalog.Log, or else nil.
func (s *Store) Owned() io.Closer { return s.closer }

// Report passes on a task's progress to whoever opened the store.
func (s *Store) Report(task string, done, total int64) {
	if s.source.Progress != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.source.Progress(Progress{task, done, total})
	}
}

// Close releases what Open took.
func (s *Store) Close() error {
	if s.closer == nil {
		return nil
	}
	return s.closer.Close()
}
