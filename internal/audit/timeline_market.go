package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/internal/audit/store"
	"fixvenue/spec/fix"
	"fixvenue/standby"
)

// marketIncidents returns, oldest first, what only the books' events show: cutovers, changes of state, and the
// outcomes of operators' commands.
func (r Records) marketIncidents(ctx context.Context, scope Scope) ([]Incident, error) {
	var incidents []Incident
	add := func(at book.Time, kind Kind, details string) int {
		incidents = append(incidents, Incident{Time: at, Kind: kind, Details: details, Count: 1})
		return len(incidents) - 1
	}
	commands := map[string]*book.Event{} // one to every shard has an answer from each
	for shard := range r.Store.Shards() {
		epoch, err := r.epochAt(ctx, shard, scope.From)
		if err != nil {
			return nil, err
		}
		cutovers, engines := map[book.Epoch]int{}, map[book.Epoch]string{}
		err = r.Store.Events(ctx, shard, store.Query{From: scope.From, To: scope.To, Sessions: []string{""}, Partial: r.Partial}, func(ev *store.Event) error {
			if ev.Epoch != epoch {
				epoch = ev.Epoch
				cutovers[epoch] = add(ev.Time, Cutover, fmt.Sprintf("shard %d: an engine takes over, in epoch %d", shard, epoch))
			}
			switch ev.Kind {
			case book.Noted:
				if cutover, ok := cutoverIn(ev); ok {
					cutover.From, engines[cutover.Epoch] = cmp.Or(cutover.From, engines[cutover.Epoch-1]), cutover.To
					if i, seen := cutovers[cutover.Epoch]; seen {
						incidents[i] = describeCutover(shard, cutover)
					}
				}
			case book.StateChanged:
				add(ev.Time, Market, describeState(ev))
			case book.Controlled:
				if sum := commands[ev.Control.ID]; sum != nil {
					sum.Count, sum.Reason = sum.Count+ev.Count, cmp.Or(sum.Reason, ev.Reason)
				} else if ev.Control.Operator != "" {
					commands[ev.Control.ID] = keep(&ev.Event)
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, ev := range commands {
		i := add(ev.Time, Outcome, describeCommand(ev))
		incidents[i].Session, incidents[i].Firm = ev.Control.Target, ev.Control.Firm
	}
	slices.SortStableFunc(incidents, func(a, b Incident) int { return cmp.Compare(a.Time, b.Time) })
	return incidents, nil
}

// epochAt returns the epoch of the last public event before a time.
func (r Records) epochAt(ctx context.Context, shard int, at book.Time) (epoch book.Epoch, err error) {
	if at != 0 {
		err = r.Store.Events(ctx, shard, store.Query{To: at, Sessions: []string{""}, Backward: true, Partial: true}, func(ev *store.Event) error {
			epoch = ev.Epoch
			return store.Stop
		})
	}
	return epoch, err
}

func cutoverIn(ev *store.Event) (standby.Cutover, bool) {
	if len(ev.Memo) == 0 {
		return standby.Cutover{}, false
	}
	return standby.CutoverIn(ev.Memo)
}

func describeCutover(shard int, c standby.Cutover) Incident {
	incident := Incident{Time: book.Time(c.Time.UnixNano()), Kind: Cutover, Count: 1}
	incident.Details = fmt.Sprintf("shard %d: %s %sto %s, after %s without publishing, in epoch %d",
		shard, c.Cause, either(c.From == "", "", "from "+c.From+" "), c.To, c.Gap.Round(time.Microsecond), c.Epoch)
	if c.Cause == standby.Start {
		incident.Kind, incident.Details = Notice, fmt.Sprintf("shard %d: %s starts, in epoch %d", shard, c.To, c.Epoch)
	}
	return incident
}

func describeState(ev *store.Event) string {
	details := fmt.Sprintf("%s is %s", cmp.Or(string(ev.Symbol), fmt.Sprintf("shard %d", ev.Shard)), stateName(cmp.Or(ev.Control, &book.Control{}).State))
	if ev.Reason != 0 {
		details += "; " + why(ev.Reason)
	}
	return details
}

func stateName(state book.TradingState) string { return fix.States[min(state, book.Closed)].Name }

func describeCommand(ev *book.Event) string {
	c := ev.Control
	subject := cmp.Or(string(ev.Symbol), c.Target, c.Firm, "the venue")
	var deed string
	switch ev.Answers {
	case book.List, book.Amend:
		deed = fmt.Sprintf("terms of %s: %s", subject, listing(ev))
	case book.SetState:
		deed = fmt.Sprintf("%s set to %s", subject, stateName(c.State))
	case book.Kill:
		deed = fmt.Sprintf("kill switch on %s, orders canceled: %d", subject, ev.Count)
	case book.Revive:
		deed = "kill switch off " + subject
	case book.Bust:
		deed = fmt.Sprintf("bust of trade %d in %s", c.TradeID, subject)
	default:
		deed = "a command about " + subject
	}
	if deed += ", " + byOperator(c.Operator, c.Comment); ev.Reason != 0 {
		return fmt.Sprintf("refused (%s): %s", why(ev.Reason), deed)
	}
	return deed
}

func listing(ev *book.Event) string {
	c := ev.Control
	return fmt.Sprintf("tick %s, lot %s, collar %d bp, reference price %s, most quantity %s, most value %s, halt on %d bp within %s for %s (zero is no limit)",
		amount(ev.TickSize), amount(ev.LotSize), c.Collar, amount(c.ReferencePx), amount(c.MaxQty), amount(c.MaxValue), c.HaltMove, c.HaltWindow, c.HaltFor)
}
