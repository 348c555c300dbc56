package acceptor_test

import (
	"fmt"
	"strings"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/decimal"
)

// operate plays an operator's line. One that ends in `but "text"` must fail with that text.
func (st *stage) operate(l line) {
	object, refusal, _ := strings.Cut(l.rest, " but ")
	keeper, control := st.rig.keeper, &book.Control{Operator: "ops", Comment: "a test"}
	cmd := book.Command{Kind: book.SetState, Symbol: []byte(strings.TrimPrefix(object, "the venue")), Control: control}
	var err error
	switch l.verb {
	case "halts":
		control.State = book.Halted
	case "resumes":
	case "kills", "releases":
		cmd.Kind, cmd.Symbol, control.Firm = map[string]book.CommandKind{"kills": book.Kill, "releases": book.Revive}[l.verb], nil, object
	case "busts":
		cmd.Kind, cmd.Symbol = book.Bust, nil
		_, err = fmt.Sscanf(object, "trade %d", &control.TradeID)
	case "adds":
		cmd.Kind = 0
		err = keeper.Add(st.Context(), config.Instrument{Symbol: object, Tick: decimal.One, Lot: decimal.One, Shard: keeper.Shards - 1}, "ops", "")
	case "numbers":
		var in, out uint64
		if _, err = fmt.Sscanf(object, "%s in %d out %d", &control.Target, &in, &out); err == nil {
			cmd.Kind, err = 0, keeper.SetNumbers(st.Context(), control.Target, in, out, "ops", "")
		}
		if m := st.members[control.Target]; err == nil {
			m.Renumber(in, out)
		}
	default:
		st.Fatal("no such line")
	}
	if err == nil && cmd.Kind != 0 {
		_, err = keeper.Operate(st.Context(), cmd)
	}
	if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), strings.Trim(refusal, `"`)) {
		st.Fatalf("got %v", err)
	}
}
