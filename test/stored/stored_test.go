package stored

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/fixtest"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
	"fixvenue/spec/record"
)

func TestAStoredVenueOpensWhole(t *testing.T) {
	if *regenerate {
		newRig(t).record()
	}
	t.Run("as it was left", func(t *testing.T) {
		r := newRig(t)
		r.unpack(r.Config.DataDir)
		r.withLog(r.checkStreams)
		r.verify()
		r.serve()
	})
	// This stands for any other date: the trading day has rolled, and the machine's clock is behind the log's.
	t.Run("after a tick from another century", func(t *testing.T) {
		r := newRig(t)
		r.unpack(r.Config.DataDir)
		r.withLog(func(log sequencer.Log) {
			tick := book.Command{Kind: book.Tick, Time: book.Time(time.Date(2150, 1, 1, 0, 0, 0, 0, time.UTC).UnixNano())}
			_, err := sequencer.NewAppender(log, sequencer.Stream{Topic: sequencer.Commands}).Append(t.Context(), record.Batch{Items: record.AppendCommand(nil, &tick)})
			r.must(err)
		})
		r.serve()
	})
}

func (r rig) stored(name string) string { return filepath.Join(r.Config.DataDir, name) }

// withLog also shows that the stored index was good, since one that is not is silently made again.
func (r rig) withLog(use func(sequencer.Log)) {
	indexes, err := filepath.Glob(r.stored("log/*.idx"))
	if r.must(err); len(indexes) == 0 {
		r.Fatal("the fixture has no index")
	}
	before, err := os.Stat(indexes[0])
	r.must(err)
	log, err := disklog.Open(r.stored("log"), sequencer.Streams(shards))
	r.must(err)
	use(log)
	after, err := os.Stat(indexes[0])
	if r.must(errors.Join(err, log.Close())); !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) {
		r.Error("the index was made again")
	}
}

func (r rig) checkStreams(log sequencer.Log) {
	breaches, err := checker.Replay(r.Context(), log, shards, nil)
	if r.must(err); len(breaches) > 0 {
		r.Errorf("a replay does not give what is stored: %v", breaches)
	}
	r.load(log, sequencer.Checkpoints, func(*bufio.Reader) error { return nil })
	var market *book.Market
	r.load(log, sequencer.Snapshots, func(saved *bufio.Reader) (err error) {
		if _, err = sequencer.ReadReaders(saved); err == nil {
			market, err = book.Restore(saved)
		}
		return err
	})
	_, offers := market.Depth([]byte("X"), 1)
	halted, _ := market.State([]byte("HALTED"))
	moved, _ := market.State([]byte("MOVED"))
	if stops := market.Waiting([]byte("X")); len(stops) != 2 || len(offers) != 1 || halted != book.Halted || moved != book.Halted {
		r.Errorf("the snapshot has the stops %v, the offers %v, and the states %v and %v", stops, offers, halted, moved)
	}
}

func (r rig) load(log sequencer.Log, topic sequencer.Topic, read func(*bufio.Reader) error) {
	shelf := sequencer.Shelf{Log: log, Stream: sequencer.Stream{Topic: topic}, Logger: slog.New(slog.NewTextHandler(&r.Log, nil))}
	found, err := shelf.Load(r.Context(), func(saved io.Reader) error { return read(bufio.NewReader(saved)) })
	if r.must(err); !found {
		r.Fatalf("none of the %s can be read", topic)
	}
}

func (r rig) verify() {
	verdict := r.fixvenue("audit", "verify", "--digests", r.stored(digestFile), "--public-key", r.stored(keyFile))
	for _, phrase := range []string{"No fault", "signed with a trusted key", "Reconciled", "all match"} {
		if !strings.Contains(verdict, phrase) {
			r.Errorf("no %q in:\n%s", phrase, verdict)
		}
	}
}

func (r rig) serve() {
	r.Start()
	r.resume()

	// What operators did still holds.
	late, killed, copies := r.Member("LATE"), r.Member("KILLED"), r.Member("COPY")
	for _, m := range []*fixtest.Member{late, killed, copies} {
		m.LogOn("141=Y")
	}
	for _, c := range []struct {
		member       *fixtest.Member
		symbol, code string
	}{{killed, "X", "KILLED"}, {late, "HALTED", "MARKET_HALTED"}, {late, "ADDED", "MARKET_CANCEL_ONLY"}, {late, "X", "OUTSIDE_COLLAR"}} {
		c.member.Send(fmt.Sprintf("35=D 11=%s 55=%[1]s 54=1 38=1 44=200", c.symbol))
		if answer := c.member.Expect("150=8"); !strings.HasPrefix(answer.Get(58), c.code) {
			r.Errorf("got %s, want %s", answer, c.code)
		}
	}
	if limits := r.fixvenue("sessions", "limits", "BOB"); !strings.Contains(limits, fmt.Sprint(bobsRate)) {
		r.Errorf("BOB's limits are:\n%s", limits)
	}
	late.Send("35=D 11=takes 54=1 38=1 44=100")
	late.SkipTo("39=2")
	copies.SkipTo("115=ALICE 11=iceberg 14=16")
	for _, m := range []*fixtest.Member{late, killed, copies} {
		m.Drop()
	}

	if r.Stop(); strings.Contains(r.Log.String(), "passing over") {
		r.Error("a snapshot or a checkpoint was passed over")
	}
	r.verify()
}

// resume has ALICE carry on with her numbers, get her old messages again, and find her orders.
func (r rig) resume() {
	var was memory
	text, err := os.ReadFile(r.stored(memberFile))
	r.must(errors.Join(err, json.Unmarshal(text, &was)))
	alice := r.Member("ALICE")
	alice.Renumber(was.NextOut, was.NextIn)
	alice.LogOn("")
	body := func(m fixtest.Message) []byte {
		return m[bytes.Index(m, []byte("\x0137=")):bytes.LastIndex(m, []byte("\x0110="))]
	}
	resent := alice.Resend(1, was.NextIn-1)
	if !slices.EqualFunc(was.Reports, resent, func(a, b fixtest.Message) bool { return bytes.Equal(body(a), body(b)) && a.Get(52) == b.Get(122) }) {
		r.Errorf("the %d reports that were resent are not the %d that were sent", len(resent), len(was.Reports))
	}
	for _, o := range lasting {
		alice.Send("35=D 97=Y " + o.order)
		alice.Expect("150=I " + o.status)
	}
	alice.LogOut()
}
