package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fixvenue/config"
	"fixvenue/internal/must"
)

func TestTheLinkIsKeptOutOfLogs(t *testing.T) {
	const local, open = "127.0.0.1:9879", "0.0.0.0:9879"
	for _, c := range []struct {
		terminal, demo  bool
		journal, listen string
		shown           bool
	}{
		{terminal: true, journal: "8:1234", listen: open, shown: true},
		{demo: true, listen: local, shown: true},
		{listen: local},
		{demo: true, journal: "8:1234", listen: local},
		{demo: true, listen: open},
	} {
		t.Setenv("JOURNAL_STREAM", c.journal)
		if got := mayShowLink(c.terminal, c.demo, config.Admin{Listen: c.listen}); got != c.shown {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestWithoutALinkTheGreetingSaysHowToGetOne(t *testing.T) {
	for listen, want := range map[string]string{
		"127.0.0.1:5000": " console --config 'my venue.yaml'` prints a link",
		"127.0.0.1:0":    " console --config 'my venue.yaml' --url http://127.0.0.1:5000` prints a link",
	} {
		var out strings.Builder
		greeting{cfg: &config.Venue{Source: "my venue.yaml", Admin: config.Admin{Listen: listen}}}.print(&out, "", "127.0.0.1:5000")
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestTheGreetingSaysThatALogIsNew(t *testing.T) {
	cfg := &config.Venue{DataDir: t.TempDir()}
	for _, want := range []string{" (new, with no history)\n", "\n"} {
		var out strings.Builder
		hello := newGreeting(cfg, false)
		must.Do(os.MkdirAll(filepath.Join(cfg.DataDir, "log"), 0o700))
		if hello.print(&out, "", "127.0.0.1:5000"); !strings.Contains(out.String(), cfg.DataDir+want) {
			t.Errorf("no %q after data_dir in:\n%s", want, &out)
		}
	}
}
