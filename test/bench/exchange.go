package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"fixvenue/internal/bench"
	"fixvenue/spec/fix"
)

// exchange sends n requests as fast as the venue takes them, and times that until the messages that come back are
// worth want in all. A refusal is an error.
func exchange(c *bench.Conn, n int, queue func(i int), want int, worth func(message []byte) int) (time.Duration, error) {
	start, sent := time.Now(), make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < n && err == nil; i++ {
			queue(i)
			err = c.Spill()
		}
		sent <- cmp.Or(err, c.Flush())
	}()
	for got := 0; got < want; {
		message, err := c.Next()
		if err = cmp.Or(err, c.Refusal(message)); err != nil {
			return 0, fmt.Errorf("after %d of %d: %w", got, want, err)
		}
		got += worth(message)
	}
	return time.Since(start), <-sent
}

// receive is exchange with nothing to send.
func receive(c *bench.Conn, want int, worth func([]byte) int) (time.Duration, error) {
	return exchange(c, 0, nil, want, worth)
}

func count(it bool) int {
	if it {
		return 1
	}
	return 0
}

// reportsOf counts the reports with an ExecType.
func reportsOf(execType string) func([]byte) int {
	return func(message []byte) int { return count(string(bench.Value(message, "\x01150=")) == execType) }
}

// messagesOf counts the messages with a MsgType.
func messagesOf(msgType string) func([]byte) int {
	return func(message []byte) int { return count(string(fix.MsgType(message)) == msgType) }
}

// The sides.
const buy, sell = "1", "2"

// request queues a request about an order in the session's first instrument.
func request(c *bench.Conn, msgType, id, side string, lots int, terms string) {
	c.Queue(msgType, "11=", id, "\x0138=", strconv.Itoa(lots), "00\x0154=", side, "\x0155=", c.Instruments[0].Symbol, "\x0160=", c.Now, "\x01", terms)
}

func limit(price int) string { return "40=2\x0144=" + strconv.Itoa(price) + "\x01" }

// enter has n orders of one lot accepted. Their ClOrdIDs are the prefix and 0, 1, 2…
func enter(c *bench.Conn, n int, prefix, side string, terms func(i int) string) (time.Duration, error) {
	return exchange(c, n, func(i int) { request(c, "D", prefix+strconv.Itoa(i), side, 1, terms(i)) }, n, reportsOf("0"))
}

// meanwhile runs a job until stop is called, which ends the job's context and returns its error.
func meanwhile(ctx context.Context, job func(context.Context) error) (stop func() error) {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan error, 1)
	go func() { ended <- job(ctx) }()
	return func() error {
		cancel()
		return <-ended
	}
}
