package config

import (
	"cmp"
	"crypto/tls"
	"slices"

	"fixvenue/book"
	"fixvenue/spec/fix"
)

const maxNameLength = 256

func readSessions(v value, venue *Venue) []Session {
	var sessions []Session
	compIDs := unique{}
	for _, entry := range v.required("sessions: [{comp_id: BROKER1, version: FIX.4.4}]").list("add a member's session") {
		sessions = append(sessions, readSession(entry, venue, compIDs))
	}
	return sessions
}

// SessionKeys are the keys of a session.
var SessionKeys = []string{"comp_id", "firm", "version", "role", "password_env", "password_hash", "certificate_name", "allow",
	"timestamps", "cancel_on_disconnect", "disconnect_grace", "self_trade", "max_open_orders", "throttle"}

func readSession(v value, venue *Venue, compIDs unique) Session {
	m := v.mapping(SessionKeys...)
	session := Session{
		CompID:             m.get("comp_id").required("comp_id: BROKER1").compID(),
		Version:            m.get("version").required("version: FIX.4.4").dialect(),
		Role:               Role(m.get("role").choice(string(Trading), string(Trading), string(DropCopy), string(MarketData))),
		Password:           m.get("password_env").passwordFromEnv(),
		CertificateName:    m.get("certificate_name").name(maxNameLength),
		Timestamps:         m.get("timestamps").precision(),
		CancelOnDisconnect: m.get("cancel_on_disconnect").boolean(),
		Terms:              readTerms(m),
		Throttle:           readThrottle(m.get("throttle")),
	}
	session.Firm = cmp.Or(m.get("firm").label(maxCompIDLength), session.CompID)
	session.Password.Hash = m.get("password_hash").passwordHash()
	for _, entry := range m.get("allow").oneOrMore("list the member's addresses, or remove the key to allow any") {
		session.Allow = append(session.Allow, entry.network())
	}
	compIDs.claim(m.get("comp_id"), session.CompID)
	if session.CompID != "" && session.CompID == venue.CompID {
		m.get("comp_id").fail("%s is the venue's own CompID; write the member's SenderCompID", quote(session.CompID))
	}
	checkCredentials(m, venue.FIX)
	return session
}

// selfTrades is indexed by book.SelfTrade.
var selfTrades = []string{"allow", book.CancelNewest: "cancel_newest", book.CancelOldest: "cancel_oldest", book.CancelBoth: "cancel_both"}

func readTerms(m mapping) book.Terms {
	terms := book.Terms{
		Grace:            m.get("disconnect_grace").duration(0),
		DefaultSelfTrade: book.SelfTrade(slices.Index(selfTrades, m.get("self_trade").choice(selfTrades[0], selfTrades...))),
		OpenOrders:       int64(m.get("max_open_orders").integer(0, 1, book.MaxOpenOrders)),
	}
	if terms.Grace > day {
		m.get("disconnect_grace").fail("is longer than a day; shorten it, or turn cancel_on_disconnect off")
	}
	if terms.Grace > 0 && !m.get("cancel_on_disconnect").given() {
		m.get("disconnect_grace").fail("does nothing by itself; add `cancel_on_disconnect: true`")
	}
	return terms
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

var precisions = map[string]fix.Precision{"seconds": fix.Seconds, "millis": fix.Millis, "micros": fix.Micros, "nanos": fix.Nanos}

func (v value) precision() fix.Precision {
	return precisions[v.choice("millis", "seconds", "millis", "micros", "nanos")]
}
