//go:build cluster

package engines

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"fixvenue/internal/fixtest"
	"fixvenue/spec/fix"
)

// send sends fields such as `35=D 11=a 54=1`. A request gets the other fields that the standard requires of it.
func (c *client) send(fields string) {
	c.t.Helper()
	msgType, _, _ := strings.Cut(fields, " ")
	for field := range strings.FieldsSeq(required[msgType]) {
		if tag, _, _ := strings.Cut(field, "="); !strings.Contains(fields, " "+tag+"=") {
			fields += " " + strings.Replace(field, "NOW", fixtest.Timestamp(time.Now()), 1)
		}
	}
	c.tell("send", string(c.build(fields)))
}

var required = map[string]string{
	"35=D": "21=1 40=2 60=NOW 55=" + symbol,
	"35=G": "21=1 40=2 60=NOW 55=" + symbol,
	"35=F": "60=NOW 55=" + symbol,
	"35=H": "55=" + symbol,
	"35=q": "60=NOW",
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

// byDialect chooses between what FIX 4.2, 4.4 and 5.0 SP2 say.
func (c *client) byDialect(fix42, fix44, fix50 string) string {
	return []string{fix42, fix44, fix50}[slices.Index(fix.Dialects, c.dialect)]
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
