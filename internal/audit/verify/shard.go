package verify

import (
	"fixvenue/book"
	"fixvenue/sequencer"
)

// shard is what one shard's commands and events say of each session.
type shard struct {
	number           int
	commands, events spot // the last read
	commandsEnd      sequencer.Offset
	eventsEnd        sequencer.Offset
	sessions         map[string]*dealings
	copies           map[string]bool         // sessions that have been drop copies
	snapshots        []snapshot              // not yet reached, oldest first
	waypoints        []sequencer.EventReader // from which the events can be read again
}

type dealings struct {
	items     [itemKinds]tally
	times     timeTally       // of its executions
	firms     map[string]spot // where it first logged on for each
	answers   uint64
	lastEvent book.EventNum
}

const maxWaypoints = 256

func newShard(number int) *shard {
	s := &shard{number: number, sessions: map[string]*dealings{}, copies: map[string]bool{}}
	s.commands.stream = sequencer.Stream{Topic: sequencer.Commands, Shard: number}
	s.events.stream = sequencer.Stream{Topic: sequencer.Events, Shard: number}
	return s
}

func (s *shard) session(name []byte) *dealings {
	d := s.sessions[string(name)]
	if d == nil {
		d = &dealings{firms: map[string]spot{}}
		s.sessions[string(name)] = d
	}
	return d
}

func (d *dealings) enter(number book.EventNum, ev *book.Event) {
	if d.lastEvent = number; ev.Request.MsgSeqNum != 0 {
		d.answers++
	}
	if kind, hash, ok := readEvent(ev); ok {
		if d.items[kind].add(hash); kind == execution {
			d.times.add(hash, toldTime{at: ev.Time})
		}
	}
}
