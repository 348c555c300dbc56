package child

import (
	"os"
	"sync"
)

// output keeps the end of what a process writes in memory, so that it can still explain a full disk.
type output struct {
	file *os.File // nil if there is no log file

	mu   sync.Mutex
	text []byte
}

const maxOutput = 1 << 20

func newOutput(logFile string) (*output, error) {
	if logFile == "" {
		return &output{}, nil
	}
	file, err := os.OpenFile(logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return &output{file: file}, err
}

func (o *output) Write(text []byte) (int, error) {
	if o.file != nil {
		_, _ = o.file.Write(text) // a failure here must not break the child's pipe
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text[max(0, len(o.text)-maxOutput):], text...)
	return len(text), nil
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text[max(0, len(o.text)-maxOutput):]) // the same, however the pipe cut it up
}

func (o *output) close() {
	if o.file != nil {
		_ = o.file.Close()
	}
}
