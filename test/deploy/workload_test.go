package deploy

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/etcd/server/v3/embed"

	"fixvenue/config"
	"fixvenue/internal/testcert"
)

// workload is a process as a unit or a manifest would start it.
type workload struct {
	args      []string
	variables []string          // the names of those that it is given
	files     map[string]string // what it can read, by path
}

// stopWithin is the most, in seconds, that a node needs to hand over and flush, with some to spare.
const stopWithin = 30

var absolutePath = regexp.MustCompile(`( )(/(etc|run|var)/)`)

// check starts nothing. It has the real binary parse the command line, and reads the configuration as that command
// would, with only the files and the variables that the workload has. It returns the configuration, if there is one.
func (w workload) check(t *testing.T) *config.Venue {
	t.Helper()
	if help := run(t, string(binary), append(w.args, "--help")...); !strings.Contains(help, "fixvenue "+w.args[0]) {
		t.Fatalf("%q is not a command:\n%s", w.args, help)
	}
	dir := t.TempDir()
	for path, text := range w.files {
		must(t, os.MkdirAll(filepath.Dir(dir+path), 0o700))
		must(t, os.WriteFile(dir+path, []byte(absolutePath.ReplaceAllString(text, " "+dir+"$2")), 0o600))
	}
	for _, name := range w.variables {
		t.Setenv(name, "the secret that is in "+name)
	}
	if w.args[0] == "etcd-member" {
		_, err := embed.ConfigFromFile(dir + w.args[1])
		must(t, err)
		return nil
	}
	file, load := dir+w.args[slices.Index(w.args, "--config")+1], config.LoadForEngine
	if w.args[0] != "engine" {
		run(t, string(binary), "config", "check", file)
		load = config.Load
	}
	cfg, err := load(file)
	must(t, err)
	if cfg.FIX.TLS == nil || (cfg.Admin.TLS == nil || len(cfg.Admin.TLS.Certificates) == 0) && !config.IsLoopback(cfg.Admin.Listen) {
		t.Error("a port is open to the network without TLS")
	}
	if cfg.DataDir != dir+"/var/lib/fixvenue" {
		t.Errorf("data_dir is %s, where the process cannot write", strings.TrimPrefix(cfg.DataDir, dir))
	}
	return cfg
}

// keyPair returns a certificate and its key, as PEM.
func keyPair(t *testing.T) (certificate, key string) {
	t.Helper()
	authority, err := testcert.New(t.TempDir())
	must(t, err)
	pair, err := authority.Server()
	must(t, err)
	certificateText, err := os.ReadFile(pair.CertFile)
	must(t, err)
	keyText, err := os.ReadFile(pair.KeyFile)
	must(t, err)
	return string(certificateText), string(keyText)
}

// matches returns the first group of each match.
func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// onOneHost has what docs/deployment.md puts in /etc/fixvenue.
func onOneHost(t *testing.T) workload {
	certificate, key := keyPair(t)
	return workload{variables: []string{"BROKER1_SECRET"}, files: map[string]string{
		"/etc/fixvenue/venue.yaml": read(t, "deploy/systemd/venue.yaml"),
		"/etc/fixvenue/venue.crt":  certificate,
		"/etc/fixvenue/venue.key":  key,
	}}
}

func TestSystemdUnits(t *testing.T) {
	for _, command := range []string{"up", "gateway", "engine"} {
		t.Run(command, func(t *testing.T) {
			unit, w := read(t, "deploy/systemd/fixvenue-"+command+".service"), onOneHost(t)
			w.args = strings.Fields(matches(`(?m)^ExecStart=/usr/local/bin/fixvenue (.*)`, unit)[0])
			if w.check(t); w.args[0] != command || !strings.Contains(unit, "\nUser=fixvenue\n") {
				t.Errorf("the unit is:\n%s", unit)
			}
		})
	}
}
