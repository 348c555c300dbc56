//go:build cluster

package console

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"fixvenue/internal/fixtest"
)

func (r *rig) member(compID string) *fixtest.Member {
	r.Helper()
	venue := fixtest.New(r, "instruments: [{symbol: AAPL, tick: 0.01, lot: 1}]\nsessions: [{comp_id: BROKER1, version: FIX.4.4}]")
	venue.Address = r.venue.FIX
	member := venue.Member(compID)
	member.LogOn("")
	return member
}

func TestTheLinkOpensALiveMarketThatOutlastsARotation(t *testing.T) {
	r := signedIn(t, "--demo")
	entries, err := chromedp.Run(r.ctx, chromedp.NavigationEntries())
	r.must(err)
	for _, entry := range entries.Entries {
		if strings.Contains(entry.URL, "token") {
			t.Errorf("the tab's history has %s", entry.URL)
		}
	}
	r.see(".tiles", `Requests [1-9]\d* ?/s`)
	r.see(`[aria-label="EUR/USD"] .ladder`, `Bid \S+ 1\.08\d{3}`)
	r.see(".shards", "Hashes agree")

	standby := r.see(".engine.standby strong", `\w+`)
	r.control("Rotate")
	r.see(".engine.active strong", "^"+standby+"$")
	r.see(".cutovers", `Rotation \w+ → `+standby+` [\d.]+`)
	before := r.text(`[aria-label="AAPL"] .prints`)
	fixtest.Eventually(t, "another trade", func() bool { return r.text(`[aria-label="AAPL"] .prints`) != before })
	r.see(".tiles", `Sessions logged on 6 ?of`)
}

func TestTheMarketsControlsAskFirst(t *testing.T) {
	r := signedIn(t)
	member := r.member("BROKER1")
	r.click("Markets")
	r.click("Halt")
	r.see("dialog", `Halt AAPL\?`)
	r.do("confirming with no reason, then leaving", chromedp.KeyEvent(kb.Enter), chromedp.KeyEvent(kb.Escape))
	r.see("dialog", "^$")
	member.Send("35=D 11=before 54=1 38=1 44=1")
	member.Expect("35=8 150=0")

	r.control("Halt")
	r.see(".summary", "AAPL .*Halted")
	member.Send("35=D 11=during 54=1 38=1 44=1")
	member.SkipTo("35=8 11=during 150=8")
	r.control("Resume")
	r.see(".summary", "AAPL .*Open")

	r.control("Add instrument", "symbol", "A/B#1", "tick", "0.05", "lot", "10", "collar", "5%")
	r.click("A/B#1")
	r.see(".summary", "A/B#1 .*Price collar 5%")
	r.control("Edit", "max_quantity", "500", "move", "10%", "within", "2m")
	r.see(".summary", "Price collar 5% .*Largest quantity 500 .*10% in 2m")
	r.control("Edit", "within", " ")
	r.see(".summary", "10% in 5m")
	member.Send("35=D 11=sell 55=A/B#1 54=2 38=30 44=9.5", "35=D 11=buy 55=A/B#1 54=1 38=10 44=9.5")
	r.see(".depth", "9.50 20 1")
	r.see(".tape", "Buy 9.50 10")
	r.control("Bust")
	member.SkipTo("35=8 150=H")
	r.see(".tape", "Busted")
}

func TestAMemberIsOnboardedAndRestrained(t *testing.T) {
	r := signedIn(t, "--demo")
	r.expectRefusals()
	r.click("Sessions")
	r.click("Add session")
	r.submit("dialog", "comp_id", "BROKER1", "reason", "a mistake")
	r.see("dialog .failure", "BROKER1")
	r.submit("dialog", "comp_id", "NEW1", "firm", "ACME")
	r.see("dialog", "^$")
	member := r.member("NEW1")
	member.Send("35=D 11=a 54=1 38=1 44=1")
	member.Expect("35=8 150=0")

	r.filter("acme")
	r.see(".list tbody", "^NEW1 ACME Logged on .*Closed$")
	r.click("NEW1")
	r.control("Change", "rate", "77")
	r.see(".detail", `Orders \D*77`)
	r.control("Kill session")
	member.Expect("35=8 11=a 150=4")
	r.control("Release session")
	r.click("Disable")
	r.submit("dialog", "reason", "a test")
	member.Expect("35=5")
	member.Drop()
	r.see("dialog", "^$")
	r.control("Set numbers", "next_in", "700")
	r.see(".detail", "Disabled .*Next in 700")

	r.filter("maker")
	r.click("SIM-MAKER1")
	r.control("Log out")
	r.see(".detail header", "Logged out")
	r.see(".detail header", "Logged on")
}

func TestComplianceReadsEverythingAndChangesNothing(t *testing.T) {
	r := newRig(t)
	r.up("--demo")
	const markup = "<img/src/onerror=alert(1)><b>x</b>"
	member := r.member("BROKER1")
	member.Send("35=D 11="+markup+" 54=1 38=7 44=1", "35=F 11=gone 41="+markup+" 54=1")
	member.SkipTo("35=8 150=4")

	r.expectRefusals()
	r.open(r.home())
	r.submit(".sign-in", "token", "not-the-token")
	r.see(".sign-in .failure", "token")
	r.submit(".sign-in", "token", strings.TrimSpace(r.read(r.venue.Dir, "venue-data", "compliance.token")))
	r.see(".caller", "read only")
	for place, loaded := range map[string]string{"overview": "Hashes", "markets": "Trade ID", "sessions?id=BROKER1": "Refused", "cluster": "Refused"} {
		r.open(r.home() + "#" + place)
		r.see("main."+strings.Split(place, "?")[0], loaded)
		if buttons := r.text("main button"); buttons != "" {
			t.Errorf("%s offers compliance %s", place, buttons)
		}
	}

	r.click("Messages")
	r.submit(".search", "session", "BROKER1", "type", "D")
	r.see(".results", "1 message .*NewOrderSingle Buy 7 AAPL @ 1 "+regexp.QuoteMeta(markup))
	r.see(".decoded", "54 Side 1 Buy")
	hasMarkup := func(row []string) bool { return strings.Contains(strings.Join(row, ","), markup) }
	if rows := r.download("messages.csv"); len(rows) != 2 || !hasMarkup(rows[1]) {
		t.Errorf("messages.csv has %q", rows)
	}
	r.click(markup)
	r.see(".orders .results", "(?i)accepted.*canceled")
	if rows := r.download("timeline.csv"); !slices.ContainsFunc(rows, hasMarkup) {
		t.Errorf("timeline.csv has %q", rows)
	}
	if evaluate[bool](r, "document.querySelector('main img, main b') !== null") {
		t.Error("a member's ClOrdID became markup")
	}
}

func TestItSaysWhenTheVenueIsLostAndRecoversAlone(t *testing.T) {
	r := signedIn(t, "--demo")
	r.expectRefusals()
	r.must(r.process.Signal(syscall.SIGSTOP))
	r.see(".banner", "Lost contact")
	r.must(r.process.Kill())
	r.up("--demo")
	r.see(".pulse", "Live")
	r.see(".banner", "^$")
	r.see(".tiles", `Sessions logged on 6 ?of`)

	calls := evaluate[int](r, `(async () => {
		let calls = 0;
		const send = fetch;
		window.fetch = (...request) => (calls++, send(...request));
		Object.defineProperty(document, 'hidden', {value: true, configurable: true});
		await new Promise(wake => setTimeout(wake, 2500));
		delete document.hidden;
		return calls;
	})()`)
	if calls > 0 {
		t.Errorf("a hidden page made %d calls", calls)
	}
	before := len(r.requests())
	fixtest.Eventually(t, "polling to resume", func() bool { return len(r.requests()) > before })
}

func TestALargeVenueIsShownAPageAtATime(t *testing.T) {
	r := newRig(t)
	var instruments, sessions strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&instruments, "  - {symbol: S%04d, tick: 0.01, lot: 1}\n", i)
	}
	for i := range 500 {
		fmt.Fprintf(&sessions, "  - {comp_id: M%03d, version: FIX.4.4}\n", i)
	}
	text := fmt.Sprintf("comp_id: VENUE\nfix: {listen: %q}\nadmin: {listen: %q}\ninstruments:\n%ssessions:\n%s", r.venue.FIX, r.venue.Admin, &instruments, &sessions)
	r.must(os.WriteFile(r.venue.ConfigFile, []byte(text), 0o600))
	r.up("--demo")
	r.open(r.link())
	for _, c := range []struct{ view, total, last string }{{"Markets", "5,000", "S4999"}, {"Sessions", "506", "M499"}} {
		r.click(c.view)
		r.see(".pager", "1–100 of "+c.total)
		r.click("›")
		r.see(".pager", "101–200")
		if rows := evaluate[int](r, "document.querySelectorAll('tr').length"); rows > 200 {
			t.Errorf("%s has %d rows", c.view, rows)
		}
		r.filter(c.last)
		r.see("tbody tr:only-child", c.last) // until the list is redrawn, the link is elsewhere
		r.click(c.last)
		r.see(".summary h2, .detail h2", c.last)
	}
}
