// Package certify reads a session's messages from the journal, and says which of the things that a member's engine
// must do it has been seen to do, with the evidence.
package certify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"fixvenue/config"
	"fixvenue/internal/audit"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/when"
	"fixvenue/internal/roster"
	"fixvenue/session"
	"fixvenue/spec/record"
)

// Report is a session's checklist. Its JSON is a contract with scripts.
type Report struct {
	Session  string  `json:"session"`
	Messages int     `json:"-"` // that were read; the reading stops once nothing is missing
	Missing  int     `json:"missing"`
	Checks   []Check `json:"checks"`
}

// Check is one thing to show.
type Check struct {
	Name     string    `json:"name"`
	Shown    bool      `json:"shown"`
	Time     time.Time `json:"time,omitzero"`
	Evidence string    `json:"evidence,omitempty"` // the first that there was
	ToDo     string    `json:"to_do,omitempty"`    // if it is not shown
}

// Session checks what a session has shown within a span. One whose role is not to trade is not asked to.
func Session(ctx context.Context, records audit.Records, compID string, span when.Span) (Report, error) {
	role, err := roleOf(ctx, records, compID)
	if err != nil {
		return Report{}, err
	}
	asked := sessionChecks
	if role == config.Trading {
		asked = slices.Concat(sessionChecks, tradingChecks)
	}
	w := witness{report: Report{Session: compID, Missing: len(asked), Checks: slices.Clone(asked)}, span: span}
	search := audit.Search{Scope: audit.Scope{Span: span, Sessions: []string{compID}}}
	_, err = records.Messages(ctx, search, func(m *message.Message) error {
		if w.report.Messages++; m.Note == message.Stranger || m.Note == message.Garbled {
			return nil
		}
		if w.see(m); w.report.Missing == 0 {
			return store.Stop
		}
		return nil
	})
	return w.report, err
}

// roleOf goes by the configuration and operators' changes to it. A session that neither names is taken to trade.
func roleOf(ctx context.Context, records audit.Records, compID string) (config.Role, error) {
	if records.Config == nil {
		return config.Trading, nil
	}
	settings := map[string]json.RawMessage{}
	err := records.Store.Entries(ctx, store.Query{Sessions: []string{""}, Partial: true}, func(e *store.Entry) error {
		var setting session.Setting
		if e.Kind != record.Setting || json.Unmarshal(e.Data, &setting) != nil {
			return nil
		}
		if settings[setting.Key] = setting.Value; setting.Value == nil {
			delete(settings, setting.Key)
		}
		return nil
	})
	for _, s := range roster.New(records.Config).With(settings).Sessions() {
		if s.CompID == compID {
			return s.Role, err
		}
	}
	return config.Trading, err
}

// The checks' names.
const (
	logon       = "logon"
	heartbeat   = "heartbeat"
	inboundGap  = "gap recovery, receiving"
	outboundGap = "gap recovery, sending"
	reconnect   = "reconnect"
	logout      = "logout"
	order       = "order"
	cancel      = "cancel"
	replace     = "replace"
	partialFill = "partial fill"
	throttle    = "throttle"
)

var sessionChecks = []Check{
	{Name: logon, ToDo: "log on; `fixvenue audit sessions` says why a logon was refused"},
	{Name: heartbeat, ToDo: "stay logged on, sending nothing, until the engine sends a Heartbeat"},
	{Name: inboundGap, ToDo: "lower the number that the engine expects from the venue, and log on: it must ask for a resend"},
	{Name: outboundGap, ToDo: "raise the engine's next outgoing number, and log on: it must answer the venue's ResendRequest"},
	{Name: reconnect, ToDo: "disconnect, and log on again without resetting the sequence numbers"},
	{Name: logout, ToDo: "send a Logout, or answer the venue's"},
}

var tradingChecks = []Check{
	{Name: order, ToDo: "send a NewOrderSingle that the venue accepts"},
	{Name: cancel, ToDo: "cancel a resting order with an OrderCancelRequest"},
	{Name: replace, ToDo: "change a resting order with an OrderCancelReplaceRequest"},
	{Name: partialFill, ToDo: "rest an order, and trade part of it from another session"},
	{Name: throttle, ToDo: "send orders faster than the session's limit until one is refused, then slow down and have one accepted"},
}

func (w *witness) show(name string, m *message.Message, format string, values ...any) {
	i := slices.IndexFunc(w.report.Checks, func(c Check) bool { return c.Name == name })
	if i >= 0 && !w.report.Checks[i].Shown {
		w.report.Checks[i] = Check{Name: name, Shown: true, Time: w.span.In(m.Time), Evidence: fmt.Sprintf(format, values...)}
		w.report.Missing--
	}
}
