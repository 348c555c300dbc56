package config

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
	"fixvenue/throttle"
)

const (
	someID          = "comp_id: VENUE\n"
	someInstruments = "instruments: [{symbol: AAPL, tick: 0.01, lot: 1}]\n"
	someSessions    = "sessions: [{comp_id: B1, version: FIX.4.4}]\n"
	someHash        = "$2a$04$1rWn0mZ0N7nJ8y0uFq0D5OMs1u0m3cJb0F8Kx4yH7bq9oJ2xWQe1a"
)

// complete adds, below text, whichever required keys it lacks.
func complete(text string) string {
	text += "\n"
	for _, part := range []string{someID, someInstruments, someSessions} {
		if key, _, _ := strings.Cut(part, " "); !strings.Contains("\n"+text, "\n"+key) {
			text += part
		}
	}
	return text
}

func mustParse(t *testing.T, text string) *Venue {
	t.Helper()
	venue, err := Parse("v.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return venue
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func bucket(rate, burst int) throttle.Limit {
	return throttle.Limit{Algorithm: throttle.TokenBucket, Rate: rate, Burst: burst}
}

func TestDefaults(t *testing.T) {
	same(t, mustParse(t, complete("")), &Venue{
		Source: "v.yaml", CompID: "VENUE", DataDir: "venue-data", Shards: 1, SnapshotEvery: 500_000,
		FIX:         FIX{Listen: "127.0.0.1:9878", LogonTimeout: 5 * time.Second, WriteTimeout: 10 * time.Second, Limits: PortLimits{Logons: bucket(200, 2000), Connections: 4096, ConnectionsPerAddress: 1024}},
		Admin:       Admin{Listen: "127.0.0.1:9879"},
		Instruments: []Instrument{{Symbol: "AAPL", Tick: decimal.One / 100, Lot: decimal.One}},
		Sessions: []Session{{
			CompID: "B1", Firm: "B1", Version: fix.FIX44, Role: Trading, Timestamps: fix.Millis,
			Throttle: Throttle{bucket(500, 500), bucket(1000, 1000), bucket(2000, 2000), 1000},
		}},
	})
}

func TestEveryKeyIsRead(t *testing.T) {
	t.Setenv("TEST_SECRET", "s3cret")
	got, err := Load("testdata/full.yaml")
	if err != nil {
		t.Fatal(err)
	}
	network := netip.MustParsePrefix
	same(t, got, &Venue{
		Source: "testdata/full.yaml", CompID: "XVEN", DataDir: "data", Shards: 2, SnapshotEvery: 1000,
		FIX:   FIX{Listen: ":0", PrivateNetwork: true, LogonTimeout: 750 * time.Millisecond, WriteTimeout: time.Minute, Limits: PortLimits{bucket(9000, 9000), bucket(5, 6), 7, 8}},
		Admin: Admin{Listen: "[::1]:0", Tokens: []Token{{"admin", Operator, "TEST_SECRET", "s3cret"}}},
		Kafka: &Kafka{
			Brokers: []string{"kafka-1.example:9092", "192.0.2.2:9092"}, TopicPrefix: "markets.xven", Replicas: 1,
			SASL: &SASL{Mechanism: "scram-sha-512", Username: "venue", Password: "s3cret"},
		},
		Etcd:        &Etcd{Endpoints: []string{"etcd.example:2379"}, Username: "root", Password: "s3cret"},
		Redis:       &Redis{Address: "127.0.0.1:6379", Username: "limits", Password: "s3cret"},
		Firms:       []Firm{{"ACME", bucket(800, 80)}},
		Instruments: []Instrument{{Symbol: "BTC-USD", Tick: 1, Lot: decimal.Max - 1, Shard: 1}},
		Sessions: []Session{{
			CompID: "BROKER1", Firm: "ACME", Version: fix.FIX50SP2, Role: DropCopy, Timestamps: fix.Nanos, CancelOnDisconnect: true,
			Password: Password{Env: "TEST_SECRET", Clear: "s3cret"},
			Allow:    []netip.Prefix{network("192.0.2.7/32"), network("198.51.100.0/24"), network("2001:db8::/32"), network("192.0.2.8/32")},
			Throttle: Throttle{
				throttle.Limit{Algorithm: throttle.LeakyBucket, Rate: 1e9, Queue: 50}, throttle.Limit{Algorithm: throttle.SlidingWindow, Rate: 7, Cells: 4},
				throttle.Limit{Algorithm: throttle.FixedWindow, Rate: 2000}, 1e9,
			},
		}},
	})
}

func TestDemo(t *testing.T) {
	demo := Demo()
	var sessions []string
	for _, s := range demo.Sessions {
		sessions = append(sessions, fmt.Sprint(s.CompID, " ", s.Version, " ", s.Password.Required()))
	}
	same(t, sessions, []string{"BROKER1 FIX.4.4 false", "BROKER2 FIX.4.2 false", "BROKER3 FIX.5.0SP2 false", "COPY1 FIX.4.4 false", "DATA1 FIX.4.4 false"})
	same(t, []string{demo.Source, demo.DataDir, demo.FIX.Listen}, []string{"", "venue-data", "127.0.0.1:9878"})
}

func TestTextStaysText(t *testing.T) {
	for _, symbol := range []string{"0700", "NO", "ON", "1e3", "NULL", "true", "0x1F", "2026-03-20", "1.10", "BRK B", "日経225"} {
		venue := mustParse(t, complete("instruments: [{symbol: "+symbol+", tick: '0.5', lot: 1}]"))
		same(t, venue.Instruments[0].Symbol, symbol)
	}
}

func TestFileAsOtherEditorsSaveIt(t *testing.T) {
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(DemoFile)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	for name, text := range map[string]string{
		"BOM":              "\ufeff" + DemoFile,
		"CRLF":             strings.ReplaceAll(DemoFile, "\n", "\r\n"),
		"UTF-16":           string(wide),
		"document markers": "---\n" + DemoFile + "---\n",
	} {
		t.Run(name, func(t *testing.T) { same(t, mustParse(t, text), mustParse(t, DemoFile)) })
	}
}

func TestAnchorsAndMerges(t *testing.T) {
	venue := mustParse(t, complete(`
sessions:
  - &a {comp_id: A, version: FIX.4.2, firm: &firm ACME, throttle: &slow {in_flight: 5}}
  - &b {comp_id: B, version: FIX.4.4, throttle: *slow, timestamps: micros}
  - {comp_id: C, <<: [*b, *a]}
  - {<<: *b, comp_id: D, firm: *firm, version: FIX.5.0SP2}`))
	var got []string
	for _, s := range venue.Sessions {
		got = append(got, fmt.Sprintf("%s %s %v %d %d", s.CompID, s.Firm, s.Version, s.Timestamps, s.Throttle.InFlight))
	}
	same(t, got, []string{"A ACME FIX.4.2 3 5", "B B FIX.4.4 6 5", "C ACME FIX.4.4 6 5", "D ACME FIX.5.0SP2 6 5"})
}

func TestDefaultTopicPrefixesNeverCollide(t *testing.T) {
	for compID, want := range map[string]string{
		"MY-VENUE": "fixvenue.MY-VENUE", "A.B": "fixvenue.A_2EB", "A_B": "fixvenue.A_5FB", "A B": "fixvenue.A_20B", "A_20B": "fixvenue.A_5F20B",
	} {
		kafka := mustParse(t, complete("kafka: {brokers: [127.0.0.1:9092]}\ncomp_id: "+compID)).Kafka
		same(t, kafka, &Kafka{Brokers: []string{"127.0.0.1:9092"}, TopicPrefix: want, Replicas: 3})
	}
}

func TestIsLoopback(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:1": true, "127.8.0.1:1": true, "[::1]:1": true, "LocalHost:1": true,
		":1": false, "0.0.0.0:1": false, "[::]:1": false, "192.0.2.1:1": false, "localhost.example:1": false,
	} {
		if IsLoopback(address) != want {
			t.Errorf("IsLoopback(%q) is not %v", address, want)
		}
	}
}

func TestLargeVenue(t *testing.T) {
	var text strings.Builder
	text.WriteString(someID + "instruments:\n")
	for i := range 5000 {
		fmt.Fprintf(&text, "  - {symbol: S%d, tick: 0.01, lot: 1}\n", i)
	}
	text.WriteString("sessions:\n")
	for i := range 500 {
		fmt.Fprintf(&text, "  - {comp_id: B%d, version: FIX.4.4, password_hash: %s}\n", i, someHash)
	}
	venue := mustParse(t, text.String())
	same(t, []string{venue.Instruments[4999].Symbol, venue.Sessions[499].CompID}, []string{"S4999", "B499"})
}

func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLoadRefusesMissingAndHugeFiles(t *testing.T) {
	dir := t.TempDir()
	if _, err := Load(filepath.Join(dir, "none.yaml")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	huge := writeFile(t, dir, "huge.yaml", DemoFile+strings.Repeat("\n", maxFileSize))
	if _, err := Load(huge); err == nil || !strings.Contains(err.Error(), "larger than 16 MiB") {
		t.Errorf("a huge file gave %v", err)
	}
}

func TestLoadWithoutSecrets(t *testing.T) {
	dir := t.TempDir()
	venue, err := LoadWithoutSecrets(writeFile(t, dir, "v.yaml", complete(`
fix: {tls: {cert_file: none.crt, key_file: none.key, client_ca_file: none.crt}}
sessions: [{comp_id: B1, version: FIX.4.4, password_env: TEST_UNSET, certificate_name: b1}]`)))
	if err != nil {
		t.Fatal(err)
	}
	same(t, venue.Sessions[0].Password, Password{Env: "TEST_UNSET"})
	same(t, venue.FIX.CertFile, filepath.Join(dir, "none.crt"))
	if venue.Sessions[0].Password.Matches(nil) {
		t.Error("a password that was not looked up matches the empty one")
	}
}
