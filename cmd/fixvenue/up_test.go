package main

import (
	"os"
	"path/filepath"
	"testing"

	"fixvenue/config"
)

func TestTheLinkIsKeptOutOfAServicesLog(t *testing.T) {
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = out.Close() }()
	for _, c := range []struct {
		journal, listen string
		logged          bool
	}{{"", "127.0.0.1:9879", false}, {"8:1234", "127.0.0.1:9879", true}, {"", "0.0.0.0:9879", true}} {
		t.Setenv("JOURNAL_STREAM", c.journal)
		if got := isLogged(out, config.Admin{Listen: c.listen}); got != c.logged {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
