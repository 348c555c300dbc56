//go:build cluster

package engines

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fixvenue/internal/child"
	"fixvenue/internal/fixtest"
	"fixvenue/internal/sandbox"
	"fixvenue/spec/fix"
)

// client is a running member. It reads these lines:
//
//	logon FIELDS   connect, and keep connecting, with more fields in the Logon
//	logout         log out, and stay away
//	rewind NUMBER  forget the venue's messages from this one on
//	send MESSAGE   send it, or store it while there is no connection
//
// It writes a line for each thing that its engine does:
//
//	on, off           the session has begun or ended
//	accepted MESSAGE  it is in sequence and has passed validation
//	sent MESSAGE      it is going out, perhaps again
type client struct {
	compID  string
	dialect fix.Dialect
	answers []fixtest.Message // all that next has returned, less session traffic
	seen    map[string]bool   // "accepted" or "sent", and a MsgType
	lastIn  uint64            // the highest MsgSeqNum accepted

	t     *testing.T
	venue *sandbox.Venue
	input *os.File
	lines chan line
}

// line is one that a client wrote.
type line struct {
	word string
	fixtest.Message
}

// maxLines is more than a client writes in a whole test, so that its engine never waits for us.
const maxLines = 1 << 14

func (f *floor) start(e engine, compID string, d fix.Dialect) *client {
	t, dir := f.T, f.kit(compID)
	e.prepare(t, dir)
	stdin, input, err := os.Pipe()
	must(t, err)
	output, stdout, err := os.Pipe()
	must(t, err)
	p, err := child.Command{Name: compID, Args: append(slices.Clip(e.command), e.settings), Dir: dir, Stdin: stdin, Stdout: stdout}.Start()
	must(t, errors.Join(err, stdin.Close(), stdout.Close()))
	t.Cleanup(func() {
		if err := errors.Join(p.Kill(), input.Close(), output.Close()); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			showLogs(t, filepath.Join(dir, "log"))
		}
	})
	c := &client{compID: compID, dialect: d, seen: map[string]bool{}, t: t, venue: f.venue, input: input, lines: make(chan line, maxLines)}
	go func() {
		defer close(c.lines)
		for scanner := bufio.NewScanner(output); scanner.Scan(); {
			word, message, _ := strings.Cut(scanner.Text(), " ")
			c.lines <- line{word, fixtest.Message(message)}
		}
	}()
	return c
}

func showLogs(t *testing.T, dir string) {
	const shown = 1500
	files, _ := filepath.Glob(filepath.Join(dir, "FIX*"))
	for _, file := range files {
		text, _ := os.ReadFile(file)
		t.Logf("%s ends:\n%s", filepath.Base(file), fixtest.Message(text[max(0, len(text)-shown):]))
	}
}

func (c *client) tell(word, rest string) {
	c.t.Helper()
	_, err := fmt.Fprintln(c.input, word, rest)
	must(c.t, err)
}

func (c *client) fail(format string, args ...any) {
	c.t.Helper()
	c.t.Fatalf("%s, on %s: %s", c.compID, c.dialect, fmt.Sprintf(format, args...))
}

func (c *client) read(wanted string) line {
	c.t.Helper()
	select {
	case l, running := <-c.lines:
		if !running {
			c.fail("the client ended while we waited for %s", wanted)
		}
		return l
	case <-time.After(fixtest.Patience):
		c.fail("gave up waiting for %s", wanted)
		return line{}
	}
}

// next is read for an engine that must reject nothing.
func (c *client) next(wanted string) line {
	c.t.Helper()
	l := c.read(wanted)
	if l.is("sent", "35=3") || l.is("sent", "35=j") {
		c.fail("the engine rejected a message: %s", l.Message)
	}
	if l.word == "accepted" {
		c.lastIn = max(c.lastIn, l.Number(34))
	}
	if l.word == "accepted" || l.word == "sent" {
		c.seen[l.word+" "+l.Get(35)] = true
	}
	if l.isAnswer() {
		c.answers = append(c.answers, l.Message)
	}
	return l
}

func (l line) is(word, pattern string) bool { return l.word == word && l.Match(pattern) == nil }

func (l line) isAnswer() bool {
	return l.word == "accepted" && !slices.Contains([]string{"0", "1", "2", "4", "5", "A"}, l.Get(35))
}

// await reads up to a line, past nothing but session traffic and what the engine sends.
func (c *client) await(word, pattern string) fixtest.Message {
	c.t.Helper()
	for {
		switch l := c.next(word + " " + pattern); {
		case l.is(word, pattern):
			return l.Message
		case l.isAnswer():
			c.fail("want %s %s, got %s", word, pattern, l.Message)
		}
	}
}
