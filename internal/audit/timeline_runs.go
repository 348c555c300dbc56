package audit

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/spec/fix"
)

// run is like incidents of one session that come close together, such as a flood's refusals. It takes one line, at
// the time of its first.
type run struct {
	Incident
	last book.Time
}

const (
	runLength = book.Time(time.Second)
	endOfTime = book.Time(math.MaxInt64)
)

// extend adds to a run, or starts one with the message's Text.
func (c *chronicler) extend(incident Incident, raw []byte) {
	i := slices.IndexFunc(c.runs, func(r run) bool { return r.Kind == incident.Kind && r.Session == incident.Session })
	if i >= 0 {
		c.runs[i].Count++
		c.runs[i].last = incident.Time
		return
	}
	if text := fix.Get(raw, message.Text); text != nil && incident.Kind != Garbled {
		incident.Details = strings.TrimPrefix(incident.Details+": "+string(text), ": ")
	}
	c.runs = append(c.runs, run{incident, incident.Time})
}

// tell passes on an incident, after the runs that began before it.
func (c *chronicler) tell(incident Incident) error {
	if err := c.endRuns(endOfTime); err != nil {
		return err
	}
	return c.found(incident)
}

func (c *chronicler) endRuns(now book.Time) error {
	for ; len(c.runs) > 0 && c.runs[0].Time < now-runLength; c.runs = c.runs[1:] {
		r := c.runs[0]
		if r.Count > 1 {
			r.Details = fmt.Sprintf("%d times in %s; the first: %s", r.Count, max(time.Duration(r.last-r.Time).Round(time.Millisecond), time.Millisecond), r.Details)
		}
		if err := c.found(r.Incident); err != nil {
			return err
		}
	}
	return nil
}

// advance passes on whatever is due before a time.
func (c *chronicler) advance(now book.Time) error {
	for ; len(c.market) > 0 && c.market[0].Time < now; c.market = c.market[1:] {
		incident := c.market[0]
		if incident.Firm == "" {
			incident.Firm = c.firms[incident.Session]
		}
		if incident.Session != "" && !c.scope.hasSession([]byte(incident.Session)) || incident.Firm != "" && !c.scope.hasFirm(incident.Firm) {
			continue
		}
		if err := c.tell(incident); err != nil {
			return err
		}
	}
	return c.endRuns(now)
}
