//go:build cluster

package engines

import "fixvenue/config"

// dropCopies continues the sandbox's sessions. Each copies a client's firm into another dialect.
const dropCopies = `  - {comp_id: COPY_A, role: drop_copy, firm: ALICE, version: FIX.4.4}
  - {comp_id: COPY_B, role: drop_copy, firm: BOB, version: FIX.5.0SP2}
  - {comp_id: COPY_C, role: drop_copy, firm: CAROL, version: FIX.4.2}
`

// startCopies returns one for each client, in the same order.
func (f *floor) startCopies(e engine) (copies []*client) {
	for _, s := range f.sessions(config.DropCopy) {
		c := f.start(e, s.CompID, s.Version)
		c.connect("")
		copies = append(copies, c)
	}
	for _, c := range copies {
		c.await("on", "")
	}
	return copies
}

// checkCopies shows that each has had its firm's executions and no others, and can have them again. It ends them.
func (f *floor) checkCopies(copies []*client) {
	for i, c := range copies {
		origin, missing := f.clients[i], map[string]bool{}
		for _, answer := range origin.answers {
			if answer.Get(35) == "8" && answer.Match(origin.status()) != nil {
				missing[answer.Get(17)] = true
			}
		}
		for len(missing) > 0 {
			copied := c.expect("115=" + origin.compID)
			if copied.Get(35) != "8" || copied.Match(c.status()) == nil {
				continue
			}
			if copied.Match(c.either("!797", "797=Y")) != nil || !missing[copied.Get(17)] {
				c.fail("not a copy of one of %s's reports: %s", origin.compID, copied)
			}
			delete(missing, copied.Get(17))
		}
		c.logOut()
		c.recoverEverything()
		c.logOut()
	}
}
