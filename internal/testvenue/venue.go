// Package testvenue runs the real fixvenue binary on loopback, for tests and drills. It signals only the processes
// that it started, and on Linux they die with it.
package testvenue

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fixvenue/config"
	"fixvenue/internal/drill/trader"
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

	password string
	tls      *tls.Config
	release  []func() error
}

// Options choose a venue.
type Options struct {
	Shards        int      // one, if zero
	SnapshotEvery int      // the venue's default, if zero
	Secure        bool     // members need TLS and a password
	YAML          string   // more top-level keys
	Env           []string // more variables for its processes, as NAME=value
}

const (
	compID      = "VENUE"
	passwordEnv = "FIXVENUE_TEST_PASSWORD"
)

var sessions = []config.Session{
	{CompID: "ALICE", Version: fix.FIX42},
	{CompID: "BOB", Version: fix.FIX44},
	{CompID: "CAROL", Version: fix.FIX50SP2},
	{CompID: "DAVE", Version: fix.FIX44, CancelOnDisconnect: true},
}

// New writes a venue's configuration in dir. Close must follow it.
func New(dir string, options Options) (*Venue, error) {
	options.Shards = cmp.Or(options.Shards, 1)
	v := &Venue{Options: options, Dir: dir, ConfigFile: filepath.Join(dir, "venue.yaml"), DataDir: filepath.Join(dir, "data")}
	if err := v.prepare(); err != nil {
		return nil, errors.Join(fmt.Errorf("preparing a venue in %s: %w", dir, err), v.Close())
	}
	return v, nil
}

func (v *Venue) prepare() error {
	for _, address := range []*string{&v.FIX, &v.Admin} {
		port, release, err := reservePort()
		if err != nil {
			return err
		}
		*address, v.release = fmt.Sprintf("127.0.0.1:%d", port), append(v.release, release)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "comp_id: %s\ndata_dir: %q\nshards: %d\nadmin: {listen: %q}\n", compID, v.DataDir, v.Shards, v.Admin)
	if v.SnapshotEvery > 0 {
		fmt.Fprintf(&text, "snapshot_every: %d\n", v.SnapshotEvery)
	}
	fmt.Fprintf(&text, "fix:\n  listen: %q\n", v.FIX)
	var credential string
	if v.Secure {
		server, err := v.secure()
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "  tls: {cert_file: %q, key_file: %q}\n", server.CertFile, server.KeyFile)
		credential = ", password_env: " + passwordEnv
	}
	text.WriteString("instruments:\n")
	for _, in := range v.instruments() {
		fmt.Fprintf(&text, "  - {symbol: %s, tick: %s, lot: %s, shard: %d}\n",
			in.Symbol, decimal.Format(int64(in.Tick)), decimal.Format(int64(in.Lot)), in.Shard)
	}
	text.WriteString("sessions:\n")
	for _, s := range sessions {
		fmt.Fprintf(&text, "  - {comp_id: %s, version: %s, cancel_on_disconnect: %t%s}\n", s.CompID, s.Version, s.CancelOnDisconnect, credential)
	}
	return os.WriteFile(v.ConfigFile, []byte(text.String()+v.YAML), 0o600)
}

func (v *Venue) secure() (testcert.Pair, error) {
	authority, err := testcert.New(filepath.Join(v.Dir, "certs"))
	if err != nil {
		return testcert.Pair{}, err
	}
	v.password, v.tls = rand.Text(), authority.ClientConfig()
	v.Env = append([]string{passwordEnv + "=" + v.password}, v.Env...)
	return authority.Server()
}

func (v *Venue) instruments() []config.Instrument {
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
	configs := make([]trader.Config, len(sessions))
	for i, s := range sessions {
		configs[i] = trader.Config{
			CompID: s.CompID, VenueCompID: compID, Dialect: s.Version, Gateways: []string{v.FIX},
			Password: v.password, TLS: v.tls, HeartBtInt: heartBtInt,
			Seed: seed + uint64(i), Instruments: v.instruments(), Window: 8 << i,
		}
	}
	return configs
}

// LogDir is where the embedded log is.
func (v *Venue) LogDir() string { return filepath.Join(v.DataDir, "log") }

// Close gives up the ports. It ends no process.
func (v *Venue) Close() (err error) {
	for _, release := range v.release {
		err = errors.Join(err, release())
	}
	return err
}
