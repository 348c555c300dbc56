package config

import (
	"cmp"
	"crypto/tls"

	"fixvenue/spec/fix"
)

const maxNameLength = 256

func readSessions(v value, venue *Venue) []Session {
	var sessions []Session
	compIDs := unique{}
	for _, entry := range v.required("sessions: [{comp_id: BROKER1, version: FIX.4.4}]").list("add a member's session") {
		m := entry.mapping("comp_id", "firm", "version", "role", "password_env", "password_hash", "certificate_name",
			"allow", "timestamps", "cancel_on_disconnect", "throttle")
		session := readSession(m)
		compIDs.claim(m.get("comp_id"), session.CompID)
		if session.CompID != "" && session.CompID == venue.CompID {
			m.get("comp_id").fail("%s is the venue's own CompID; write the member's SenderCompID", quote(session.CompID))
		}
		checkCredentials(m, venue.FIX)
		sessions = append(sessions, session)
	}
	return sessions
}

func readSession(m mapping) Session {
	session := Session{
		CompID:             m.get("comp_id").required("comp_id: BROKER1").compID(),
		Version:            m.get("version").required("version: FIX.4.4").dialect(),
		Role:               Role(m.get("role").choice(string(Trading), string(Trading), string(DropCopy), string(MarketData))),
		Password:           m.get("password_env").passwordFromEnv(),
		CertificateName:    m.get("certificate_name").name(maxNameLength),
		Timestamps:         m.get("timestamps").precision(),
		CancelOnDisconnect: m.get("cancel_on_disconnect").boolean(),
		Throttle:           readThrottle(m.get("throttle")),
	}
	session.Firm = cmp.Or(m.get("firm").name(maxCompIDLength), session.CompID)
	session.Password.Hash = m.get("password_hash").passwordHash()
	for _, entry := range m.get("allow").oneOrMore("list the member's addresses, or remove the key to allow any") {
		session.Allow = append(session.Allow, entry.network())
	}
	return session
}

// checkCredentials keeps a venue that others can reach from trusting a bare CompID or taking a password in clear.
func checkCredentials(session mapping, port FIX) {
	password, hash, certificate := session.get("password_env"), session.get("password_hash"), session.get("certificate_name")
	if password.node != nil && hash.node != nil {
		hash.fail("is given as well as password_env; keep one of them")
	}
	if hash.given() {
		password = hash
	}
	if certificate.given() && (port.TLS == nil || port.TLS.ClientAuth == tls.NoClientCert) {
		certificate.fail("cannot be checked without fix.tls.client_ca_file; set that to the CA that signs members' certificates")
	}
	switch {
	case IsLoopback(port.Listen):
	case !password.given() && !certificate.given():
		session.fail("has no credential, and fix.listen %s is not loopback; add password_hash, password_env or certificate_name",
			quote(port.Listen))
	case password.given() && port.TLS == nil && !port.PrivateNetwork:
		password.fail("the password would reach fix.listen %s in clear; add fix.tls, %s", quote(port.Listen), orPrivate)
	}
}

const orPrivate = "or set `fix.private_network: true` if nobody else can read that network"

func (v value) dialect() fix.Dialect {
	var names []string
	dialects := map[string]fix.Dialect{}
	for _, dialect := range fix.Dialects {
		names, dialects[dialect.String()] = append(names, dialect.String()), dialect
	}
	return dialects[v.choice("", names...)]
}

func (v value) precision() fix.Precision {
	precisions := map[string]fix.Precision{"seconds": fix.Seconds, "millis": fix.Millis, "micros": fix.Micros, "nanos": fix.Nanos}
	return precisions[v.choice("millis", "seconds", "millis", "micros", "nanos")]
}
