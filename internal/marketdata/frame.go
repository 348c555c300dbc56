package marketdata

import (
	"fixvenue/book"
	"fixvenue/session"
	"fixvenue/spec/fix"
)

// frame is the entries of one message. They never change.
type frame struct {
	run      []byte
	count    int
	snapshot bool
}

func (f frame) message(id, symbol string) session.Message {
	return func(e *fix.Encoder, dst []byte, seq uint64) []byte {
		if f.snapshot {
			return e.AppendSnapshot(dst, seq, id, symbol, f.run, f.count)
		}
		return e.AppendIncrement(dst, seq, id, f.run, f.count)
	}
}

// increments puts deletions before other changes, so that a reader's book is never crossed, or deeper than it asked.
func increments(symbol string, trades []news, changes []change) (frames []frame) {
	next := func() *[]byte {
		if len(frames) == 0 || len(frames[len(frames)-1].run) >= maxFrame {
			frames = append(frames, frame{})
		}
		f := &frames[len(frames)-1]
		f.count++
		return &f.run
	}
	for _, n := range trades {
		if run := next(); n.kind == book.Printed {
			*run = fix.AppendTrade(*run, symbol, n.trade)
		} else {
			*run = fix.AppendBust(*run, symbol, n.trade)
		}
	}
	for _, action := range [...]fix.UpdateAction{fix.DeleteLevel, fix.ChangeLevel, fix.NewLevel} {
		for _, c := range changes {
			if c.action() == action {
				run := next()
				*run = fix.AppendLevelUpdate(*run, action, symbol, c.now)
			}
		}
	}
	return frames
}

func (c change) action() fix.UpdateAction {
	switch {
	case c.now.Qty == 0:
		return fix.DeleteLevel
	case c.old.Qty == 0:
		return fix.NewLevel
	}
	return fix.ChangeLevel
}

// refresh is a snapshot of up to MaxDepth levels a side, with up to as many of the latest trades.
func refresh(levels [2][]fix.Level, trades []news) frame {
	f := frame{snapshot: true}
	for _, side := range levels {
		for _, l := range side[:min(len(side), MaxDepth)] {
			f.run, f.count = fix.AppendLevel(f.run, l), f.count+1
		}
	}
	for _, n := range trades[max(0, len(trades)-MaxDepth):] {
		if n.kind == book.Printed {
			f.run, f.count = fix.AppendLastTrade(f.run, n.trade), f.count+1
		}
	}
	return f
}

// snapshot gives the levels that one message cannot hold as increments after it.
func snapshot(symbol string, levels [2][]fix.Level) []frame {
	var deeper []change
	for _, side := range levels {
		for _, l := range side[min(len(side), MaxDepth):] {
			deeper = append(deeper, change{now: l})
		}
	}
	return append([]frame{refresh(levels, nil)}, increments(symbol, nil, deeper)...)
}
