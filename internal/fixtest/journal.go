package fixtest

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// Journal stops the venue and reads its embedded journal, by CompID. Each message sent has an entry of its own.
func (v *Venue) Journal() map[string][]record.Entry {
	v.t.Helper()
	v.Stop()
	log, err := disklog.Open(filepath.Join(v.Config.DataDir, "log"), sequencer.Streams(v.Config.Shards))
	if err != nil {
		v.t.Fatal(err)
	}
	var reader sequencer.JournalReader
	j := journal{}
	err = sequencer.CatchUp(context.Background(), log, sequencer.Stream{Topic: sequencer.Journal}, 0, func(rec sequencer.Record) error {
		return reader.Read(rec, j.add)
	})
	if err = errors.Join(err, log.Close()); err != nil {
		v.t.Fatal(err)
	}
	return j
}

type journal map[string][]record.Entry

func (j journal) add(section *record.Section, verdict sequencer.Verdict) error {
	for name := string(section.Session); len(section.Entries) > 0 && verdict != sequencer.Repeated; {
		entry, err := section.Entries.Next()
		if err != nil {
			return err
		}
		if entry.Kind != record.Sent && entry.Kind != record.Resent {
			j[name] = append(j[name], entry)
			continue
		}
		for rest := entry.Data; len(rest) > 0; entry.MsgSeqNum++ {
			entry.Data, rest = fix.Split(rest)
			j[name] = append(j[name], entry)
		}
	}
	return nil
}

// ExpectNoTrace stops the venue, and fails the test if a secret is in its log or anywhere in its data directory.
func (v *Venue) ExpectNoTrace(secret string) {
	v.t.Helper()
	if v.Stop(); strings.Contains(v.Log.String(), secret) {
		v.t.Errorf("the venue has logged %q", secret)
	}
	dir := os.DirFS(v.Config.DataDir)
	err := fs.WalkDir(dir, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(dir, path)
		if bytes.Contains(data, []byte(secret)) {
			v.t.Errorf("%s holds %q", path, secret)
		}
		return err
	})
	if err != nil {
		v.t.Fatal(err)
	}
}
