package admission

import (
	"testing"
	"time"

	"fixvenue/throttle"
)

func TestOnlyAMemberThatStaysFarOverIsLoggedOut(t *testing.T) {
	for name, c := range map[string]struct {
		rate, refusedPerSecond int
		out                    time.Duration // zero for never
	}{
		"twice its limit":           {500, 500, 0},
		"a small limit, well over":  {1, 50, 0},
		"twenty times its limit":    {10, 200, 5 * time.Second},
		"a hundred times its limit": {500, 50_000, 408 * time.Millisecond},
		"a large limit, just over":  {100_000, 10_000, 0},
	} {
		f := flood{allowance: throttle.New(refusalLimit)}
		var out time.Duration
		for at := time.Duration(0); at < time.Minute && out == 0; at += time.Second / time.Duration(c.refusedPerSecond) {
			if f.count(1e18+throttle.Time(at), c.rate) != "" {
				out = at.Truncate(time.Millisecond)
			}
		}
		if out != c.out {
			t.Errorf("%s: logged out after %s, want %s", name, out, c.out)
		}
	}
}
