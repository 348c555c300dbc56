package message

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"fixvenue/internal/audit/sheet"
)

// A filter picks a message if and only if one of its fields says so, and no format loses a byte or obeys one.
func FuzzFilterAndPrint(f *testing.F) {
	f.Add("8=FIX.4.4|35=D|34=7|11==1+1|54=1|58=x Side=Sell|", "side=buy")
	f.Add("35=G|41=a|154=2|95=6|96=|55=X||9999=\x1b\xff", "55=X")
	f.Add("034=1|=|11", "34=1")
	f.Fuzz(func(t *testing.T, text, typed string) {
		m := sample(text)
		fields := Fields(m.Raw)
		if filter, err := (Words{Tags: []string{typed}}).Filter(); err == nil {
			c := filter.conditions[0]
			has := slices.ContainsFunc(fields, func(f Field) bool { return f.Tag == c.tags[0] && f.Value == c.values[0] })
			if filter.Picks(m) != has {
				t.Errorf("%q picks %q: %v", typed, m.Raw, !has)
			}
		}
		for _, field := range fields[:min(len(fields), 4)] {
			pair := fmt.Sprintf("%d=%s", field.Tag, field.Value)
			if filter, err := (Words{Tags: []string{pair}}).Filter(); field.Tag != 0 && (err != nil || !filter.Picks(m)) {
				t.Errorf("%q does not pick %q: %v", pair, m.Raw, err)
			}
		}
		if details := m.Details(); !utf8.ValidString(details) || strings.ContainsFunc(details, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("a terminal is sent %q", details)
		}
		var row struct {
			Raw       string
			RawBase64 []byte `json:"raw_base64"`
			Fields    []Field
		}
		err := json.Unmarshal([]byte(printed(Style{Format: sheet.JSONL}, m)), &row)
		if kept := row.Raw == string(m.Raw) && slices.Equal(row.Fields, fields) || bytes.Equal(row.RawBase64, m.Raw); err != nil || !kept {
			t.Errorf("JSON gives back %+v for %q: %v", row, m.Raw, err)
		}
	})
}
