package acceptor_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"

	"fixvenue/internal/fixtest"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// stage is a script being played.
type stage struct {
	*testing.T
	venue   *fixtest.Venue
	rig     rig
	members map[string]*fixtest.Member

	journal map[string][]record.Entry // once the venue has stopped for good
	matched map[string]int            // how far into each session's entries
}

var needsRig = []string{"stalls", "crashes", "misreads"}

func (s script) play(t *testing.T) {
	yaml, lines := s.configuration()
	st := &stage{T: t, venue: fixtest.New(t, yaml), members: map[string]*fixtest.Member{}, matched: map[string]int{}}
	if slices.ContainsFunc(lines, func(l line) bool { return l.subject == "operator" || slices.Contains(needsRig, l.verb) }) {
		st.venue.Run = st.rig.run
	}
	st.venue.Start()
	var place string
	defer func() {
		if t.Failed() {
			t.Log("at", place)
		}
	}()
	for _, l := range lines {
		switch place = l.place; l.subject {
		case "venue":
			st.direct(l)
		case "operator":
			st.operate(l)
		case "journal":
			st.audit(l)
		case "disk":
			st.finish()
			st.venue.ExpectNoTrace(l.rest)
		default:
			st.act(l)
		}
		if t.Failed() {
			return
		}
	}
	place = "the end"
	st.finish()
	st.venue.ExpectWhole()
}

func (st *stage) act(l line) {
	m := st.members[l.subject]
	if m == nil {
		m = st.venue.Member(l.subject)
		st.members[l.subject] = m
		if l.verb == ">" && !strings.HasPrefix(l.rest+" ", "35=A ") && slices.Contains(sessions, l.subject) {
			m.LogOn("")
		}
	}
	switch object, fields := cutWord(l.rest); strings.TrimSpace(l.verb + " " + object) {
	case "> " + object:
		m.Send(strings.Split(l.rest, " ; ")...)
	case "< " + object:
		m.Expect(l.rest)
	case "logs on":
		m.LogOn(fields)
	case "logs out":
		m.LogOut()
	case "connects":
		m.Connect()
	case "disconnects":
		m.Disconnect()
	case "is disconnected":
		m.ExpectClose()
	case "hears nothing":
		m.ExpectSilence()
	case "loses " + object:
		var lost uint64
		if _, err := fmt.Sscan(object, &lost); err != nil {
			st.Fatal(err)
		}
		m.NextOut += lost
	default:
		st.Fatal("no such line")
	}
}

func (st *stage) direct(l line) {
	switch strings.TrimSpace(l.verb + " " + l.rest) {
	case "restarts":
		st.venue.Interrupt()
		for _, m := range st.connected() {
			m.Expect(`35=5 58="the venue is shutting down"`)
			m.Send("35=5")
			m.ExpectClose()
		}
		fallthrough
	case "starts":
		st.venue.Stop()
		st.venue.Start()
	case "crashes":
		st.rig.crash()
		for _, m := range st.connected() {
			m.ExpectClose()
		}
	case "is told to stop":
		st.venue.Interrupt()
	case "refuses TCP":
		awaitRefusal(st.T, st.venue)
	case "misreads its journal":
		st.rig.unreadable.Store(true)
	case "stalls " + l.rest:
		st.rig.stall(sequencer.Topic(l.rest))
	case "resumes " + l.rest:
		st.rig.resume(sequencer.Topic(l.rest))
	default:
		st.Fatal("no such line")
	}
}

func awaitRefusal(t *testing.T, v *fixtest.Venue) {
	fixtest.Eventually(t, "the FIX port to close", func() bool {
		conn, err := v.Dial()
		if err == nil {
			_ = conn.Close()
		}
		return errors.Is(err, syscall.ECONNREFUSED)
	})
}

func (st *stage) connected() []*fixtest.Member {
	return slices.DeleteFunc(slices.Collect(maps.Values(st.members)), func(m *fixtest.Member) bool { return !m.Connected() })
}

// finish stops the venue, and checks that its journal has every message that a member received.
func (st *stage) finish() {
	if st.journal != nil {
		return
	}
	for _, m := range st.connected() {
		m.LogOut()
	}
	st.journal = st.venue.Journal()
	for _, m := range st.members {
		for _, msg := range m.Received {
			if !slices.ContainsFunc(st.journal[msg.Get(56)], func(e record.Entry) bool { return string(e.Data) == string(msg) }) {
				st.Errorf("the journal lacks %s", msg)
			}
		}
	}
}

var entryKinds = map[string]record.EntryKind{
	"Received": record.Received, "Taken": record.Taken, "Garbled": record.Garbled, "Sent": record.Sent,
	"Resent": record.Resent, "Reset": record.Reset, "Connected": record.Connected,
	"Disconnected": record.Disconnected, "Refused": record.Refused, "Notice": record.Notice,
}

func (st *stage) audit(l line) {
	st.finish()
	name := strings.Trim(l.verb, `"`)
	verb, rest := cutWord(l.rest)
	kind, pattern := cutWord(rest)
	entries := st.journal[name][st.matched[name]:]
	found := indexEntry(entries, entryKinds[kind], pattern)
	if entryKinds[kind] == 0 || (found >= 0) != (verb == "has") {
		for _, e := range entries {
			st.Logf("kind %d: %s", e.Kind, fixtest.Message(e.Data))
		}
		st.Fatal("the journal differs")
	}
	st.matched[name] += found + 1
}

// indexEntry finds an entry by a pattern for its message, or by a part of its text in quotes.
func indexEntry(entries []record.Entry, kind record.EntryKind, pattern string) int {
	return slices.IndexFunc(entries, func(e record.Entry) bool {
		if strings.HasPrefix(pattern, `"`) {
			return e.Kind == kind && strings.Contains(string(e.Data), strings.Trim(pattern, `"`))
		}
		return e.Kind == kind && fixtest.Message(e.Data).Match(pattern) == nil
	})
}
