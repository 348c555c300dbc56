// Package client is a small FIX initiator for trading by hand. It starts each run with fresh sequence numbers and keeps
// nothing, sends one request at a time, and shows every report as a line of names and values.
package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"time"

	"fixvenue/spec/fix"
)

// Client is one member's way to a venue.
type Client struct {
	Address      string
	TLS          *tls.Config // nil for plain TCP
	SenderCompID string
	TargetCompID string
	Dialect      fix.Dialect
	Password     string
	Symbols      []string // the venue's symbols, so that they may be typed in any case

	HeartBtInt time.Duration // whole seconds
	Timeout    time.Duration // for connecting, and for each answer

	Reports io.Writer // what the venue says, and help
	Notes   io.Writer // what the client says
	// Interactive means that a person sees each complaint as it is made, so that a bad line does not fail the run.
	Interactive bool
}

// Input gives commands a line at a time, and then io.EOF.
type Input func() (string, error)

// quiet is how long the venue must say nothing before the end of a script is taken for the end of its fills.
const quiet = 200 * time.Millisecond

// Run logs on, carries out the input and logs out. An order that the venue refuses has been answered, and is no error.
func (c *Client) Run(ctx context.Context, input Input) error {
	link, err := dial(ctx, c)
	if err != nil {
		return err
	}
	defer link.close()
	return c.converse(ctx, link, input)
}

func (c *Client) converse(ctx context.Context, link *link, input Input) error {
	s := &session{Client: c, link: link, orders: newOrders(), subscribed: map[string]string{}}
	if err := s.logOn(ctx); err != nil {
		return err
	}
	defer s.heartbeat.Stop()
	c.note("Logged on to %s at %s as %s (%v).", c.TargetCompID, c.Address, c.SenderCompID, c.Dialect)
	if c.Interactive {
		c.note("Type help for the commands.")
	}
	err := s.follow(ctx, input)
	if s.ended != nil {
		return s.ended
	}
	return errors.Join(err, s.logOut(context.WithoutCancel(ctx)))
}

func (c *Client) note(format string, args ...any) { _, _ = fmt.Fprintf(c.Notes, format+"\n", args...) }

// follow carries out the input until it ends, or says quit.
func (s *session) follow(ctx context.Context, input Input) error {
	failed := 0
	for number := 1; ; number++ {
		line, err := s.nextLine(ctx, input)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		cmd, err := parseCommand(line, s.Symbols)
		if cmd.verb == quitVerb {
			break
		} else if err == nil {
			err = s.execute(ctx, cmd)
		}
		switch {
		case err == nil:
		case cmd.verb == waitVerb && ctx.Err() != nil:
			return failures(failed) // an interrupt is how a wait ends
		case s.ended != nil || ctx.Err() != nil:
			return err
		case s.Interactive:
			s.note("%v", err)
		default:
			s.note("line %d: %v", number, err)
			failed++
		}
	}
	s.linger(ctx)
	return failures(failed)
}

func failures(failed int) error {
	if failed > 0 {
		return fmt.Errorf("%d of the commands failed", failed)
	}
	return nil
}

// nextLine keeps the session going while the input makes it wait.
func (s *session) nextLine(ctx context.Context, input Input) (string, error) {
	var (
		line string
		err  error
	)
	waiting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	errRead := errors.New("a line has been read")
	go func() {
		line, err = input()
		stop(errRead)
	}()
	if _, why := s.await(waiting, func(message) bool { return false }); !errors.Is(why, errRead) {
		return "", why
	}
	return line, err
}

// linger shows the fills that follow the last answer. It is bounded, since a busy order may never fall quiet.
func (s *session) linger(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	for {
		m, err := s.awaitFor(ctx, quiet, message.isReport)
		if err != nil {
			return
		}
		s.show(m)
	}
}

func (s *session) wait(ctx context.Context, pause time.Duration) error {
	if pause == 0 && s.Interactive {
		return errors.New("what arrives is shown while you type; give wait a duration only to pause")
	}
	over := errors.New("the pause is over")
	if pause > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, pause, over)
		defer cancel()
	}
	if _, err := s.await(ctx, func(message) bool { return false }); !errors.Is(err, over) {
		return err
	}
	return nil
}
