package book_test

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"fixvenue/book"
	"fixvenue/book/internal/blocks"
)

const preamble = "fixvenue book\n\x03"

// sample is a small snapshot with every kind of record.
func sample(t testing.TB) []byte {
	market := book.NewBounded(shard, book.Bounds{OpenOrders: 5, ClOrdIDs: 6})
	for _, line := range []string{
		"- list", "A logon cancel-on-disconnect", "A new a buy 5@10 memo=m", "B new b buy 5@10 gtc",
		"A replace c orig=a 6@10", "B new d sell 7@9", "B cancel e orig=z", "B new f sym=Q", "A new g sell 1@11",
		"A new h sell 4@12 post-only floor=2 gtd until=1s", "B new i buy 2@12 stop-limit stop=11 floor=1",
		"- list sym=Y ref=10 collar=5000 move=1000 window=1m for=1s", "- watch sym=Y", "- kill firm=G", "C logon firm=F grace=1s default=both",
		"C new j sym=Y buy 1@11", "A new k sym=Y sell 1@11", "B mass-cancel l sym=Y",
	} {
		cmd := parseCommand(t, line, 0)
		market.Apply(&cmd, nil)
	}
	return snapshot(t, market.Freeze())
}

// recordsOf strips a one-block snapshot of its framing, and seal puts it back with good checksums.
func recordsOf(data []byte) []byte { return data[len(preamble)+4 : len(data)-8-4-8] }

func seal(records []byte) []byte {
	data := bytes.NewBufferString(preamble)
	w := blocks.NewWriter(data)
	for _, b := range records {
		w.Byte(b)
	}
	_, _ = w.Close()
	return data.Bytes()
}

func TestRestoreSaysWhatIsWrong(t *testing.T) {
	good := sample(t)
	records := recordsOf(good)
	for want, data := range map[string][]byte{
		"read its version: EOF":                                nil,
		`it starts with "something else", so it is not one`:    []byte("something else entirely"),
		"format version 1, and this release reads only 3":      []byte("fixvenue book\n\x01"),
		"block at byte 0: unexpected EOF":                      []byte(preamble + "\xff\xff\xff\xff"),
		"block at byte 0: wrong checksum":                      bytes.Replace(good, []byte("\x01X"), []byte("\x01Y"), 1),
		"no header":                                            seal(nil),
		"unknown record '?'":                                   seal(slices.Concat(records, []byte("?"))),
		"a field runs past the end of its block":               seal(records[:len(records)-1]),
		"0 orders are missing, and 1 are in no queue":          seal(records[:len(records)-2]),
		"is queued twice":                                      seal(slices.Concat(records, records[len(records)-2:])),
		`ClOrdID "b" is impossible, repeated or in no session`: seal(bytes.Replace(records, []byte("O\x01d"), []byte("O\x01b"), 1)),
	} {
		if market, err := book.Restore(bytes.NewReader(data)); market != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Restore = %v, want %q", err, want)
		}
	}
}

func TestRestoreRefusesAnyDamage(t *testing.T) {
	good := sample(t)
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 1 << (i % 8)
		for damage, data := range map[string][]byte{"cut": good[:i], "flipped": flipped} {
			if _, err := book.Restore(bytes.NewReader(data)); err == nil {
				t.Errorf("a snapshot %s at byte %d was restored", damage, i)
			}
		}
	}
}

func TestRestoreStopsAtTheEnd(t *testing.T) {
	r := bytes.NewReader(append(sample(t), "next"...))
	_, err := book.Restore(r)
	if rest, _ := io.ReadAll(r); err != nil || string(rest) != "next" {
		t.Errorf("Restore = %v, and left %q", err, rest)
	}
}

// FuzzRestore gets past the checksums by sealing its input. Whatever is accepted must then trade and snapshot.
func FuzzRestore(f *testing.F) {
	records := recordsOf(sample(f))
	f.Add(sample(f))
	for i := range records {
		changed := bytes.Clone(records)
		changed[i]++
		f.Add(changed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, data := range [][]byte{data, seal(data)} {
			market, err := book.Restore(bytes.NewReader(data))
			if err != nil {
				continue
			}
			g := seeded(1, 5, 10)
			for range 100 {
				cmd := g.next()
				market.Apply(&cmd, nil)
			}
			snapshot(t, market.Freeze())
		}
	})
}
