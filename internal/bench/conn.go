// Package bench puts load on a FIX acceptor and times its answers. It shares the machine with what it measures, so
// it writes and reads FIX by hand, keeps nothing and never resends. A reject, or an answer too many, fails the run.
package bench

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"

	"fixvenue/internal/drill/trader"
	"fixvenue/spec/fix"
)

// Conn is a session that is logged on. One goroutine may write while another reads.
type Conn struct {
	trader.Config
	Now string // the SendingTime of what is being queued

	conn           net.Conn
	release        func() bool
	header         string
	seq            int
	out, body      []byte
	buffer, unread []byte
}

const (
	// patience is how long an acceptor may be silent, or deaf, before the run fails.
	patience = time.Minute
	// flushAt is how many bytes are worth a write of their own.
	flushAt = 16 << 10
)

// Dial logs on at the member's first gateway, and resets its sequence numbers. The connection ends with ctx.
func Dial(ctx context.Context, member trader.Config) (*Conn, error) {
	dial := (&net.Dialer{Timeout: patience}).DialContext
	if member.TLS != nil {
		dial = (&tls.Dialer{NetDialer: &net.Dialer{Timeout: patience}, Config: member.TLS}).DialContext
	}
	conn, err := dial(ctx, "tcp", member.Gateways[0])
	if err != nil {
		return nil, fmt.Errorf("connecting as %s: %w", member.CompID, err)
	}
	c := &Conn{
		Config: member, Now: timestamp(), conn: conn, release: context.AfterFunc(ctx, func() { _ = conn.Close() }),
		header: "\x0149=" + member.CompID + "\x0156=" + member.VenueCompID + "\x0152=", buffer: make([]byte, fix.MaxMessage),
	}
	logon := fmt.Sprintf("98=0\x01108=%.0f\x01141=Y\x01", cmp.Or(member.HeartBtInt, time.Hour).Seconds())
	if member.Password != "" {
		logon += "554=" + member.Password + "\x01"
	}
	if member.Dialect == fix.FIX50SP2 {
		logon += "1137=9\x01"
	}
	c.Queue("A", logon)
	if _, err := c.Await("A"); err != nil {
		c.Close()
		return nil, fmt.Errorf("logging on: %w", err)
	}
	return c, nil
}

// Close drops the connection.
func (c *Conn) Close() {
	c.release()
	_ = c.conn.Close() // nothing more is wanted of it
}

func timestamp() string { return time.Now().UTC().Format("20060102-15:04:05.000") }

// Queue adds a message, whose fields are the parts joined, to the next Flush.
func (c *Conn) Queue(msgType string, parts ...string) {
	if len(c.out) == 0 {
		c.Now = timestamp()
	}
	c.seq++
	c.body = append(append(append(c.body[:0], "35="...), msgType...), "\x0134="...)
	c.body = append(append(append(strconv.AppendInt(c.body, int64(c.seq), 10), c.header...), c.Now...), 1)
	for _, part := range parts {
		c.body = append(c.body, part...)
	}
	c.out = append(c.out, fix.Build(c.Dialect.BeginString(), c.body)...)
}

// Flush sends what is queued.
func (c *Conn) Flush() error {
	if len(c.out) == 0 {
		return nil
	}
	_ = c.conn.SetWriteDeadline(time.Now().Add(patience)) // Write reports a closed connection
	_, err := c.conn.Write(c.out)
	c.out = c.out[:0]
	return err
}

// Spill is Flush, once enough is queued.
func (c *Conn) Spill() error {
	if len(c.out) < flushAt {
		return nil
	}
	return c.Flush()
}

// Next returns a message that is valid until the next call.
func (c *Conn) Next() ([]byte, error) {
	for {
		if n, err := fix.Frame(c.unread); n > 0 {
			message := c.unread[:n]
			c.unread = c.unread[n:]
			return message, err
		}
		kept := copy(c.buffer, c.unread)
		_ = c.conn.SetReadDeadline(time.Now().Add(patience)) // likewise
		n, err := c.conn.Read(c.buffer[kept:])
		if c.unread = c.buffer[:kept+n]; n == 0 {
			return nil, fmt.Errorf("%s was waiting for an answer: %w", c.CompID, err)
		}
	}
}

// Await flushes, and returns how many messages come before one of a type. A refusal among them is an error.
func (c *Conn) Await(msgType string) (before int, err error) {
	for err = c.Flush(); err == nil; before++ {
		var message []byte
		if message, err = c.Next(); err != nil || string(fix.MsgType(message)) == msgType {
			break
		}
		err = c.Refusal(message)
	}
	return before, err
}

// ErrThrottled means that the venue's limits are below the load.
var ErrThrottled = errors.New("the venue's limits are below the load")

// Refusal returns an error if a message is a reject of any kind, or a Logout.
func (c *Conn) Refusal(message []byte) error {
	switch string(fix.MsgType(message)) {
	case "3", "5", "9", "j", "Y":
	default:
		if string(Value(message, "\x01150=")) != "8" {
			return nil
		}
	}
	text := fix.Get(message, 58)
	if bytes.HasPrefix(text, []byte("THROTTLED")) {
		return fmt.Errorf("%w: %s was told %q", ErrThrottled, c.CompID, text)
	}
	return c.unexpected(message)
}

func (c *Conn) unexpected(message []byte) error {
	return fmt.Errorf("%s did not expect %q", c.CompID, bytes.ReplaceAll(message, []byte{1}, []byte("|")))
}

// Discard reads until the connection ends, and returns how many bytes came.
func (c *Conn) Discard() int64 {
	_ = c.conn.SetReadDeadline(time.Time{})
	n, _ := io.CopyBuffer(struct{ io.Writer }{io.Discard}, struct{ io.Reader }{c.conn}, c.buffer) // the wrappers keep the large buffer in use
	return n
}

// Value finds a field by a key such as "\x0111=". It is cheaper than fix.Get, and wrong for messages with data fields.
func Value(message []byte, key string) []byte {
	_, rest, found := bytes.Cut(message, []byte(key))
	if !found {
		return nil
	}
	return rest[:bytes.IndexByte(rest, 1)]
}
