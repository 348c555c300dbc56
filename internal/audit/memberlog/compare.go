package memberlog

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"maps"
	"slices"
	"sort"
	"strings"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/when"
	"fixvenue/spec/fix"
)

// Comparison checks one session's messages in a member's log, in any order, against the journal's.
type Comparison struct {
	Log     io.ReadSeeker // it is read twice
	Session string
	// Span is of SendingTime. An end that is open becomes that of the log.
	Span when.Span
	// Journal calls each with the session's messages in a span.
	Journal func(span when.Span, each func(*message.Message) error) error
	Problem func(Problem)

	seed   maphash.Seed
	prints []uint64 // of the log's messages, sorted; all that is kept of those that agree
	paired []bool
}

// Outcome is what a comparison found.
type Outcome struct {
	Span        when.Span
	Only        message.Direction // the log has messages in this direction alone, so the other was left out
	Agreed      int
	Others      int // messages of other sessions, or outside the span
	Differences []Difference
	Unlisted    int // messages that one side lacks, beyond maxListed
}

const (
	// maxListed bounds the bytes of messages that are kept from each side to be listed.
	maxListed = 16 << 20
	// skew is more than the venue lets SendingTime differ from its own clock.
	skew = book.Time(150e9)
)

// Run compares.
func (c *Comparison) Run(ctx context.Context) (Outcome, error) {
	c.seed = maphash.MakeSeed()
	outcome, err := c.survey(ctx)
	if err != nil {
		return outcome, err
	}
	var journal, log strays
	wider := when.Span{From: outcome.Span.From - skew, To: outcome.Span.To + skew}
	err = c.Journal(wider, func(m *message.Message) error {
		if c.flip(m, true) {
			outcome.Agreed++
		} else if (outcome.Only == "" || m.Direction == outcome.Only) && outcome.Span.Has(claimedTime(m)) {
			journal.keep(m)
		}
		return nil
	})
	if err == nil && outcome.Agreed < len(c.prints) {
		err = c.read(ctx, func(Problem) {}, func(m *message.Message, ours bool) {
			if ours && !c.flip(m, false) {
				log.keep(m)
			}
		})
	}
	outcome.Differences, outcome.Unlisted = pair(log.kept, journal.kept), log.unlisted+journal.unlisted
	return outcome, err
}

// survey reads the log for the first time.
func (c *Comparison) survey(ctx context.Context) (Outcome, error) {
	var (
		outcome    = Outcome{Span: c.Span}
		first, end book.Time
		directions = map[message.Direction]bool{}
		senders    = map[string]bool{}
	)
	err := c.read(ctx, c.Problem, func(m *message.Message, ours bool) {
		if !ours {
			if outcome.Others++; len(senders) < 10 {
				senders[m.Get(message.SenderCompID)] = true
			}
			return
		}
		c.prints, directions[m.Direction], outcome.Only = append(c.prints, c.print(m)), true, m.Direction
		if end = max(end, m.Time+1); m.Time != 0 && (first == 0 || m.Time < first) {
			first = m.Time
		}
	})
	switch {
	case err != nil:
		return outcome, err
	case len(c.prints)+outcome.Others == 0:
		return outcome, ErrNoMessages
	case first == 0:
		return outcome, fmt.Errorf("the file has no message to or from %s with a SendingTime %s; its senders include %s",
			c.Session, strings.Replace(c.Span.String(), "at any time", "in it", 1), strings.Join(slices.Sorted(maps.Keys(senders)), ", "))
	}
	if len(directions) > 1 {
		outcome.Only = ""
	}
	if c.Span.From == 0 {
		outcome.Span.From = first
	}
	if c.Span.To == 0 {
		outcome.Span.To = end
	}
	slices.Sort(c.prints)
	c.paired = make([]bool, len(c.prints))
	return outcome, nil
}

func (c *Comparison) read(ctx context.Context, problem func(Problem), each func(m *message.Message, ours bool)) error {
	if _, err := c.Log.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return Read(ctx, c.Log, func(m *message.Message) error {
		if string(fix.Get(m.Raw, message.SenderCompID)) == c.Session {
			m.Direction = message.In
		} else if string(fix.Get(m.Raw, message.TargetCompID)) == c.Session {
			m.Direction = message.Out
		}
		each(m, m.Direction != "" && (m.Time == 0 || c.Span.Has(m.Time)))
		return nil
	}, problem)
}

// print leaves out BodyLength and CheckSum, which a member's own masking of passwords spoils.
func (c *Comparison) print(m *message.Message) uint64 {
	version, body, _ := bytes.Cut(m.Raw, soh)
	_, body, _ = bytes.Cut(body, soh)
	if i := bytes.LastIndex(body, []byte("\x0110=")); i >= 0 {
		body = body[:i]
	}
	return maphash.Bytes(c.seed, version) + maphash.Bytes(c.seed, body)
}

// flip marks one of the log's copies of a message as paired, or takes the mark off, and reports whether it could.
// Marked copies come first, so that a search finds the place however many copies there are.
func (c *Comparison) flip(m *message.Message, mark bool) bool {
	print := c.print(m)
	i := sort.Search(len(c.prints), func(i int) bool { return c.prints[i] > print || c.prints[i] == print && !c.paired[i] })
	if !mark {
		i--
	}
	if i < 0 || i == len(c.prints) || c.prints[i] != print {
		return false
	}
	c.paired[i] = mark
	return true
}

func claimedTime(m *message.Message) book.Time { return cmp.Or(sendingTime(m.Raw), m.Time) }

// strays are the messages that one side has and the other lacks.
type strays struct {
	kept           []message.Message
	size, unlisted int
}

func (s *strays) keep(m *message.Message) {
	if s.size += len(m.Raw) + 256; s.size > maxListed {
		s.unlisted++
		return
	}
	s.kept = append(s.kept, m.Clone())
}
