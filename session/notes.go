package session

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"fixvenue/internal/wake"
	"fixvenue/spec/record"
)

// Setting is an operator's change to how gateways behave. Every gateway learns of it from the journal.
type Setting struct {
	Key      string          `json:"key"`
	Value    json.RawMessage `json:"value,omitempty"` // empty to take the setting back
	Operator string          `json:"operator"`
	Comment  string          `json:"comment,omitempty"`
}

// Note journals entries that are outside any session's sequence, such as a refused logon or a breaker's trip, and
// returns once they are durable. compID says whom they concern, if anybody; that session is left untouched.
func (k *Keeper) Note(ctx context.Context, compID []byte, entries ...record.Entry) error {
	section := record.Section{Session: compID}
	for i := range entries {
		section.Entries = record.AppendEntry(section.Entries, &entries[i])
	}
	if len(section.Entries) > maxDraft {
		return fmt.Errorf("%d bytes are too many to journal in one step; the limit is %d", len(section.Entries), maxDraft)
	}
	k.mu.Lock()
	err := wake.Until(ctx, &k.changed, func() bool { return len(k.notes) < maxDraft })
	if err == nil {
		k.notes = record.AppendSection(k.notes, &section)
		k.work.Send()
		committed := k.gathers + 2 // the next one takes it, and the one after follows its commit
		err = wake.Until(ctx, &k.changed, func() bool { return k.gathers >= committed })
	}
	k.mu.Unlock()
	if err != nil {
		return err
	}
	return k.Log.Flush(ctx)
}

// Set journals settings, all or none, and returns once they are durable and in Settings.
func (k *Keeper) Set(ctx context.Context, settings ...Setting) error {
	entries := make([]record.Entry, len(settings))
	for i, setting := range settings {
		data, err := json.Marshal(setting)
		if err != nil {
			return err
		}
		entries[i] = record.Entry{Kind: record.Setting, Time: Now(), Data: data}
	}
	return k.Note(ctx, nil, entries...)
}

// Settings returns the settings in force, by key. The map never changes; a change of settings makes a new one,
// under a higher version.
func (k *Keeper) Settings() (settings map[string]json.RawMessage, version int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.ledger.Settings, k.ledger.SettingsVersion
}

func (l *ledger) enterSettings(section *record.Section) error {
	entries, err := entriesOf(section, record.Setting)
	if err != nil || len(entries) == 0 {
		return err
	}
	settings := map[string]json.RawMessage{}
	maps.Copy(settings, l.Settings)
	for _, entry := range entries {
		var setting Setting
		if err := json.Unmarshal(entry.Data, &setting); err != nil {
			return err
		}
		if settings[setting.Key] = setting.Value; setting.Value == nil {
			delete(settings, setting.Key)
		}
	}
	l.Settings = settings
	l.SettingsVersion++
	return nil
}
