package main

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fixvenue/internal/fixtest"
	"fixvenue/spec/fix"
)

func TestCompareShowsEachKindOfDifference(t *testing.T) {
	q := newInquiry(t)
	alice := q.logOn("ALICE")
	for _, id := range []string{"a", "b"} {
		alice.Send("35=D 54=1 38=10 44=10 11=" + id)
		alice.Expect("150=0")
	}
	log := trimmedLines(q.ask("audit", "messages", "--session", "ALICE", "--format", "quickfix").stdout)
	slices.Reverse(log)
	if o := q.ask("audit", "compare", q.save(strings.Join(log, "\r\n")), "--session", "ALICE"); o.failed || !strings.Contains(o.stderr, "6 messages the same") {
		t.Errorf("the journal's own messages: %+v", o)
	}
	log[1] = strings.Replace(log[1], "38=10", "38=01", 1) // which keeps the CheckSum
	log[2] = string(alice.Compose("35=0"))
	path := q.save(strings.Join(log, "\n"))
	got := slices.Sorted(slices.Values(q.rows("compare --session ALICE "+path, "difference line direction seq")))
	if want := []string{"changed 2 in 3", "only in the file 3 in 4", "only in the journal out 2"}; !slices.Equal(got, want) {
		t.Errorf("the differences are %q", got)
	}
	o := q.ask("audit", "compare", path, "--session", "ALICE")
	if o.failsWith(t, "3 differences"); !strings.Contains(o.stdout, "OrderQty is 01 in the file and 10 in the journal") {
		t.Errorf("got %+v", o)
	}
	q.ask("audit", "compare", path, "--session", "BOB").failsWith(t, "its senders include ALICE, VENUE")
}

func TestFollowShowsMessagesAsTheyCome(t *testing.T) {
	q := newInquiry(t)
	alice := q.logOn("ALICE")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var out fixtest.Log
	root, ended := rootCommand(), make(chan error, 1)
	root.SetArgs([]string{"audit", "messages", "--follow", "--from", "1 hour ago", "--data-dir", q.Config.DataDir})
	root.SetOut(&out)
	root.SetErr(&out)
	go func() { ended <- root.ExecuteContext(ctx) }()
	fixtest.Eventually(t, "the Logon", func() bool { return strings.Contains(out.String(), "HeartBtInt") })
	alice.Send("35=D 11=later 54=1 38=1 44=1")
	fixtest.Eventually(t, "the report", func() bool { return strings.Contains(out.String(), "ExecType=New") })
	interrupt()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

func TestAnArchiveAloneGivesTheSameAnswers(t *testing.T) {
	q := newInquiry(t)
	alice := q.logOn("ALICE")
	alice.Send("35=D 11=a 54=1 38=10 44=10", "35=D 11=b 54=2 38=4 44=10")
	alice.SkipTo("39=1")
	q.Stop()
	key, archive := filepath.Join(t.TempDir(), "archive.key"), filepath.Join(t.TempDir(), "archive")
	invoke(t, "", "audit", "keygen", key).prints(t, "")
	q.ask("audit", "archive", "--key", key, "--today", "--archive", archive).prints(t, "")
	for _, command := range []string{"messages --firm ACME", "order a", "book AAPL", "sessions", "export orders", "export trades --firm ACME"} {
		args := strings.Fields("audit " + command)
		live, sealed := q.ask(args...), invoke(t, "", append(args, "--archive", archive)...)
		if len(trimmedLines(live.stdout)) < 2 || sealed.failed || sealed.stdout != live.stdout {
			t.Errorf("%s gives\n%s\nand from the archive\n%s%s", command, live.stdout, sealed.stdout, sealed.stderr)
		}
	}
}

func TestDecodeFailsOnlyForDamage(t *testing.T) {
	logon := strings.ReplaceAll(string(fix.Build("FIX.4.4", []byte("35=A\x0134=1\x01554=hunter2\x01"))), "\x01", "|")
	o := invoke(t, "a title\n"+logon, "audit", "decode", "-")
	if o.prints(t, "Password=***"); o.stderr != "line 1: there is no FIX message here\n" {
		t.Errorf("got %+v", o)
	}
	invoke(t, logon+"\n"+logon[:30], "audit", "decode", "-").failsWith(t, "line 2: the message is damaged")
	invoke(t, "", "audit", "decode", "-").failsWith(t, "no FIX message")
}
