package main

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"fixvenue/internal/fixtest"
)

const auditedVenue = `
shards: 2
instruments:
  - {symbol: AAPL, tick: 0.01, lot: 1, shard: 1}
  - {symbol: MSFT, tick: 0.01, lot: 1, shard: 0}
sessions:
  - {comp_id: ALICE, firm: ACME, version: FIX.4.4}
  - {comp_id: BOB, firm: BOLT, version: FIX.4.2}
  - {comp_id: COPY, firm: ACME, version: FIX.4.4, role: drop_copy}
  - {comp_id: SLOW, firm: BOLT, version: FIX.4.4, throttle: {orders: {rate: 1, burst: 1}}}
`

// inquiry puts questions to a real venue's records.
type inquiry struct {
	*fixtest.Venue
	t *testing.T
}

func newInquiry(t *testing.T) inquiry {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return inquiry{fixtest.Start(t, auditedVenue), t}
}

func (q inquiry) logOn(compID string) *fixtest.Member {
	m := q.Member(compID)
	m.LogOn("")
	return m
}

func (q inquiry) ask(args ...string) outcome {
	return invoke(q.t, "", append(args, "--data-dir", q.Config.DataDir)...)
}

// expect checks some columns of a command's CSV, joined by spaces, against a line for each row.
func (q inquiry) expect(command, columns, want string) {
	q.t.Helper()
	if diff := cmp.Diff(trimmedLines(want), q.rows(command, columns)); diff != "" {
		q.t.Errorf("audit %s (-want +got):\n%s", command, diff)
	}
}

func (q inquiry) rows(command, columns string) (got []string) {
	q.t.Helper()
	o := q.ask(strings.Fields("audit " + command + " --format csv")...)
	rows, err := csv.NewReader(strings.NewReader(o.stdout)).ReadAll()
	if err != nil || len(rows) == 0 {
		q.t.Fatalf("audit %s: %v, %+v", command, err, o)
	}
	for _, row := range rows[1:] {
		var cells []string
		for column := range strings.FieldsSeq(columns) {
			cells = append(cells, row[slices.Index(rows[0], column)])
		}
		got = append(got, strings.Join(strings.Fields(strings.Join(cells, " ")), " "))
	}
	return got
}

func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func (q inquiry) save(text string) string {
	path := filepath.Join(q.t.TempDir(), "member.log")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		q.t.Fatal(err)
	}
	return path
}
