// Package sandbox runs a disposable venue on loopback, from the real fixvenue binary, for drills, trials and tests.
package sandbox

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fixvenue/config"
	"fixvenue/internal/child"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/services"
	"fixvenue/internal/testcert"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

// Venue is a configuration file with ports of its own, which outlives the processes that run it. It has two
// instruments on each shard, and a session in each dialect. A fourth session cancels on disconnect.
type Venue struct {
	Options
	Dir, ConfigFile, DataDir string
	FIX, Admin               string // addresses

	tls   *tls.Config
	ports child.Ports
}

// Options choose a venue.
type Options struct {
	CompID        string             // VENUE, if empty; venues that share services need one each
	Shards        int                // one, if zero
	SnapshotEvery int                // the venue's default, if zero
	Secure        bool               // members need TLS and a password
	Password      string             // members need it, even without TLS; if empty, Secure makes one up
	Firm          string             // of every session; if empty, each is its own
	Services      *services.Services // nil for the embedded log and etcd
	Watched       bool               // it has the sessions of Watchers
	Demo          bool               // the demo's instruments and sessions in place of these
	YAML          string             // more top-level keys
	Env           []string           // more variables for its processes, as NAME=value
}

const (
	passwordEnv = "FIXVENUE_TEST_PASSWORD"
	// detourFile is ConfigFile for a node whose network is to be cut.
	detourFile = "detour.yaml"
	// unthrottled is a session's limits, set so that no trader meets them.
	unthrottled = "{in_flight: 100000, orders: {rate: 1000000}, cancels: {rate: 1000000}, queries: {rate: 1000000}}"
)

// Careful is the session that cancels on disconnect, and whose firm has the drop copy.
const Careful = "DAVE"

var watchers = []config.Session{
	{CompID: "PRICES", Version: fix.FIX50SP2, Role: config.MarketData},
	{CompID: "COPY", Version: fix.FIX44, Role: config.DropCopy},
}

var sessions = []config.Session{
	{CompID: "ALICE", Version: fix.FIX42},
	{CompID: "BOB", Version: fix.FIX44},
	{CompID: "CAROL", Version: fix.FIX50SP2},
	{CompID: Careful, Version: fix.FIX44, CancelOnDisconnect: true},
}

// New writes a venue's configuration in dir. Close must follow it.
func New(dir string, options Options) (*Venue, error) {
	options.Shards, options.CompID = cmp.Or(options.Shards, 1), cmp.Or(options.CompID, "VENUE")
	v := &Venue{Options: options, Dir: dir, ConfigFile: filepath.Join(dir, "venue.yaml"), DataDir: filepath.Join(dir, "data")}
	if err := v.prepare(); err != nil {
		return nil, errors.Join(fmt.Errorf("preparing a venue in %s: %w", dir, err), v.Close())
	}
	return v, nil
}

func (v *Venue) prepare() error {
	addresses, err := v.ports.Reserve(2)
	if err = errors.Join(err, os.MkdirAll(v.Dir, 0o700)); err != nil {
		return err
	}
	v.FIX, v.Admin = addresses[0], addresses[1]
	text, err := v.text()
	if err != nil {
		return err
	}
	if text += v.YAML; v.Services != nil {
		v.Env = slices.Concat(v.Env, v.Services.Env())
		err = os.WriteFile(filepath.Join(v.Dir, detourFile), []byte(text+v.Services.YAML(services.Detoured)), 0o600)
		text += v.Services.YAML(services.Direct)
	}
	return errors.Join(err, os.WriteFile(v.ConfigFile, []byte(text), 0o600))
}

func (v *Venue) text() (string, error) {
	if v.Demo {
		demo := config.Demo()
		return strings.NewReplacer(demo.FIX.Listen, v.FIX, demo.Admin.Listen, v.Admin).Replace(config.DemoFile) + "\n", nil
	}
	var text strings.Builder
	fmt.Fprintf(&text, "comp_id: %s\ndata_dir: %q\nshards: %d\nadmin: {listen: %q}\n", v.CompID, v.DataDir, v.Shards, v.Admin)
	if v.SnapshotEvery > 0 {
		fmt.Fprintf(&text, "snapshot_every: %d\n", v.SnapshotEvery)
	}
	fmt.Fprintf(&text, "fix:\n  listen: %q\n", v.FIX)
	if v.Secure {
		server, err := v.secure()
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "  tls: {cert_file: %q, key_file: %q}\n", server.CertFile, server.KeyFile)
	}
	var credential string
	if v.Password != "" {
		v.Env = append([]string{passwordEnv + "=" + v.Password}, v.Env...)
		credential = ", password_env: " + passwordEnv
	}
	text.WriteString("instruments:\n")
	for _, in := range v.Instruments() {
		fmt.Fprintf(&text, "  - {symbol: %s, tick: %s, lot: %s, shard: %d}\n",
			in.Symbol, decimal.Format(int64(in.Tick)), decimal.Format(int64(in.Lot)), in.Shard)
	}
	text.WriteString("sessions:\n")
	for _, s := range sessions {
		fmt.Fprintf(&text, "  - {comp_id: %s, firm: %s, version: %s, cancel_on_disconnect: %t%s,\n     throttle: %s}\n",
			s.CompID, cmp.Or(v.Firm, s.CompID), s.Version, s.CancelOnDisconnect, credential, unthrottled)
	}
	if v.Watched {
		for _, s := range watchers {
			fmt.Fprintf(&text, "  - {comp_id: %s, firm: %s, version: %s, role: %s%s}\n", s.CompID, cmp.Or(v.Firm, Careful), s.Version, s.Role, credential)
		}
	}
	return text.String(), nil
}

func (v *Venue) secure() (testcert.Pair, error) {
	authority, err := testcert.New(filepath.Join(v.Dir, "certs"))
	if err != nil {
		return testcert.Pair{}, err
	}
	v.Password, v.tls = cmp.Or(v.Password, rand.Text()), authority.ClientConfig()
	return authority.Server()
}

// Instruments returns what the venue lists, in order of shard.
func (v *Venue) Instruments() []config.Instrument {
	var list []config.Instrument
	for shard := range v.Shards {
		list = append(list,
			config.Instrument{Symbol: fmt.Sprintf("STOCK%d", shard), Tick: decimal.One / 100, Lot: decimal.One, Shard: shard},
			config.Instrument{Symbol: fmt.Sprintf("COIN%d", shard), Tick: decimal.One / 2, Lot: decimal.One / 10_000, Shard: shard})
	}
	return list
}

// Traders returns a trader for each session, with windows of different sizes.
func (v *Venue) Traders(seed uint64, heartBtInt time.Duration) []trader.Config {
	return v.members(sessions, seed, heartBtInt)
}

// Watchers returns the subscriber to market data and the drop copy of a venue that is Watched.
func (v *Venue) Watchers(heartBtInt time.Duration) []trader.Config {
	return v.members(watchers, 0, heartBtInt)
}

func (v *Venue) members(sessions []config.Session, seed uint64, heartBtInt time.Duration) []trader.Config {
	configs := make([]trader.Config, len(sessions))
	for i, s := range sessions {
		configs[i] = trader.Config{
			CompID: s.CompID, VenueCompID: v.CompID, Dialect: s.Version, Role: s.Role, Gateways: []string{v.FIX},
			Password: v.Password, TLS: v.tls, HeartBtInt: heartBtInt,
			Seed: seed + uint64(i), Instruments: v.Instruments(), Window: 8 << i,
		}
	}
	return configs
}

// Config returns the file as an operator's tool reads it.
func (v *Venue) Config() (*config.Venue, error) {
	cfg, err := config.LoadWithoutSecrets(v.ConfigFile)
	if err == nil && v.Services != nil {
		cfg.Kafka, cfg.Etcd = v.Services.Kafka.Config(cfg.Kafka.TopicPrefix), v.Services.Etcd.Config()
	}
	return cfg, err
}

// LogDir is where the embedded log is.
func (v *Venue) LogDir() string { return filepath.Join(v.DataDir, "log") }

// Close gives up the ports. It ends no process.
func (v *Venue) Close() error { return v.ports.Release() }
