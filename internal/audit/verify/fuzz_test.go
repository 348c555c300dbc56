package verify_test

import (
	"bytes"
	"strings"
	"testing"

	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/audit/verify"
	"fixvenue/sequencer"
)

// Whatever is done to a record, the check ends with a verdict. A digest shows any change to the journal, and no
// other text passes for that digest.
func FuzzTampering(f *testing.F) {
	whole, streams := generateSome(f, 40), []sequencer.Stream{store.Journal, commands, events}
	head := whole.verify(f).Head
	for stream := range uint8(len(streams)) {
		f.Add(stream, uint8(1), uint16(3), uint8(1), []byte{0x7f})
		f.Add(stream, uint8(2), uint16(90), uint8(0), []byte("9"))
	}
	f.Fuzz(func(t *testing.T, which, number uint8, at uint16, cut uint8, with []byte) {
		var read verify.Digest
		text := storetest.Splice([]byte(head.String()), at, cut, with)
		if read.UnmarshalText(text) == nil && (read == head) != strings.EqualFold(strings.TrimLeft(string(text), "0"), head.String()) {
			t.Fatalf("%q is read as %s", text, read)
		}

		h, stream := whole.clone(), streams[int(which)%len(streams)]
		i := int(number) % len(h[stream])
		if h[stream][i] = storetest.Splice(h[stream][i], at, cut, with); len(h[stream][i]) == 0 {
			return // no log takes an empty record
		}
		faults, same := h.verify(t, head).Faults, bytes.Equal(h[stream][i], whole[stream][i])
		if same && len(faults) > 0 || !same && stream == store.Journal && len(faults) == 0 {
			t.Fatalf("record %d of %s, changed %v, gives %v", i, stream, !same, faults)
		}
	})
}
