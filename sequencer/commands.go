package sequencer

import (
	"fmt"
	"time"

	"fixvenue/book"
	"fixvenue/spec/record"
)

// CommandReader turns the records of a shard's commands into the one numbered history that every replica applies.
// The zero value reads from the start. It is stored as JSON in snapshots.
type CommandReader struct {
	Filter
	Seq      book.SeqNum // of the last command
	Clock    book.Time   // of the last command
	LastTick book.Time
	Senders  map[string]*Sender // by session; ticks come from ""

	cmd book.Command
}

// Sender is what the reader remembers of one session.
type Sender struct {
	Owner Owner
	Last  book.RequestID
}

// maxLead is how far past the last tick a gateway can move the market's clock.
const maxLead = book.Time(2 * time.Second)

// Read calls apply for each command of the next record that counts. The command is valid only during the call,
// and a copy of it as long as the record.
func (r *CommandReader) Read(rec Record, apply func(*book.Command)) error {
	batch, ok, err := r.Admit(rec)
	if !ok {
		return err
	}
	cmd := &r.cmd
	for items := batch.Items; len(items) > 0; {
		item, err := items.Next()
		if err == nil {
			err = record.DecodeCommand(item, cmd)
		}
		if err != nil {
			return err
		}
		if cmd.Kind < book.NewOrder || cmd.Kind > book.LastCommandKind {
			return fmt.Errorf("command %d is of kind %d, which this release does not know", r.Seq+1, cmd.Kind)
		}
		if r.counts(cmd, batch.Writer) {
			r.stamp(cmd)
			apply(cmd)
		}
	}
	return nil
}

// counts drops what a deposed owner wrote, and a request that is already sequenced. A session's new owner submits
// every unanswered request again, and this is what leaves exactly one of each.
func (r *CommandReader) counts(cmd *book.Command, writer record.Writer) bool {
	sender := r.Senders[string(cmd.Session)]
	if sender == nil {
		if r.Senders == nil {
			r.Senders = map[string]*Sender{}
		}
		sender = &Sender{}
		r.Senders[string(cmd.Session)] = sender
	}
	if !sender.Owner.Admit(cmd.Epoch, writer) {
		return false
	}
	if cmd.Request.MsgSeqNum == 0 {
		// No fence stops a takeover's tick, and one that lands late has a stale calendar.
		return cmd.Kind != book.Tick || cmd.Epoch != 0 || cmd.Time >= r.LastTick
	}
	if !cmd.Request.After(sender.Last) {
		return false
	}
	sender.Last = cmd.Request
	return true
}

func (r *CommandReader) stamp(cmd *book.Command) {
	if cmd.Kind == book.Tick {
		r.LastTick = max(r.LastTick, cmd.Time)
	}
	r.Seq++
	r.Clock = max(r.Clock, min(cmd.Time, r.LastTick+maxLead))
	cmd.Seq, cmd.Time = r.Seq, r.Clock
}
