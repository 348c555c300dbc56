package acceptor

import (
	"context"
	"errors"
	"net/netip"
	"slices"

	"fixvenue/config"
	"fixvenue/spec/fix"
)

// denial is why a connection is not taken for the member that it claims to be. Only the journal and the log get it.
type denial string

func (d denial) Error() string { return string(d) }

// public is what a connection may be told of the reason for its refusal.
func public(reason error) string {
	if _, denied := errors.AsType[denial](reason); denied {
		return "unknown CompID, or wrong password, certificate or address"
	}
	return reason.Error()
}

// authenticate makes the cheap checks first, so that a stranger who fails them costs no hashing.
func (m *member) authenticate(ctx context.Context, sock *socket, msg *fix.Message) error {
	from := sock.address().Addr()
	switch {
	case m.standing.Problem != "":
		return denial("the session's terms fail the checks: " + m.standing.Problem)
	case string(msg.SenderCompID) != m.CompID || string(msg.TargetCompID) != m.acceptor.compID:
		return denial("SenderCompID (49) and TargetCompID (56) must be " + m.CompID + " and " + m.acceptor.compID)
	case len(m.Allow) > 0 && !slices.ContainsFunc(m.Allow, func(p netip.Prefix) bool { return p.Contains(from) }):
		return denial("the address is not on the session's allow list")
	case m.CertificateName != "" && sock.certificateName() != m.CertificateName:
		return denial("no client certificate for " + m.CertificateName)
	case !m.password.Load().Required():
		return nil
	}
	return m.checkPassword(ctx, from, msg.Logon.Password)
}

// checkPassword hashes only until the member has logged on once; after that, attempts are compared with what it gave.
// One session's attempts wait for each other, so a flood aimed at it takes a single place in the shared queue.
func (m *member) checkPassword(ctx context.Context, from netip.Addr, offered []byte) error {
	m.checking.Lock()
	defer m.checking.Unlock()
	password := m.password.Load()
	matches := func() bool { return password.Matches(offered) }
	var matched bool
	if password.Hash == "" {
		matched = matches()
	} else {
		select {
		case m.acceptor.hashing <- struct{}{}:
			defer func() { <-m.acceptor.hashing }()
		case <-ctx.Done():
			return errStopping
		}
		var tried bool
		if matched, tried = m.acceptor.guard.Hash(from, matches); !tried {
			return errors.New("too many wrong passwords from this address; retry in a second")
		}
	}
	if !matched {
		return denial("wrong password")
	}
	m.password.CompareAndSwap(password, &config.Password{Clear: string(offered)}) // unless it has just been changed
	return nil
}

// setPassword is called under the roll's lock.
func (m *member) setPassword(password config.Password) {
	if password != m.given {
		m.given = password
		m.password.Store(&password)
	}
}
