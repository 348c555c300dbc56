package admin

import (
	"fmt"
	"net/http"
	"net/netip"
	"strconv"
	"time"

	"fixvenue/throttle"
)

// limits are each for one address. They are apart so that no amount of watching can keep an operator from acting.
// The health checks have none, since they must never fail for being frequent.
type limits struct {
	calls, polls, scrapes, guesses allowance
}

var (
	callLimit = throttle.Limit{Rate: 20, Burst: 50}.WithDefaults()
	// pollLimit is enough for some thirty consoles behind one address.
	pollLimit = throttle.Limit{Rate: 200, Burst: 400}.WithDefaults()
)

func newLimits() limits {
	allow := func(limit throttle.Limit) allowance { return allowance{limit, throttle.NewKeyed[netip.Addr](limit)} }
	return limits{allow(callLimit), allow(pollLimit), allow(callLimit), allow(callLimit)}
}

type allowance struct {
	limit     throttle.Limit
	byAddress *throttle.Keyed[netip.Addr]
}

// admit counts a call, and answers it if it is one too many.
func (a allowance) admit(w http.ResponseWriter, r *http.Request) bool {
	decision := a.byAddress.Take(source(r), now())
	if !decision.OK {
		a.refuse(w, decision.Wait)
	}
	return decision.OK
}

func (a allowance) refuse(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("Retry-After", strconv.Itoa(int(wait/time.Second)+1))
	fail(w, http.StatusTooManyRequests, fmt.Errorf("over the limit on calls from one address, %s; retry in a second", a.limit))
}

func source(r *http.Request) netip.Addr {
	address, _ := netip.ParseAddrPort(r.RemoteAddr)
	return address.Addr().Unmap()
}

func now() throttle.Time { return throttle.Time(time.Now().UnixNano()) }
