package store

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/must"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// Every ID in a message is in its block of the index, and a page that is changed is refused or says the same.
func FuzzIndex(f *testing.F) {
	f.Add([]byte("35=G\x0111=b\x0141=\x01111=x\x0137=12345678\x0111=last"), uint16(0), uint8(1), []byte{0xff})
	f.Add([]byte("\x01\x0111"), uint16(3), uint8(1), []byte{3})
	f.Add([]byte("\x81\x0111=\x81\x02\x00"), uint16(700), uint8(0), []byte{})
	s := newSketcher(sequencer.Journal, &place{})
	f.Fuzz(func(t *testing.T, text []byte, at uint16, cut uint8, with []byte) {
		var got, want [][]byte
		for _, field := range bytes.Split(text, []byte{soh})[1:] {
			if tag, id, ok := bytes.Cut(field, []byte("=")); ok && slices.Contains([]string{"11", "37", "41"}, string(tag)) {
				want = append(want, id)
			}
		}
		if eachID(text, func(id []byte) { got = append(got, id) }); !slices.EqualFunc(got, want, bytes.Equal) {
			t.Fatalf("%q has the IDs %q, not %q", text, want, got)
		}

		entries := record.AppendEntry(nil, &record.Entry{Kind: record.Garbled, Time: 1, Data: text})
		batch := record.Batch{Writer: 1, Counter: 1, Items: record.AppendSection(nil, &record.Section{Entries: entries})}
		s.place = place{}
		must.Do(s.add(sequencer.Record{Data: batch.Encode()}))
		var p page
		p.add(s.finish(), &s.place)
		if i := slices.IndexFunc(want, func(id []byte) bool { return !p.blocks[0].Keys.mayHave(idKey(id)) }); i >= 0 {
			t.Fatalf("the index lacks %q", want[i])
		}

		whole := must.Get(p.encode(&s.place)).Bytes()
		changed := storetest.Splice(whole, at, cut, with)
		h, blocks, err := decodePage(bytes.NewReader(changed), func(*heading) bool { return true })
		if err != nil && bytes.Equal(changed, whole) || err == nil && (h.Extent != p.Extent || !reflect.DeepEqual(blocks, p.blocks)) {
			t.Fatalf("the page is read as %+v, %v", h, err)
		}
	})
}
