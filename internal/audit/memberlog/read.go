// Package memberlog reads the FIX logs that members keep, however their engines, mailers and editors have written
// them, and compares one with the journal. Whatever is not a message is reported with its line number.
package memberlog

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/quickfixgo/quickfix"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/spec/fix"
)

// Problem is something in a log that is not a sound message. It never quotes the log, which may hold passwords.
type Problem struct {
	Line    int
	What    string
	Damaged bool // it is, or may be part of, a message
}

func (p Problem) String() string { return fmt.Sprintf("line %d: %s", p.Line, p.What) }

// ErrNoMessages is for a caller that has found none in a log.
var ErrNoMessages = errors.New("the file has no FIX message; each must begin like 8=FIX.4.4|9=, with SOH, | or ^A between its fields, and a compressed file must be unpacked first")

// window is how far ahead the reader looks. It holds the largest message, even with a long spelling of the delimiter.
const window = 8 * fix.MaxMessage

// Read calls found with each message, damaged or not, and problem with all else but blank lines. A message has SOH
// for its delimiter and its secrets masked, and is valid only during the call.
func Read(ctx context.Context, log io.Reader, found func(*message.Message) error, problem func(Problem)) error {
	r := reader{found: found, problem: problem, line: 1}
	// Only a byte order mark changes the bytes: BodyLength and CheckSum count them as they are.
	in := bufio.NewReaderSize(transform.NewReader(log, unicode.BOMOverride(transform.Nop)), 4*window)
	for ctx.Err() == nil {
		text, err := in.Peek(4 * window)
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return err
		}
		used := 0
		for used < len(text) && (last || len(text)-used >= 2*window) {
			n, err := r.step(text[used:min(used+2*window, len(text))])
			if err != nil {
				return err
			}
			used += n
		}
		if _, _ = in.Discard(used); last {
			return nil
		}
	}
	return ctx.Err()
}

type reader struct {
	found   func(*message.Message) error
	problem func(Problem)
	line    int
	after   bool // the line has had a message
	cutter  cutter
	message message.Message
}

// step reads the next message or the rest of the line, and returns how many bytes that is.
func (r *reader) step(text []byte) (int, error) {
	start, delimiter := findStart(text, window, true)
	if delimiter == nil {
		r.leftOver(text[:start])
		if ending := lineEnding(text[start:]); ending > 0 {
			r.line, r.after = r.line+1, false
			return start + ending, nil
		}
		return start, nil
	}
	m, prefix := &r.message, text[:start]
	raw, size, fault := r.cutter.cut(text[start:min(start+window, len(text))], delimiter)
	if bytes.Contains(prefix, delimiter) && hasFields(prefix) {
		r.problem(Problem{r.line, "part of a message comes before the one on this line", true})
		prefix = nil
	}
	*m = message.Message{Line: r.line, Note: fault, Raw: fix.Mask(m.Raw[:0], raw), Prefix: fix.Mask(m.Prefix[:0], bytes.Trim(prefix, " \t:,;\"'"))}
	m.Time = sendingTime(m.Raw)
	if fault != "" {
		r.problem(Problem{r.line, "the message is damaged: " + fault, true})
	}
	end := start + size
	if lineEnding(text[end-1:]) == 2 {
		end++ // or the two halves of a CRLF would each count
	}
	r.line, r.after = r.line+countLines(text[start:end]), true
	return end, r.found(m)
}

func (r *reader) leftOver(text []byte) {
	switch {
	case !slices.ContainsFunc(text, isWordByte) && (r.after || len(bytes.TrimSpace(text)) == 0):
	case hasFields(text):
		r.problem(Problem{r.line, "these FIX fields do not begin with BeginString (8) and BodyLength (9)", true})
	case r.after:
		r.problem(Problem{Line: r.line, What: "text after the message was passed over"})
	default:
		r.problem(Problem{Line: r.line, What: "there is no FIX message here"})
	}
}

func sendingTime(raw []byte) book.Time {
	var stamp quickfix.FIXUTCTimestamp
	if stamp.Read(fix.Get(raw, message.SendingTime)) != nil || stamp.Year() < 1971 || stamp.Year() > 2261 {
		return 0
	}
	return book.Time(stamp.UnixNano())
}

// lineEnding returns the length of the LF, CRLF or CR that text begins with.
func lineEnding(text []byte) int {
	switch {
	case bytes.HasPrefix(text, []byte("\r\n")):
		return 2
	case len(text) > 0 && isBreak(text[0]):
		return 1
	}
	return 0
}

func countLines(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

func isDigit(c byte) bool { return c-'0' <= 9 }

func isWordByte(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 26 }
