package main

import (
	"strings"
	"testing"

	"fixvenue/config"
)

func TestPasswdPrintsAHashThatTheFileTakes(t *testing.T) {
	longest := strings.Repeat("x", 72)
	for stdin, password := range map[string]string{"two words \r\nmore": "two words ", "\ufeffpw\n": "pw", "pw\rmore\r": "pw", longest: longest} {
		venue, err := config.Parse("v.yaml", []byte(config.DemoFile+"    password_hash: "+invoke(t, stdin, "passwd").stdout))
		if err != nil {
			t.Fatal(err)
		}
		stored := venue.Sessions[len(venue.Sessions)-1].Password
		if !stored.Matches([]byte(password)) || stored.Matches([]byte(password+"x")) {
			t.Errorf("the hash of %q does not match exactly %q", stdin, password)
		}
	}
}

func TestPasswdRefusals(t *testing.T) {
	for stdin, want := range map[string]string{
		"": "empty", "\r\n": "empty", "a\x01b": "SOH", "\xff\xfep\x00w\x00\r\x00\n\x00": "UTF-8", strings.Repeat("x", 73): "72 bytes", strings.Repeat("x", 1<<20): "72 bytes",
	} {
		invoke(t, stdin, "passwd").failsWith(t, want)
	}
	invoke(t, "", "passwd", "secret").failsWith(t, "takes no arguments")
}
