package client

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"fixvenue/spec/fix"
)

// session is the FIX session protocol, on one goroutine. It moves only while something waits in await.
type session struct {
	*Client
	link       *link
	orders     *orders
	subscribed map[string]string // MDReqID by symbol
	heartbeat  *time.Ticker
	silences   int   // heartbeat intervals begun since the venue last spoke
	ended      error // why the session is over, if it is
}

func (s *session) logOn(ctx context.Context) error {
	fields := []field{{tagEncryptMethod, "0"}, {tagHeartBtInt, strconv.Itoa(int(s.HeartBtInt.Seconds()))}, {tagResetSeqNumFlag, "Y"}}
	if s.Password != "" && s.Dialect == fix.FIX42 {
		fields = append(fields, field{tagRawDataLength, strconv.Itoa(len(s.Password))}, field{tagRawData, s.Password})
	} else if s.Password != "" {
		fields = append(fields, field{tagUsername, s.SenderCompID}, field{tagPassword, s.Password})
	}
	if s.Dialect == fix.FIX50SP2 {
		fields = append(fields, field{tagDefaultApplVerID, "9"})
	}
	s.link.send(msgLogon, fields...)

	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(s.Timeout):
		return fmt.Errorf("%s did not answer the logon within %v; check that it is the venue's FIX port", s.Address, s.Timeout)
	case m, open := <-s.link.incoming:
		if !open {
			return fmt.Errorf("the logon of %s to %s at %s got no answer: %w; check the CompIDs, FIX version, credentials and TLS, "+
				"that the session is not logged on already, and the venue's log", s.SenderCompID, s.TargetCompID, s.Address, s.link.err)
		}
		if m.msgType() != msgLogon {
			return fmt.Errorf("the venue refused the logon of %s: %s", s.SenderCompID, m.reason())
		}
	}
	s.heartbeat = time.NewTicker(s.HeartBtInt)
	return nil
}

func (s *session) logOut(ctx context.Context) error {
	s.link.send(msgLogout)
	if _, err := s.awaitFor(ctx, s.Timeout, func(m message) bool { return m.msgType() == msgLogout }); err != nil {
		return fmt.Errorf("logging out: %w", err)
	}
	s.note("Logged out.")
	return nil
}

func (s *session) awaitFor(ctx context.Context, limit time.Duration, wanted func(message) bool) (message, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer from the venue within %v", limit))
	defer cancel()
	return s.await(ctx, wanted)
}

// await returns the first wanted message. Meanwhile it keeps heartbeats, and answers or shows whatever else comes.
func (s *session) await(ctx context.Context, wanted func(message) bool) (message, error) {
	for s.ended == nil {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-s.heartbeat.C:
			s.beat()
		case m, open := <-s.link.incoming:
			if !open {
				s.ended = fmt.Errorf("the session ended without a logout: %w", s.link.err)
				break
			}
			s.silences = 0
			s.orders.learn(m)
			if wanted(m) {
				return m, nil
			}
			s.handle(m)
		}
	}
	return nil, s.ended
}

func (s *session) beat() {
	switch s.silences++; s.silences {
	case 1:
		s.link.send(msgHeartbeat)
	case 2:
		s.link.send(msgTestRequest, field{tagTestReqID, "silence"})
	default:
		s.ended = fmt.Errorf("the venue has sent nothing for %v, not even a heartbeat", 2*s.HeartBtInt)
	}
}

func (s *session) handle(m message) {
	switch m.msgType() {
	case msgTestRequest:
		s.link.send(msgHeartbeat, field{tagTestReqID, m.get(tagTestReqID)})
	case msgResendRequest:
		// An order typed by hand is never sent again unasked.
		s.link.fillGap(m.get(tagBeginSeqNo))
	case msgLogout:
		s.link.send(msgLogout)
		s.ended = fmt.Errorf("the venue logged %s out: %s", s.SenderCompID, m.reason())
	default:
		if m.isReport() {
			s.show(m)
		}
	}
}

func (s *session) show(m message) { _, _ = fmt.Fprintln(s.Reports, m) }
