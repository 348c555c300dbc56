package book_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"fixvenue/book"
)

// TestRules runs the transcripts in testdata/rules. A case is a paragraph: a comment that names it, commands
// marked ">", and after each command all of its events. A command marked "+" only sets the scene.
// Every case starts with X and Y listed, with a tick and a lot of 1.
func TestRules(t *testing.T) {
	files, err := filepath.Glob("testdata/rules/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no transcripts: %v", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
			title, script, _ := strings.Cut(paragraph, "\n")
			t.Run(strings.Trim(title, "# ."), func(t *testing.T) { runTranscript(t, strings.Split(script, "\n")) })
		}
	}
}

func runTranscript(t *testing.T, want []string) {
	bounds := book.StandardBounds()
	bounds.GraceTicks = 0 // TestAResendAcrossMidnightDoesNotTradeAgain has the grace
	if limits, found := strings.CutPrefix(want[0], "bounds "); found {
		open, clOrdIDs, _ := strings.Cut(limits, " ")
		bounds, want = book.Bounds{OpenOrders: int(number(t, open)), ClOrdIDs: int(number(t, clOrdIDs))}, want[1:]
	}
	pair := newPair(t, bounds)
	var now book.Time
	var history []book.Event
	apply := func(line string) []book.Event {
		pair.market = restore(t, snapshot(t, pair.market.Freeze()))
		cmd := parseCommand(t, line, now)
		now = cmd.Time
		if cmd.Kind == book.Bust {
			cmd.Control.Legs = legs(history, cmd.Control.TradeID)
		}
		events := pair.apply(cmd)
		history = append(history, events...)
		return events
	}
	apply("- list sym=X")
	apply("- list sym=Y")

	var got []string
	for _, line := range want {
		if line[0] != '>' && line[0] != '+' {
			continue
		}
		got = append(got, line)
		for _, e := range apply(line[1:]) {
			if line[0] == '>' {
				got = append(got, "  "+formatEvent(&e))
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("transcript (-want +got):\n%s", diff)
	}
}

func TestAResendAcrossMidnightDoesNotTradeAgain(t *testing.T) {
	pair := newPair(t, book.StandardBounds())
	var now book.Time
	first := func(line string) book.EventKind {
		cmd := parseCommand(t, line, now)
		now = cmd.Time
		return pair.apply(cmd)[0].Kind
	}
	first("- list sym=X")
	first("A new early buy 1@1 ioc")
	for range book.GraceTicks {
		first("- tick")
	}
	first("A new late buy 1@1 ioc")
	first("- tick at=24h")
	if kind := first("A new early buy 1@1 ioc"); kind != book.Accepted {
		t.Errorf("a ClOrdID from earlier yesterday got event kind %d", kind)
	}
	for range book.GraceTicks {
		if kind := first("A new late buy 1@1 ioc"); kind != book.Rejected {
			t.Fatalf("a ClOrdID from just before midnight got event kind %d", kind)
		}
		first("- tick")
	}
	if kind := first("A new late buy 1@1 ioc"); kind != book.Accepted {
		t.Errorf("after the grace, it got event kind %d", kind)
	}
}
