package client

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"
	"time"

	"fixvenue/spec/fix"
)

// link is a connection that carries whole, numbered messages.
type link struct {
	client   *Client
	conn     net.Conn
	sent     int          // the last MsgSeqNum
	incoming chan message // closed when no more can come
	err      error        // why; set before incoming is closed
}

func dial(ctx context.Context, c *Client) (*link, error) {
	dialer := &net.Dialer{Timeout: c.Timeout}
	connect := dialer.DialContext
	if c.TLS != nil {
		connect = (&tls.Dialer{NetDialer: dialer, Config: c.TLS}).DialContext
	}
	conn, err := connect(ctx, "tcp", c.Address)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil, fmt.Errorf("connecting to %s: %s; give the venue's CA in --ca, and a name from its certificate in --connect",
			c.Address, strconv.Quote(err.Error()))
	}
	if errors.Is(err, syscall.ECONNREFUSED) {
		return nil, fmt.Errorf("connection refused at %s; start the venue with `fixvenue up`, or give its address in --connect", c.Address)
	}
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", c.Address, err)
	}
	return newLink(c, conn), nil
}

func newLink(c *Client, conn net.Conn) *link {
	l := &link{client: c, conn: conn, incoming: make(chan message)}
	go l.read()
	return l
}

func (l *link) read() {
	defer close(l.incoming)
	scanner := newScanner(l.conn)
	for scanner.Scan() {
		l.incoming <- parseMessage(scanner.Bytes())
	}
	if l.err = scanner.Err(); l.err == nil {
		l.err = errors.New("the venue closed the connection")
	}
}

// maxSnapshot bounds a message from the venue, of which a deep book is the largest.
const maxSnapshot = 64 << 20

func newScanner(conn net.Conn) *bufio.Scanner {
	scanner := bufio.NewScanner(conn)
	scanner.Buffer(nil, maxSnapshot)
	scanner.Split(func(buf []byte, _ bool) (int, []byte, error) {
		n, err := fix.Frame(buf)
		if errors.Is(err, fix.ErrTooLarge) { // the limit is on what members send
			if first, rest := fix.Split(buf); rest != nil {
				return len(first), first, nil
			}
			return 0, nil, nil
		}
		if err != nil {
			return 0, nil, fmt.Errorf("what came is not FIX: %w", err)
		}
		if n == 0 {
			return 0, nil, nil
		}
		return n, buf[:n], nil
	})
	return scanner
}

func (l *link) close() {
	_ = l.conn.Close()
	for range l.incoming { //nolint:revive // draining lets read return
	}
}

// send returns the message's MsgSeqNum.
func (l *link) send(msgType string, fields ...field) string {
	l.sent++
	seqNum := strconv.Itoa(l.sent)
	l.write(msgType, seqNum, fields)
	return seqNum
}

func (l *link) fillGap(from string) {
	l.write(msgSequenceReset, from, []field{
		{tagPossDupFlag, "Y"}, {tagOrigSendingTime, now()}, {tagGapFillFlag, "Y"}, {tagNewSeqNo, strconv.Itoa(l.sent + 1)},
	})
}

// write leaves a failure for the reading side to find, where a Logout that explains it may be waiting.
func (l *link) write(msgType, seqNum string, fields []field) {
	header := message{
		{tagMsgType, msgType}, {tagSenderCompID, l.client.SenderCompID}, {tagTargetCompID, l.client.TargetCompID},
		{tagMsgSeqNum, seqNum}, {tagSendingTime, now()},
	}
	_ = l.conn.SetWriteDeadline(time.Now().Add(l.client.Timeout))
	_, _ = l.conn.Write(append(header, fields...).encode(l.client.Dialect))
}

func now() string { return timestamp(time.Now()) }

func timestamp(t time.Time) string { return t.UTC().Format("20060102-15:04:05.000") }
