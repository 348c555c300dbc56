package disklog

import (
	"errors"
	"io"
	"os"
	"sync"
)

// sources keeps a few files open between reads, since opening one costs several times what a point read does.
type sources struct {
	mu     sync.Mutex
	limit  int // of files that stay open unused
	byPath map[string]*source
}

const maxIdleSources = 64

func newSources() *sources { return &sources{limit: maxIdleSources, byPath: map[string]*source{}} }

// source is a file that is open for reading.
type source struct {
	file  *os.File
	owner *sources
	users int
}

// open reports a missing file as damage at the position that was wanted.
func (c *sources) open(path string, wanted int) (*source, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s, ok := c.byPath[path]
	if !ok {
		f, err := os.Open(path)
		if err != nil {
			return nil, missingAsDamage(err, path, wanted)
		}
		s = &source{file: f, owner: c}
		c.byPath[path] = s
	}
	s.users++
	return s, nil
}

// close lets the reads in progress finish, and then close their own files.
func (c *sources) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.limit = 0
	c.trim(0)
}

// shed closes the files that are not in use, since one that has been pruned keeps its space while it is open.
func (c *sources) shed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.trim(0)
}

// trim closes files in the map's order, which is as good as random.
func (c *sources) trim(limit int) {
	if len(c.byPath) <= limit {
		return
	}
	for path, s := range c.byPath {
		if s.users == 0 && len(c.byPath) > limit {
			_ = s.file.Close() // nothing was written
			delete(c.byPath, path)
		}
	}
}

func (s *source) release() {
	s.owner.mu.Lock()
	defer s.owner.mu.Unlock()
	s.users--
	s.owner.trim(s.owner.limit)
}

func (s *source) read(position, size int) ([]byte, error) {
	data := make([]byte, size)
	n, err := s.file.ReadAt(data, int64(position))
	if errors.Is(err, io.EOF) {
		return nil, s.damage(position+n, reasonCut)
	}
	return data, err
}

func (s *source) damage(position int, reason string) error {
	return &DamageError{File: s.file.Name(), Byte: position, Reason: reason}
}
