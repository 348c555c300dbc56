package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	"unicode"

	"fixvenue/throttle"
)

// rarerKeys has what neither the demo nor full.yaml does.
const rarerKeys = `
comp_id: V
schedule: {time_zone: America/Chicago, open: 17:00, close: "16:00:30", days: [mon, Friday], holidays: 2030-12-25, sequence_reset: weekly, reset_day: sat}
admin: {tokens: [{name: desk, role: operator, token_env: DESK}]}
instruments:
  - &stock {symbol: A, tick: 0.01, lot: 1, collar: 0.25%, reference_price: 10.5, max_quantity: 9, max_value: 70, auto_halt: {move: 10%, for: 90s}}
  - {<<: [*stock], symbol: B}
sessions:
  - {comp_id: B1, version: FIX.4.2, cancel_on_disconnect: on, disconnect_grace: 5s, self_trade: cancel_both, max_open_orders: 3,
     throttle: {orders: {rate: 50, burst: 20, queue: 10, drain: 5}}}
`

func FuzzParse(f *testing.F) {
	full, err := os.ReadFile("testdata/full.yaml")
	if err != nil {
		f.Fatal(err)
	}
	for _, text := range []string{string(full), DemoFile, rarerKeys} {
		if _, err := parseAlone([]byte(text)); err != nil {
			f.Fatal(err)
		}
		f.Add([]byte(text))
	}
	for _, c := range mistakeCases {
		f.Add([]byte(complete(c.text)))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		venue, err := parseAlone(text)
		mistakes, _ := errors.AsType[Mistakes](err)
		for _, m := range mistakes {
			if line := m.String(); m.Line < 1 || !strings.Contains(line, "; ") || strings.ContainsFunc(line, unicode.IsControl) {
				t.Errorf("%q lacks a line or a fix, or is unsafe to print", line)
			}
		}
		if len(mistakes) > 0 {
			return
		}
		if venue.CompID == "" || len(venue.Instruments) == 0 || len(venue.Sessions) == 0 {
			t.Errorf("accepted %+v", venue)
		}
		for _, in := range venue.Instruments {
			checkInstrument(t, venue, in)
		}
		for _, s := range venue.Sessions {
			checkSession(t, venue, s)
		}
	})
}

// parseAlone looks up no secrets, so that the fuzzer cannot open whatever path it invents.
func parseAlone(text []byte) (*Venue, error) { return (&reader{file: "v.yaml"}).parse(text) }

// Keys that come over the API mean what JSON says that they mean.
func FuzzKeys(f *testing.F) {
	const session = `{"comp_id": "B", "version": "FIX.4.4", `
	for _, text := range []string{
		`{"symbol": "A\/B", "tick": 0.010, "lot": "1", "collar": "5%", "auto_halt": {"move": "10%", "within": "1m"}}`,
		session + `"allow": ["::1", "192.0.2.0/24"], "cancel_on_disconnect": true, "throttle": {"orders": {"algorithm": "sliding_window", "rate": 7}}}`,
		session + `"firm": "\ud840\udc0b"}`,
		session + "\"firm\": \"A\u0085B\"}",
		session + `"<<": {"firm": "F"}}`,
	} {
		f.Add([]byte(text))
	}
	venue := Demo()
	f.Fuzz(func(t *testing.T, text []byte) {
		var keys Keys
		if json.Unmarshal(text, &keys) != nil {
			return
		}
		// expect passes over a number or a boolean, which is taken as it was typed.
		expect := func(key, got, fallback string) {
			if given := keys.With(nil)[key]; given == nil || json.Unmarshal(given, &fallback) == nil {
				same(t, got, fallback)
			}
		}
		in, instrumentErr := venue.ReadInstrument(keys)
		if instrumentErr == nil {
			expect("symbol", in.Symbol, "")
			checkInstrument(t, venue, in)
		}
		s, sessionErr := venue.ReadSession(keys)
		if sessionErr == nil {
			expect("comp_id", s.CompID, "")
			expect("firm", s.Firm, s.CompID)
			checkSession(t, venue, s)
		}
		if said := fmt.Sprint(instrumentErr, sessionErr); strings.Contains(said, "not valid YAML") && !strings.Contains(string(text), "YAML") {
			t.Errorf("valid JSON got %s", said)
		}
	})
}

// checkInstrument wants it fit to trade, and unchanged by being written out and read again, as any change to it does.
func checkInstrument(t *testing.T, venue *Venue, in Instrument) {
	t.Helper()
	if in.Symbol == "" || in.Tick <= 0 || in.Lot <= 0 || in.Shard >= venue.Shards {
		t.Errorf("accepted %+v", in)
	}
	again, err := venue.ReadInstrument(KeysOf(in.Entry()))
	same(t, err, nil)
	same(t, again, in)
}

func checkSession(t *testing.T, venue *Venue, s Session) {
	t.Helper()
	if open := !s.Password.Required() && s.CertificateName == ""; s.CompID == "" || s.Version == 0 || open && !IsLoopback(venue.FIX.Listen) {
		t.Errorf("accepted %+v on %s", s, venue.FIX.Listen)
	}
	for _, limit := range []throttle.Limit{s.Throttle.Orders, s.Throttle.Cancels, s.Throttle.Queries} {
		const most = 100
		limiter, taken := throttle.New(limit), 0
		for taken < most && limiter.Take(1).OK {
			taken++
		}
		same(t, taken, min(most, limit.Capacity()))
	}
	again, err := venue.ReadSession(KeysOf(s.Entry()).With(Keys{"password_env": JSON(s.Password.Env), "password_hash": JSON(s.Password.Hash)}))
	again.Throttle = s.Throttle
	same(t, err, nil)
	same(t, again, s)
}

// A schedule agrees with a clock on the wall, except on the days around a change of that clock.
func FuzzSchedule(f *testing.F) {
	zones := []string{"UTC", "America/New_York", "America/Havana", "Australia/Lord_Howe", "Pacific/Kiritimati", "Pacific/Pago_Pago"}
	f.Add(uint8(1), "09:30", "16:00", "16:00", uint32(1_800_000_000))
	f.Add(uint8(4), "17:00", "9:00:30", "12:00", uint32(1_900_000_000))
	f.Add(uint8(5), "24:00", "00:00", "24:00", uint32(2_000_000_000))
	f.Fuzz(func(t *testing.T, zone uint8, opens, closes, rolls string, unix uint32) {
		venue, err := parseAlone([]byte(complete(fmt.Sprintf("schedule: {time_zone: %s, open: %q, close: %q, day_roll: %q, sequence_reset: daily}",
			zones[int(zone)%len(zones)], opens, closes, rolls))))
		if err != nil {
			return
		}
		s := venue.Schedule
		now := time.Unix(int64(unix), 0).In(s.zone)
		last, next := s.Resets(now)
		if last.After(now) || !next.After(now) {
			t.Fatalf("at %v the resets are %v and %v", now, last, next)
		}
		if from, until := now.ZoneBounds(); now.Sub(from) < 3*day || !until.IsZero() && until.Sub(now) < 3*day {
			return
		}
		since := func(clock string) time.Duration {
			var h, m, sec int
			_, _ = fmt.Sscanf(clock, "%d:%d:%d", &h, &m, &sec) // the seconds may be left out
			nowH, nowM, nowSec := now.Clock()
			return (time.Duration((nowH-h)*3600+(nowM-m)*60+nowSec-sec)*time.Second + day) % day
		}
		calendar := s.At(now)
		shifted := now.Add(calendar.DayShift)
		same(t, calendar.Closed, since(closes) < since(opens))
		same(t, shifted.Sub(shifted.Truncate(day)), since(rolls))
		same(t, []time.Duration{now.Sub(last), next.Sub(last)}, []time.Duration{since(rolls), day})
	})
}
