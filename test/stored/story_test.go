package stored

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fixvenue/internal/fixtest"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
)

// lasting are ALICE's orders that are open on any date, each with the fields that its status must have.
var lasting = []struct{ order, status string }{
	{"11=plain 54=1 38=10 44=90 59=1 1=account 453=1 448=P 447=D 452=3", "39=0 151=10 1=account 448=P"},
	{"11=iceberg 54=2 38=100 44=100 59=1 111=10", "39=1 111=10 14=15 151=78"},
	{"11=post 54=1 38=10 44=91 59=1 18=6", "39=0 18=6"},
	{"11=time 54=1 38=10 44=92 59=6 126=22000101-00:00:00", "39=0 59=6 126=22000101-00:00:00.000"},
	{"11=date 54=1 38=10 44=92 59=6 432=22000101", "39=0 59=6 432=22000101"},
	{"11=stop 54=1 38=10 40=3 99=120 59=1", "39=0 99=120 636=N"},
	{"11=stop-limit 54=2 38=10 40=4 99=80 44=79 59=1", "39=0 99=80 44=79 636=N"},
	{"11=" + strings.Repeat("long", 16) + " 54=5 38=10 44=110 59=1 2964=3", "39=0 54=5"},
	{"11=halted 55=HALTED 54=1 38=10 44=5 59=1", "39=0 55=HALTED"},
	{"11=far 55=Y 54=1 38=0.5 44=1.25 59=1", "39=0 44=1.25 151=0.5"},
}

// record makes the fixture.
func (r rig) record() {
	r.Start()
	members := map[string]*fixtest.Member{}
	for _, s := range r.Config.Sessions {
		members[s.CompID] = r.Member(s.CompID)
		members[s.CompID].LogOn("")
	}
	alice := members["ALICE"]
	r.trade(alice, members["BOB"], members["CAROL"])
	r.control()
	alice.SkipTo("150=H")

	for _, m := range members {
		if m != alice {
			m.Drop()
		}
	}
	r.windUp(alice)
	r.closeFirstFile()
	r.Start()
	alice.LogOn("")
	r.windUp(alice)

	dir, key := filepath.Join(r.TempDir(), "venue"), filepath.Join(r.TempDir(), "key")
	r.fixvenue("audit", "keygen", key)
	r.fixvenue("audit", "archive", "--key", key, "--today")
	r.fixvenue("backup", dir)
	engine, err := json.Marshal(memory{alice.NextOut, alice.NextIn, slices.DeleteFunc(alice.Received, fixtest.Message.GapFilled)})
	r.must(errors.Join(err,
		os.WriteFile(filepath.Join(dir, memberFile), engine, 0o600),
		os.WriteFile(filepath.Join(dir, digestFile), []byte(r.fixvenue("audit", "digest")), 0o600),
		os.Rename(key+".pub", filepath.Join(dir, keyFile))))
	r.pack(dir)
}

// windUp sends enough to bring on a checkpoint and a snapshot of each shard, and stops the venue.
func (r rig) windUp(alice *fixtest.Member) {
	for range 7 {
		alice.Send(slices.Repeat([]string{"35=H 11=none 54=1 55=X", "35=H 11=none 54=1 55=Y"}, 20)...)
		for range 40 {
			alice.Expect("35=8 150=I")
		}
	}
	alice.LogOut()
	r.Stop()
}

// closeFirstFile fills the log's first file, so that it gets an index. The filling is the latest checkpoint again, with
// spaces after its JSON, which compress to nothing.
func (r rig) closeFirstFile() {
	log, err := disklog.Open(r.stored("log"), sequencer.Streams(shards))
	r.must(err)
	var checkpoint []byte
	r.load(log, sequencer.Checkpoints, func(saved *bufio.Reader) (err error) {
		checkpoint, err = io.ReadAll(saved)
		return err
	})
	err = sequencer.Shelf{Log: log, Stream: sequencer.Stream{Topic: sequencer.Checkpoints}}.Save(r.Context(), func(w io.Writer) error {
		_, err := w.Write(append(checkpoint, bytes.Repeat([]byte(" "), 66<<20)...))
		return err
	})
	r.must(errors.Join(err, log.Close()))
}

func (r rig) trade(alice, bob, carol *fixtest.Member) {
	for _, o := range lasting {
		alice.Send("35=D " + o.order)
		alice.Expect("150=0")
	}
	for _, turn := range []struct {
		member       *fixtest.Member
		send, answer string
	}{
		{bob, "35=D 21=1 11=busted 54=1 38=7 44=100", "39=2"},
		{bob, "35=D 21=1 11=market 54=1 38=15 40=1", "39=2"},
		{bob, "35=D 21=1 11=day 54=1 38=5 44=93", "150=0"},
		{bob, "35=G 21=1 11=replaced 41=day 54=1 38=4 44=93", "150=5"},
		{bob, "35=D 21=1 11=ioc 54=1 38=5 44=94 59=3", "150=4"},
		{bob, "35=D 21=1 11=fok 54=1 38=500 44=100 59=4", "150=4"},
		{bob, "35=D 21=1 11=refused 54=1 38=5000 44=94", "150=8"},
		{bob, "35=F 11=unknown 41=none 54=1", "35=9"},
		{bob, "35=D 21=1 11=low 55=MOVED 54=2 38=3 44=100", "150=0"},
		{bob, "35=D 21=1 11=high 55=MOVED 54=2 38=1 44=150", "150=0"},
		{carol, "35=D 11=halts 55=MOVED 54=1 38=4 44=150 110=2", "150=4"},
		{carol, "35=D 11=gone 55=Y 54=2 38=1 44=2", "150=0"},
		{carol, "35=q 11=all 530=7", "35=r 533=1"},
		{carol, "35=D 11=grace 54=1 38=1 44=85 59=1", "150=0"},
		{carol, "35=V 262=v 263=1 264=0 267=2 269=0 269=1 146=1 55=X", "35=W"},
	} {
		turn.member.Send(turn.send)
		turn.member.SkipTo(turn.answer)
	}
}

func (r rig) control() {
	for _, command := range []string{
		"halt HALTED", "kill KILLED", "kill --firm KILLED", "bust 1",
		"instruments add ADDED --tick 1 --lot 1", "cancel-only ADDED",
		"sessions add LATE --version FIX.4.4",
	} {
		r.fixvenue(append(strings.Fields(command), "--reason", "for the record")...)
	}
	r.fixvenue("limits", "set", "session/BOB/orders", "--rate", fmt.Sprint(bobsRate))
}

const bobsRate = 4321
