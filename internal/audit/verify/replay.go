package verify

import (
	"bytes"
	"context"
	"iter"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// replay runs a shard's commands through a new book, whose events must be the published ones, byte for byte.
type replay struct {
	*shard
	market    *book.Market
	reader    sequencer.EventReader
	pull      func() (sequencer.Record, error, bool)
	published record.Items       // what is left of the last record pulled
	compare   func([]book.Event) // compareEvents, bound once since each binding allocates
	compared  book.EventNum
	encoded   record.Items
	behind    bool  // the book has not been given every command
	err       error // once set, commands are only tallied
}

func (r *run) replay(ctx context.Context, s *shard) (diverged, err error) {
	pull, stop := iter.Pull2(sequencer.Scan(ctx, r.store, s.events.stream, 0, s.eventsEnd))
	defer stop()
	p := &replay{shard: s, market: book.New(s.number), pull: pull}
	s.waypoints, p.compare = []sequencer.EventReader{{}}, p.compareEvents
	var commands sequencer.CommandReader
	for rec, err := range sequencer.Scan(ctx, r.store, s.commands.stream, 0, s.commandsEnd) {
		if err != nil {
			s.commands.offset = commands.Next
			return nil, s.commands.blame(err)
		}
		s.commands.offset = rec.Offset
		if err := commands.Read(rec, p.apply); err != nil {
			return nil, s.commands.fault(Changed, "the record cannot be read: %v", err)
		}
		p.checkSnapshots(&commands, commands.Next)
		r.meter.reach(1+s.number, rec.Offset)
	}
	if p.more() {
		p.err = s.events.fault(Mismatch, "there are events after the last command's: commands are missing, or events were inserted")
	}
	p.checkSnapshots(&commands, sequencer.Forever)
	r.Commands, r.Events = r.Commands+uint64(commands.Seq), r.Events+uint64(p.reader.Last)
	return p.err, nil
}

func (p *replay) apply(cmd *book.Command) {
	if p.commands.time = cmd.Time; cmd.Request.MsgSeqNum != 0 {
		p.session(cmd.Session).items[request].add(hashRequest(cmd.Request, cmd))
	}
	if cmd.Kind == book.Copy && cmd.Control != nil {
		p.copies[cmd.Control.Target] = true
	}
	if cmd.Kind == book.Logon && cmd.Control != nil {
		if firms := p.session(cmd.Session).firms; firms[cmd.Control.Firm] == (spot{}) {
			firms[cmd.Control.Firm] = p.commands
		}
	}
	if !p.more() {
		p.behind = true
		return
	}
	p.market.Stream(cmd, p.compare)
}

func (p *replay) compareEvents(caused []book.Event) {
	for i := 0; i < len(caused) && p.more(); i++ {
		ev := &caused[i]
		p.compared, p.events.time = p.compared+1, ev.Time
		if p.encoded = record.AppendEvent(p.encoded[:0], ev); !bytes.HasPrefix(p.published, p.encoded) {
			p.err = p.events.fault(Mismatch, "event %d is not what command %d, at offset %d of %s, causes: one of them was changed, or a command is missing or inserted",
				p.compared, ev.Seq, p.commands.offset, p.commands.stream)
			return
		}
		if p.published = p.published[len(p.encoded):]; len(ev.Session) > 0 {
			p.session(ev.Session).enter(p.compared, ev)
		}
	}
}

// more reports whether there is a published event to compare. On a running venue the last commands have none yet.
func (p *replay) more() bool {
	for len(p.published) == 0 && p.err == nil {
		if last := &p.waypoints[len(p.waypoints)-1]; p.reader.Next > last.Next+p.eventsEnd/maxWaypoints {
			p.waypoints = append(p.waypoints, p.reader.Clone())
		}
		rec, err, ok := p.pull()
		if !ok {
			return false
		}
		if p.events.offset = max(rec.Offset, p.reader.Next); err != nil {
			p.err = p.events.blame(err)
		} else if p.published, err = p.reader.Read(rec); err != nil {
			p.err = p.events.fault(eventFault(rec, p.reader.Last), "%v", err)
		}
	}
	return p.err == nil
}

func eventFault(rec sequencer.Record, last book.EventNum) Kind {
	if batch, err := record.DecodeBatch(rec.Data); err == nil && batch.First > last+1 {
		return Missing
	}
	return Changed
}
