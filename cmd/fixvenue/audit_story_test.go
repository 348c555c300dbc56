package main

import (
	"slices"
	"strings"
	"testing"
)

func TestRegulatorsRequest(t *testing.T) {
	q := newInquiry(t)
	alice, bob := q.logOn("ALICE"), q.logOn("BOB")
	alice.Send("35=D 11=a 54=1 38=100 44=10 111=30 1==acct 528=A 453=2 448=C1 447=D 452=3 448=E3 447=D 452=12")
	alice.Expect("150=0")
	alice.Send("35=G 11=b 41=a 54=1 38=90 44=10")
	alice.Expect("150=5")
	bob.Send("35=D 21=1 11=a 54=2 38=40 44=10")
	bob.SkipTo("39=2")
	alice.SkipTo("14=40")
	alice.Send("35=q 11=all 530=7 60=20270104-10:00:00")
	alice.SkipTo("35=r")
	copies := q.logOn("COPY")
	copies.SkipTo("150=4")

	for range 2 { // running, and then stopped
		q.expect("messages --firm ACME --type order,replace,q", "session firm direction seq type cl_ord_id", `
			ALICE ACME in 2 NewOrderSingle a
			ALICE ACME in 3 OrderCancelReplaceRequest b
			ALICE ACME in 4 OrderMassCancelRequest all`)
		q.expect("order b", "stage session what cl_ord_id last_qty counterparty_firm", `
			gateway ALICE received a
			sequencer ALICE accepted a
			wire ALICE sent a
			gateway ALICE received b
			sequencer ALICE replaced b
			wire ALICE sent b
			sequencer ALICE traded b 30 BOLT
			sequencer ALICE traded b 10 BOLT
			wire ALICE sent b
			wire ALICE sent b
			gateway ALICE received all
			sequencer ALICE canceled b
			wire ALICE sent b
			wire ALICE sent all
			wire COPY copied a
			wire COPY copied b
			wire COPY copied b
			wire COPY copied b
			wire COPY copied b`)
		trail := q.ask("audit", "order", "1000000000000001")
		trail.prints(t, "of session ALICE (firm ACME): Buy 90 AAPL Limit at 10 showing 30 Day; Canceled, 40 traded")
		_, before, _ := strings.Cut(trail.stderr, "fixvenue audit ")
		before, _, _ = strings.Cut(before, " --data-dir")
		q.expect(before, "queue price shown hidden firm cl_ord_id", "bid 10 30 60 ACME b")
		q.expect("book AAPL --levels", "queue", "")
		q.expect("export orders --firm ACME", "event_type account client executor capacity remaining_quantity displayed_quantity", `
			NEWO '=acct C1 E3 AOTC 100 30
			REME '=acct C1 E3 AOTC 90 30
			PARF '=acct C1 E3 AOTC 60 30
			PARF '=acct C1 E3 AOTC 50 20
			CAME '=acct C1 E3 AOTC 0 0`)
		q.expect("export trades --session BOB", "quantity price aggressor buyer seller status", "30 10 seller ACME BOLT executed\n10 10 seller ACME BOLT executed")
		q.expect("export ratios", "member symbol orders trades ratio_by_count order_volume trade_volume ratio_by_volume", `
			ACME AAPL 4 2 1.00 340 40 7.50
			BOLT AAPL 1 2 -0.50 40 40 0.00`)
		if owners := slices.Compact(q.rows("order a", "trail order_id")); !slices.Equal(owners, []string{"1 1000000000000001", "2 1000000000000002"}) {
			t.Errorf("two sessions' orders named a have the trails %q", owners)
		}
		q.Stop()
	}
}

func TestRequestsThatNoBookSawHaveTrails(t *testing.T) {
	q := newInquiry(t)
	slow := q.logOn("SLOW")
	slow.Send("35=D 11=ok 54=1 38=1 44=1", "35=D 11=fast 54=1 38=2 44=1", "35=G 11=change 41=ok 54=1 38=3 44=1", "35=D 11=bad 54=1 38=x 44=1")
	slow.Send("35=H 11=ok 54=1")
	slow.SkipTo("150=I")
	slow.LogOn("141=Y")
	slow.Send("35=F 11=off 41=ok 54=1")
	slow.SkipTo("150=4")

	q.expect("order fast", "order_id what cl_ord_id", "not sequenced fast\nsent fast")
	q.ask("audit", "order", "fast").prints(t, "it never reached a book")
	q.ask("audit", "order", "bad").prints(t, "RefTagID=38")
	if got := q.rows("order change", "trail what cl_ord_id"); len(got) != 11 || !slices.Contains(got, "1 not sequenced change") || got[9] != "1 canceled off" {
		t.Errorf("a throttled replace has the trail %q", got)
	}
	rejected := slices.DeleteFunc(q.rows("export orders", "event_type reason cl_ord_id quantity status"), func(row string) bool { return row[0] != 'R' })
	if want := []string{"REMO THROTTLED fast 2 Rejected", "RJRE THROTTLED change 3", "REMO MESSAGE_REJECTED bad Rejected"}; !slices.Equal(rejected, want) {
		t.Errorf("the refusals exported are %q", rejected)
	}
	q.expect("sessions --daily --session SLOW", "session firm in logons resets rejects throttled", "SLOW BOLT 8 2 1 1 2")
}

func TestSessionsStoryAndCertification(t *testing.T) {
	q := newInquiry(t)
	stranger := q.Member("\x1b[2Jwho")
	stranger.Send("35=A 554=hunter2")
	stranger.SkipTo("35=5")
	q.ask("certify", "ALICE").failsWith(t, "ALICE has yet to show 11 of 11")

	alice := q.Member("ALICE")
	alice.LogOn("554=hunter2")
	alice.NextOut++
	alice.Send("35=D 11=early 54=1 38=10 44=10")
	alice.Expect("35=2 7=2")
	alice.Send("35=4 34=2 43=Y 123=Y 36=3")
	alice.Expect("150=0")
	alice.Resend(3, 3)
	alice.Send("35=0", "35=G 11=b 41=early 54=1 38=9 44=10", "35=D 11=s 54=2 38=1 44=10", "35=F 11=c 41=b 54=1")
	alice.SkipTo("150=4")
	alice.LogOut()
	alice.LogOn("")

	q.expect("messages --clordid early --type D", "seq", "3")
	q.expect("order early --to 2200-01-01 --session ALICE", "trail", strings.Repeat("1\n", 12))
	story := slices.DeleteFunc(q.rows("sessions --session ALICE", "session what"), func(row string) bool { return !strings.HasPrefix(row, "ALICE") })
	if want := "gateway,connected,logon,gap,gap fill,resend,disconnected,connected,logon"; strings.ReplaceAll(strings.Join(story, ","), "ALICE ", "") != want {
		t.Errorf("the timeline is %q", story)
	}
	q.ask("audit", "sessions").prints(t, `\x1b[2Jwho`)
	q.ask("audit", "messages", "--type", "Logon").prints(t, "Password=***")
	certified := q.ask("certify", "ALICE")
	certified.failsWith(t, "ALICE has yet to show 1 of 11")
	if !slices.ContainsFunc(trimmedLines(certified.stdout), func(line string) bool {
		return strings.HasPrefix(line, "throttle ") && strings.Contains(line, "MISSING")
	}) {
		t.Errorf("the checklist is\n%s", certified.stdout)
	}
	q.ExpectNoTrace("hunter2")
}

func TestEmptyAnswersSayWhatWasSearched(t *testing.T) {
	q := newInquiry(t)
	q.logOn("ALICE")
	o := q.ask("audit", "messages", "--firm", "acme", "--tag", "Side=Buy", "--date", "4 Jan 2021", "--from", "2pm", "--to", "14:05", "--zone", "New York")
	for _, want := range []string{
		"Found 0 messages of firm acme, with Side Buy, from 2021-01-04 14:00:00 -05:00 until 2021-01-04 14:05:00 -05:00.",
		"The journal runs from", "Capitals matter: the firm is ACME.",
	} {
		if o.failed || o.stdout != "" || !strings.Contains(o.stderr, want) {
			t.Errorf("want %q, got %+v", want, o)
		}
	}
	q.ask("audit", "order", "nothing").failsWith(t, "no such order")
	q.ask("audit", "book", "aapl").failsWith(t, "aapl was not listed")
	q.ask("audit", "book", "AAPL", "--at", "99999").failsWith(t, "has no command 99999")
	q.ask("audit", "messages", "--from", "2021-01-04", "14:00").failsWith(t, "put quotes round")
}
