//go:build cluster

package engines

import (
	"fmt"
	"strings"
	"time"

	"fixvenue/internal/fixtest"
	"fixvenue/spec/fix"
)

// send sends fields such as `35=D 11=a 54=1`. A request gets the other fields that the standard requires of it.
func (c *client) send(fields string) {
	c.t.Helper()
	now := " 60=" + fixtest.Timestamp(time.Now())
	switch msgType, _, _ := strings.Cut(fields, " "); msgType {
	case "35=D", "35=G":
		fields += " 21=1 40=2 55=" + symbol + now
	case "35=F":
		fields += " 55=" + symbol + now
	case "35=H":
		fields += " 55=" + symbol
	}
	c.tell("send", string(c.build(fields)))
}

func (c *client) build(fields string) []byte {
	return fix.Build(c.dialect.BeginString(), []byte(strings.Join(strings.Fields(fields), "\x01")+"\x01"))
}

// expect returns the next answer, which must match a pattern.
func (c *client) expect(pattern string) fixtest.Message {
	c.t.Helper()
	return c.await("accepted", pattern)
}

func (c *client) ask(fields, answer string) fixtest.Message {
	c.t.Helper()
	c.send(fields)
	return c.expect(answer)
}

// either chooses between what FIX 4.2 says and what later dialects do.
func (c *client) either(fix42, later string) string {
	if c.dialect == fix.FIX42 {
		return fix42
	}
	return later
}

// connect tells the engine to log on, with a password and any further fields.
func (c *client) connect(fields string) {
	c.t.Helper()
	password := c.venue.Password
	c.tell("logon", c.either(fmt.Sprintf("95=%d 96=", len(password)), "553=trader 554=")+password+" "+fields)
}

func (c *client) logOn() {
	c.t.Helper()
	c.connect("")
	c.await("on", "")
}

// logOut also shows that no answer was overlooked, since the venue answers every request before a Logout.
func (c *client) logOut() {
	c.t.Helper()
	c.tell("logout", "")
	c.expect("35=5")
	c.await("off", "")
}
