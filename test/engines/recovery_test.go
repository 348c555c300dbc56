//go:build cluster

package engines

import (
	"fmt"
	"syscall"

	"fixvenue/internal/fixtest"
)

func (f *floor) fillWhileAway() {
	for i, c := range f.clients {
		other := f.clients[(i+1)%len(f.clients)]
		c.ask("35=D 11=away 54=2 38=7 44=20"+c.attached(), "35=8 11=away 150=0")
		c.logOut()
		other.ask("35=D 11=lift 54=1 38=7 44=20", "35=8 11=lift 150=0")
		other.expect(other.filled() + " 11=lift")
		c.logOn()
		c.expect(c.filled() + " 11=away !43" + c.attached())
	}
}

// resendEverything makes each engine find a gap that covers all its answers so far, and validate them as resent.
func (f *floor) resendEverything() {
	f.logOut()
	for _, c := range f.clients {
		c.recoverEverything()
	}
}

func (c *client) recoverEverything() {
	c.tell("rewind", "1")
	c.logOn()
	for _, first := range c.answers {
		if !first.GapFilled() {
			c.expect(fmt.Sprintf("35=%s 34=%s 43=Y 122=%s", first.Get(35), first.Get(34), first.Get(52)))
		}
	}
	c.ask("35=1 112=recovered", "35=0 112=recovered")
}

// burst is how many orders a client sends at each stage of a crash.
const burst = 100

// crash kills the venue while it is answering orders, with more unread in its sockets, and more still to be sent
// while it is down. The engines are then left to recover.
func (f *floor) crash() {
	sent := 0
	pour := func() {
		for range burst {
			for _, c := range f.clients {
				c.send(fmt.Sprintf("35=D 11=crash%d 54=1 38=1 44=1%s", sent, c.attached()))
			}
			sent++
		}
	}
	pour()
	for _, c := range f.clients {
		c.answers = nil
	}
	f.clients[0].expect("35=8 11=crash0 150=0")
	must(f.T, f.process.Signal(syscall.SIGSTOP))
	pour()
	for _, c := range f.clients {
		c.skipTo("sent", fmt.Sprint("11=crash", sent-1))
	}
	must(f.T, f.process.Kill())
	for _, c := range f.clients {
		c.skipTo("off", "")
	}
	pour()
	f.up()
	for _, c := range f.clients {
		c.skipTo("sent", fmt.Sprint("43=Y 11=crash", sent-1))
		for len(c.answers) < sent {
			c.next("an answer to every order")
		}
		c.checkFates(c.answers)
	}
}

// skipTo is await that lets answers by.
func (c *client) skipTo(word, pattern string) {
	c.t.Helper()
	for !c.next(word+" "+pattern).is(word, pattern) {
	}
}

// checkFates shows that no order was answered twice, and that each answer was true.
func (c *client) checkFates(answers []fixtest.Message) {
	answered := map[string]bool{}
	for _, answer := range answers {
		id := answer.Get(11)
		if answered[id] {
			c.fail("a second answer: %s", answer)
		}
		answered[id] = true
		if answer.Match("35=8 11~crash 150=0") != nil && answer.Match("35=8 11~crash 150=8 58~NOT_PROCESSED") != nil {
			c.fail("neither accepted nor lost in the crash: %s", answer)
		}
		c.ask("35=H 54=1 11="+id, fmt.Sprintf("%s 11=%s 39=%s", c.status(), id, answer.Get(39)))
	}
}

// idle logs on with a HeartBtInt that the engines do not keep to, so that the venue has to ask if they are there.
func (f *floor) idle() {
	f.logOut()
	for _, c := range f.clients {
		c.connect("108=4")
	}
	for _, c := range f.clients {
		c.expect("35=0 !112")
		c.await("sent", "35=0 112="+c.expect("35=1").Get(112))
	}
}

func (f *floor) shutDown() {
	must(f.T, f.process.Terminate(f.ctx))
	for _, c := range f.clients {
		c.expect(`35=5 58~"shutting down"`)
		c.await("off", "")
	}
}
