package fixtest

import (
	"strings"
	"sync"
)

// Log is what a venue has logged, over all its runs.
type Log struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// AwaitLog waits until the venue has logged text.
func (v *Venue) AwaitLog(text string) {
	v.t.Helper()
	Eventually(v.t, "the venue to log "+text, func() bool { return strings.Contains(v.Log.String(), text) })
}
