package trader

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"fixvenue/spec/fix"
)

// receiveAll acts on the whole messages in buf, and returns what is left. An error ends the connection.
func (t *Trader) receiveAll(buf []byte) ([]byte, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.changed.Broadcast()
	now := t.now()
	for {
		n, err := fix.Frame(buf)
		if err != nil {
			return nil, fmt.Errorf("the venue sent %q: %w", buf[:n], err)
		}
		if n == 0 {
			return buf, nil
		}
		in := decode(buf[:n], t.cfg.Run)
		in.At, buf = now, buf[n:]
		if err := t.receive(&in); err != nil {
			return nil, err
		}
	}
}

func (t *Trader) receive(in *inbound) error {
	l := t.link
	l.heard, l.testing = in.At, false
	if !l.loggedOn && in.MsgType != msgLogon {
		return fmt.Errorf("the logon was refused: %s", in.text) // such a Logout is outside the numbering
	}
	t.history.Messages = append(t.history.Messages, in.Message)
	switch {
	case in.MsgSeqNum > t.nextIn:
		// The request has no end, so what comes early need not be kept: it will come again.
		if t.nextIn > l.gapEnd && !l.loggedOut {
			l.gapEnd = in.MsgSeqNum
			t.askFrom(t.nextIn)
		}
	case in.End() > t.nextIn:
		if t.nextIn = in.End(); in.Report() && (in.ClOrdID != 0 || t.cfg.Run == "") {
			t.learn(in)
		} else if in.MsgType == msgSnapshot || in.MsgType == msgIncrement || in.MsgType == msgMarketDataReject {
			t.follow(in)
		}
	case l.reread != nil && in.End() > l.reread.Through:
		l.reread.To = len(t.history.Messages)
		t.history.Rereads = append(t.history.Rereads, *l.reread)
		l.reread, t.reread = nil, false
	}
	err := t.react(in)
	t.askAgain()
	return err
}

// react answers a session message even if it is early, since no resend will bring it back.
func (t *Trader) react(in *inbound) error {
	switch l := t.link; in.MsgType {
	case msgLogon:
		l.loggedOn, l.LoggedOn, t.due = true, in.At, in.At
		t.repeatSome()
		l.work.Send()
	case msgTestRequest:
		t.send(t.admin(msgHeartbeat).text(112, string(in.testReqID)))
	case msgResendRequest:
		t.resend(in.beginSeqNo, min(cmp.Or(in.endSeqNo, t.nextOut), t.nextOut-1))
		l.mdReqID = "" // a gap fill may have taken the place of the request
	case msgLogout:
		l.LoggedOut, l.Reason = true, string(in.text)
		if l.loggedOut {
			return errors.New("logged out")
		}
		t.logOut() // and the venue, which spoke first, closes the connection
	}
	return nil
}

// resend serves the requests in a range of numbers, and fills the gaps that session messages leave between them.
func (t *Trader) resend(next, last uint64) {
	fillTo := func(end uint64) {
		if next < end {
			t.send(t.repeated(msgSequenceReset, next, t.now()).char(123, 'Y').number(36, end))
		}
	}
	requests := t.history.Requests
	i, _ := slices.BinarySearchFunc(requests, next, func(r Request, seq uint64) int { return cmp.Compare(r.MsgSeqNum, seq) })
	for ; i < len(requests) && requests[i].MsgSeqNum <= last; i++ {
		r := &requests[i]
		fillTo(r.MsgSeqNum)
		t.send(t.request(t.repeated(msgTypeByKind[r.Kind], r.MsgSeqNum, r.Sent), r))
		next = r.MsgSeqNum + 1
		t.history.Resent++
	}
	fillTo(last + 1)
}

// askAgain asks for the whole history if that is wanted, once no other resend is under way.
func (t *Trader) askAgain() {
	if l := t.link; t.reread && t.loggedOn() && l.reread == nil && t.nextIn > l.gapEnd {
		l.reread = &Reread{From: len(t.history.Messages), Through: t.nextIn - 1}
		t.askFrom(1)
	}
}

func (t *Trader) askFrom(first uint64) {
	t.send(t.admin(msgResendRequest).number(7, first).number(16, 0))
}

func (t *Trader) logOut() {
	t.link.loggedOut = true
	t.send(t.admin(msgLogout))
}

func (t *Trader) keepAlive() {
	l, now, beat := t.link, t.now(), t.cfg.HeartBtInt
	switch {
	case now-l.heard > beat+beat/5 && !l.testing:
		l.testing = true
		t.send(t.admin(msgTestRequest).text(112, "silence"))
	case now-l.spoke >= beat && len(l.out) == 0:
		t.send(t.admin(msgHeartbeat))
	}
}
