// Package sandbox runs a disposable venue on loopback, from the real fixvenue binary, for drills, trials and tests.
package sandbox

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"fixvenue/config"
	"fixvenue/internal/child"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/services"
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

// MemberTLS is what a member of a Secure venue connects with, and otherwise nil.
func (v *Venue) MemberTLS() *tls.Config { return v.tls }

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
