package config

import (
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

// Keys is one session or instrument, with the keys that the file would have. It is how they are added and changed
// while the venue runs. JSON is YAML, so the file's own code checks it.
type Keys map[string]json.RawMessage

// SessionEntry is a session as the file would have it, less its password and throttles.
type SessionEntry struct {
	CompID             string   `json:"comp_id"`
	Firm               string   `json:"firm"`
	Version            string   `json:"version"`
	Role               Role     `json:"role"`
	CertificateName    string   `json:"certificate_name,omitempty"`
	Allow              []string `json:"allow,omitempty"`
	Timestamps         string   `json:"timestamps"`
	CancelOnDisconnect bool     `json:"cancel_on_disconnect"`
	DisconnectGrace    string   `json:"disconnect_grace,omitempty"`
	SelfTrade          string   `json:"self_trade"`
	MaxOpenOrders      int64    `json:"max_open_orders,omitempty"`
}

// InstrumentEntry is an instrument as the file would have it.
type InstrumentEntry struct {
	Symbol         string `json:"symbol"`
	Tick           string `json:"tick"`
	Lot            string `json:"lot"`
	Shard          int    `json:"shard"`
	Collar         string `json:"collar,omitempty"`
	ReferencePrice string `json:"reference_price,omitempty"`
	MaxQuantity    string `json:"max_quantity,omitempty"`
	MaxValue       string `json:"max_value,omitempty"`
	AutoHalt       struct {
		Move   string `json:"move,omitempty"`
		Within string `json:"within,omitempty"`
		For    string `json:"for,omitempty"`
	} `json:"auto_halt,omitzero"`
}

// Entry returns the session in the file's words.
func (s *Session) Entry() SessionEntry {
	entry := SessionEntry{
		CompID: s.CompID, Firm: s.Firm, Version: s.Version.String(), Role: s.Role, CertificateName: s.CertificateName,
		CancelOnDisconnect: s.CancelOnDisconnect, DisconnectGrace: durationText(s.Grace),
		SelfTrade: selfTrades[s.DefaultSelfTrade], MaxOpenOrders: s.OpenOrders,
	}
	for name, precision := range precisions {
		if precision == s.Timestamps {
			entry.Timestamps = name
		}
	}
	for _, network := range s.Allow {
		entry.Allow = append(entry.Allow, network.String())
	}
	return entry
}

// Entry returns the instrument in the file's words.
func (i *Instrument) Entry() InstrumentEntry {
	entry := InstrumentEntry{
		Symbol: i.Symbol, Tick: amountText(i.Tick), Lot: amountText(i.Lot), Shard: i.Shard, Collar: percentageText(i.Collar),
		ReferencePrice: amountText(i.ReferencePx), MaxQuantity: amountText(i.MaxQty), MaxValue: amountText(i.MaxValue),
	}
	halt := &entry.AutoHalt
	halt.Move, halt.Within, halt.For = percentageText(i.HaltMove), durationText(i.HaltWindow), durationText(i.HaltFor)
	return entry
}

func amountText[N ~int64](n N) string { return unlessZero(n, decimal.Format(int64(n))) }

func percentageText(n book.BasisPoints) string { return unlessZero(n, amountText(n*basisPoint)+"%") }

func durationText(d time.Duration) string { return unlessZero(d, d.String()) }

func unlessZero[N ~int64](n N, text string) string {
	if n == 0 {
		return ""
	}
	return text
}

// KeysOf returns the keys of an entry.
func KeysOf[E SessionEntry | InstrumentEntry](entry E) (keys Keys) {
	_ = json.Unmarshal(JSON(entry), &keys) // it has just been encoded
	return keys
}

// JSON encodes a value that is known to be fit for it, such as a string.
func JSON[T any](value T) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// With returns the keys after some changes, among which null or "" removes a key.
func (k Keys) With(changes Keys) Keys {
	changed := Keys{}
	maps.Copy(changed, k)
	for key, text := range changes {
		if changed[key] = text; string(text) == "null" || string(text) == `""` {
			delete(changed, key)
		}
	}
	return changed
}

// ReadSession checks a session as if it were in the venue's file. It looks up no variable.
func (v *Venue) ReadSession(keys Keys) (Session, error) {
	return readKeys(keys, func(entry value) Session { return readSession(entry, v, unique{}) })
}

// ReadInstrument checks an instrument as if it were in the venue's file.
func (v *Venue) ReadInstrument(keys Keys) (Instrument, error) {
	return readKeys(keys, func(entry value) Instrument { return readInstrument(entry, v.Shards, unique{}) })
}

func readKeys[T any](keys Keys, read func(value) T) (T, error) {
	result, err := readDocument(&reader{}, JSON(keys.With(nil)), read)
	if mistakes, ok := errors.AsType[Mistakes](err); ok {
		var lines []string
		for _, m := range mistakes {
			lines = append(lines, strings.TrimPrefix(m.Key+": "+m.Problem, ": "))
		}
		err = errors.New(strings.Join(lines, "\n"))
	}
	return result, err
}
