package config

import (
	"strings"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

func TestRulesAndTermsAreReadAndWrittenAlike(t *testing.T) {
	venue := mustParse(t, complete(`
instruments:
  - {symbol: "NULL", tick: 0.01, lot: 1, collar: 0.25%, reference_price: 10.5, max_quantity: 9, max_value: 70, auto_halt: {move: 10%, for: 90s}}
sessions:
  - {comp_id: "null", version: FIX.4.2, timestamps: micros, allow: "::1", cancel_on_disconnect: true, disconnect_grace: 5s, self_trade: cancel_oldest, max_open_orders: 3}`))
	in, s := venue.Instruments[0], venue.Sessions[0]
	same(t, in.Rules, book.Rules{
		Collar: 25, ReferencePx: 21 * decimal.One / 2, MaxQty: 9 * decimal.One, MaxValue: 70 * decimal.One,
		HaltMove: 1000, HaltWindow: 5 * time.Minute, HaltFor: 90 * time.Second,
	})
	same(t, s.Terms, book.Terms{Grace: 5 * time.Second, DefaultSelfTrade: book.CancelOldest, OpenOrders: 3})

	inAgain, err := venue.ReadInstrument(KeysOf(in.Entry()))
	same(t, err, nil)
	same(t, inAgain, in)
	sAgain, err := venue.ReadSession(KeysOf(s.Entry()))
	same(t, err, nil)
	same(t, sAgain, s)
}

func TestMistakesInControlsScheduleAndTokens(t *testing.T) {
	t.Setenv("SHORT", "short")
	t.Setenv("LONG", "sixteen or more bytes")
	t.Setenv("PADDED", "sixteen or more bytes ")
	const (
		instrument = "instruments: [{symbol: A, tick: 1, lot: 10, "
		session    = "sessions: [{comp_id: B, version: FIX.4.4, "
		utc        = "schedule: {time_zone: UTC, "
	)
	for text, want := range map[string]string{
		instrument + "collar: 0.05}]":                       "collar: \"0.05\" is not a percentage",
		instrument + "collar: 0.001%}]":                     "not a percentage",
		instrument + "max_quantity: 9}]":                    "less than one lot",
		instrument + "auto_halt: {for: 1m}}]":               "auto_halt.move: is missing",
		session + "disconnect_grace: 5s}]":                  "add `cancel_on_disconnect: true`",
		session + "self_trade: newest}]":                    "use allow, cancel_newest",
		"schedule: {open: 09:00, close: 17:00}":             "time_zone: is missing",
		"schedule: {time_zone: Local}":                      "not a time zone",
		utc + "open: 09:00}":                                "close: is missing",
		utc + "open: 9am, close: 17:00}":                    "not a time of day",
		utc + "open: 09:00, close: 17:00, day_roll: 12:00}": "within the trading hours",
		utc + "days: mon-fri}":                              "list each one",
		utc + "holidays: 25/12/2030}":                       "not a date",
		utc + "reset_time: 17:00}":                          "sequence_reset: is missing",
		utc + "sequence_reset: daily, reset_day: sun}":      "for a weekly reset",

		"admin: {tokens: [{name: a, role: operator, token_env: SHORT}]}":                      "shorter than 16",
		"admin: {tokens: [{name: a, role: operator, token_env: PADDED}]}":                     "a space at one end",
		"admin: {tokens: [{name: a, token_env: LONG}]}":                                       "role: is missing",
		"admin: {token_env: LONG, tokens: [{name: a, role: compliance, token_env: LONG}]}":    "also another's",
		"admin: {token_env: SHORT, tokens: [{name: admin, role: operator, token_env: LONG}]}": "already used",
	} {
		if _, err := Parse("v.yaml", []byte(complete(text))); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s\n got %v\nwant only %s", text, err, want)
		}
	}
}
