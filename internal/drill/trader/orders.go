package trader

import (
	"slices"
	"time"

	"fixvenue/book"
)

// trade sends the requests that the window and the rate allow.
func (t *Trader) trade() {
	for now := t.now(); t.trading && t.inFlight() < t.cfg.Window; {
		due := now
		if t.cfg.Rate > 0 {
			if due = t.due; due > now {
				return
			}
			t.due += time.Second / time.Duration(t.cfg.Rate)
		}
		id := t.history.nextID()
		t.submit(t.strategy.next(id), due)
		if t.strategy.oneIn(100) {
			t.repeat(id)
		}
	}
}

func (t *Trader) submit(r Request, due time.Duration) {
	r.Due, r.Sent, r.MsgSeqNum = due, t.now(), t.nextOut
	t.nextOut++
	t.pending[r.Subject()] = append(t.pending[r.Subject()], t.history.nextID())
	t.history.Requests = append(t.history.Requests, r)
	t.send(t.request(t.header(msgTypeByKind[r.Kind], r.MsgSeqNum, r.Sent), &r))
}

// repeatSome is an order system that has lost its connection, and is unsure of what got through.
func (t *Trader) repeatSome() {
	var unsure []ID
	for _, ids := range t.pending {
		unsure = append(unsure, ids...)
	}
	slices.Sort(unsure)
	for _, id := range unsure {
		if t.trading && t.inFlight() < 2*t.cfg.Window && t.strategy.oneIn(3) {
			t.repeat(id)
		}
	}
}

// repeat sends an unanswered order again under a new number, with 97=Y. The venue remembers a closed order only until
// the day ends, so a repeat near midnight could rightly be taken for a new one.
func (t *Trader) repeat(id ID) {
	const margin = 5 * time.Minute
	r, now := t.history.Request(id), time.Now()
	if r.Kind == book.NewOrder && !r.PossResend && now.Sub(now.Round(24*time.Hour)).Abs() > margin {
		r.PossResend = true
		t.submit(r, t.now())
	}
}

// learn takes in a report that is in sequence.
func (t *Trader) learn(in *inbound) {
	request := t.history.Request(in.ClOrdID)
	if in.Symbol = request.Symbol; in.symbol != nil && string(in.symbol) != in.Symbol {
		in.Symbol = string(in.symbol)
	}
	t.history.Reports = append(t.history.Reports, Report{in.At, in.MsgSeqNum, in.Execution})
	t.strategy.learn(request.Order, &in.Execution)

	subject, isAnswer := t.history.Answers(&in.Execution)
	waiting := t.pending[subject]
	if !isAnswer || len(waiting) == 0 {
		return
	}
	answered := &t.history.Requests[waiting[0]-1]
	answered.Answered, answered.TurnedAway = in.At, in.TurnedAway()
	t.answered++
	if t.pending[subject] = waiting[1:]; len(waiting) == 1 {
		delete(t.pending, subject)
	}
	if t.cfg.Rate == 0 {
		t.link.work.Send()
	}
}
