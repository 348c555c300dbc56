package config

import (
	"encoding/json"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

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
