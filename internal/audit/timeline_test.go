package audit

import (
	"io"
	"testing"

	"fixvenue/config"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/simlog"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

func TestAConnectionThatDiedWithItsGatewayHasADisconnect(t *testing.T) {
	log := simlog.New()
	section := record.Section{Session: []byte("A"), Epoch: 1}
	for i, kind := range []record.EntryKind{record.Owned, record.Connected, record.Disconnected, record.Owned, record.Connected, record.Received, record.Owned, record.Owned} {
		section.Entries = record.AppendEntry(section.Entries, &record.Entry{Kind: kind, Time: second(i), Data: []byte("x")})
	}
	_, err := sequencer.NewAppender(log, store.Journal).Append(t.Context(), record.Batch{Items: record.AppendSection(nil, &section)})
	check(t, err)
	opened := store.Over(log, store.Source{Config: &config.Venue{Shards: 1}, IndexDir: t.TempDir()})
	rows := table(t, func(w io.Writer) (int, error) {
		return Records{Store: opened}.WriteTimeline(t.Context(), w, sheet.CSV, Scope{})
	})
	expectRows(t, rows, "time what", "00 gateway", "01 connected", "02 disconnected", "03 gateway", "04 connected", "06 disconnected", "06 gateway", "07 gateway")
	expectRows(t, rows[5:6], "details", "its gateway failed, at some time after 2027-01-04 00:00:05 UTC")
}
