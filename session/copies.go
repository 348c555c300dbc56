package session

import (
	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// Copy tells each shard of the drop-copy sessions that it does not know as they are. A drop copy is a mailbox and a
// cursor like any other, and starts at that point in the events, so every gateway agrees on what it is owed.
// It does not wait, since this gateway's later orders follow it to the same shards.
func (k *Keeper) Copy(sessions []config.Session) {
	for shard, f := range k.feeds {
		for _, s := range f.toCopy(sessions) {
			cmd := book.Command{Kind: book.Copy, Time: Now(), Control: &book.Control{Target: s.CompID, Firm: CopyOf(s)}}
			k.sequencers[shard].Submit(record.AppendCommand(nil, &cmd))
		}
	}
}

// toCopy returns the sessions that the shard must be told of. What it knows is no guide to one that this gateway has
// told it of before, since that command may still be on its way.
func (f *feed) toCopy(sessions []config.Session) (news []config.Session) {
	f.mu.Lock()
	defer f.mu.Unlock()
	known := map[string]string{}
	for firm, copies := range f.Copies {
		for _, compID := range copies {
			known[compID] = firm
		}
	}
	for _, s := range sessions {
		if f.toldOf[s.CompID] || known[s.CompID] != CopyOf(s) {
			f.toldOf[s.CompID], news = true, append(news, s)
		}
	}
	return news
}

// appendCopy tells a drop copy of another session's event. The firm is checked again here, because the session may
// have been another firm's when the event was put in its mailbox.
func (l *Line) appendCopy(wire []byte, seq uint64, ev *book.Event) []byte {
	if l.terms.CopyOf == "" || string(ev.Firm) != l.terms.CopyOf || ev.Kind == book.MassCanceled || ev.Kind == book.MassReported {
		return wire
	}
	ev.Request = book.RequestID{}
	return l.encoder.AppendCopy(wire, seq, ev)
}

// isCopy tells a copy by OnBehalfOfCompID (115), which a session's own reports never have.
func isCopy(message []byte) bool {
	msgType := string(fix.MsgType(message))
	return (msgType == "8" || msgType == "9") && fix.Get(message, 115) != nil
}

// CopyOf returns the firm whose reports a session is to get, if it is a drop copy.
func CopyOf(s config.Session) (firm string) {
	if s.Role != config.DropCopy {
		return ""
	}
	return s.Firm
}
