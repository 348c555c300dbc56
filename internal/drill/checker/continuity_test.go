package checker_test

import (
	"testing"
	"time"

	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
)

func TestCheckMoved(t *testing.T) {
	var (
		dropped   = trader.Connection{Gateway: "A", LoggedOn: 1, Closed: 3, Reason: "EOF"}
		loggedOut = trader.Connection{Gateway: "A", LoggedOn: 1, Closed: 3, LoggedOut: true, Reason: "stopping"}
		elsewhere = trader.Connection{Gateway: "B", LoggedOn: 4}
		refused   = trader.Connection{Gateway: "B"}
	)
	for _, c := range []struct {
		name            string
		connections     []trader.Connection
		orderly, breach bool
	}{
		{"dropped and moved", []trader.Connection{dropped, refused, elsewhere}, false, false},
		{"logged out and moved", []trader.Connection{loggedOut, elsewhere}, true, false},
		{"dropped where a Logout was due", []trader.Connection{dropped, elsewhere}, true, true},
		{"only came back to the same gateway", []trader.Connection{elsewhere, dropped, refused, dropped}, false, true},
		{"nobody was there", []trader.Connection{elsewhere}, false, true},
	} {
		if got := checker.CheckMoved([]*trader.History{{Connections: c.connections}}, "A", time.Time{}.Add(2), c.orderly); (len(got) > 0) != c.breach {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
