package sandbox

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fixvenue/config"
	"fixvenue/internal/services"
	"fixvenue/internal/testcert"
	"fixvenue/spec/decimal"
)

const (
	passwordEnv = "FIXVENUE_TEST_PASSWORD"
	// detourFile is ConfigFile for a node whose network is to be cut.
	detourFile = "detour.yaml"
	// unthrottled is a session's limits, set so that no trader meets them.
	unthrottled = "{in_flight: 100000, orders: {rate: 1000000}, cancels: {rate: 1000000}, queries: {rate: 1000000}}"
)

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

// Relist gives the file other instruments and sessions: keys is the YAML of both. Instruments and Traders do not follow.
func (v *Venue) Relist(keys string) error {
	text, err := os.ReadFile(v.ConfigFile)
	if err != nil {
		return err
	}
	if keys += v.YAML; v.Services != nil {
		keys += v.Services.YAML(services.Direct)
	}
	kept, _, _ := bytes.Cut(text, []byte("\ninstruments:\n"))
	return os.WriteFile(v.ConfigFile, append(kept, "\n"+keys...), 0o600)
}
