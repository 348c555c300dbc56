package main

import (
	"os"
	"strings"
	"testing"

	"fixvenue/internal/audit/store/storetest"
)

func TestAnOfficerProvesSealsAndPrunes(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	audit := func(args string) outcome { return invoke(t, "", strings.Fields("audit "+args)...) }
	keep := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	audit("verify --data-dir d").failsWith(t, "d has no log")
	if _, err := storetest.Write("d", storetest.Plan{Messages: 500}); err != nil {
		t.Fatal(err)
	}
	digest := audit("digest --data-dir d").stdout
	keep("digests", "\ufeff# Monday\r\n"+strings.ToUpper(strings.TrimSpace(digest))+"\r\n")
	audit("verify --data-dir d --digests digests").prints(t, "1 given, and all match\nDigest now: "+digest)
	keep("digests", "\xff\xfe"+strings.Join(strings.Split(digest, ""), "\x00")+"\x00")
	audit("verify --data-dir d --digests digests").prints(t, "1 given, and all match")
	cut := audit("verify --data-dir d --json --digest 9" + digest)
	if cut.failsWith(t, "the record is not whole"); !strings.Contains(cut.stdout, `"kind": "cut"`) {
		t.Errorf("got %+v", cut)
	}
	keep("digests", "\n12:abc\n")
	audit("verify --data-dir d --digests digests").failsWith(t, `digests:2: "12:abc" is not a digest`)
	keep("digests", "")
	audit("verify --data-dir d --digests digests").failsWith(t, "has no digest in it")

	audit("archive --data-dir d").failsWith(t, "audit keygen FILE makes one")
	audit("keygen k").prints(t, "k.pub checks them")
	audit("keygen k").failsWith(t, "never overwritten")
	audit("archive --data-dir d --key k.pub").failsWith(t, "k.pub is not an Ed25519 signing key")
	audit("prune --data-dir d --public-key k.pub").failsWith(t, "run fixvenue audit archive first")
	audit("verify --data-dir d --public-key k.pub").prints(t, "none was found, so no signature was checked")
	audit("archive --data-dir d --key k").prints(t, "000001-2026-03-02.fixarchive")
	audit("archive --data-dir d --key k").prints(t, "No day has ended that is not sealed")
	audit("verify --data-dir d").failsWith(t, "add --public-key FILE")
	audit("verify --archive d/archive --public-key k.pub --digest "+digest).prints(t, "1 file, intact")
	audit("verify --archive d/archive --public-key k.pub --data-dir misspelt").prints(t, "Left out:   the live log")
	if o := audit("sessions --archive d/archive --data-dir misspelt"); !strings.Contains(o.stderr, "archive alone, which ends with 000001-2026-03-02.fixarchive") {
		t.Errorf("got %+v", o)
	}
	audit("index --archive d/archive").prints(t, "")

	audit("keygen other").prints(t, "")
	audit("prune --data-dir d --public-key other.pub --delete").failsWith(t, "not signed with a trusted key")
	audit("prune --data-dir d --public-key k.pub --delete").prints(t, "Nothing can be freed yet")
}
