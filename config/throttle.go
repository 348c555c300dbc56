package config

import (
	"cmp"
	"slices"

	"fixvenue/throttle"
)

// maxRate stands for any rate or burst above it, none of which a gateway could reach.
const maxRate = 1_000_000_000

func readThrottle(v value) Throttle {
	m := v.mapping("orders", "cancels", "queries", "in_flight")
	return Throttle{
		Orders:   readLimit(m.get("orders"), throttle.Limit{Rate: 500}),
		Cancels:  readLimit(m.get("cancels"), throttle.Limit{Rate: 1000}),
		Queries:  readLimit(m.get("queries"), throttle.Limit{Rate: 2000}),
		InFlight: m.get("in_flight").integer(1000, 1, unbounded),
	}
}

// readLimit reads a session's budget, the only kind that can shape.
func readLimit(v value, fallback throttle.Limit) throttle.Limit {
	m := v.mapping("algorithm", "rate", "burst", "cells", "queue", "drain")
	var algorithms []string
	for _, a := range throttle.Algorithms {
		algorithms = append(algorithms, string(a))
	}
	limit := readBucket(m, fallback)
	limit.Algorithm = throttle.Algorithm(m.get("algorithm").choice(algorithms[0], algorithms...))
	limit.Cells = m.get("cells").integer(0, 2, 1000)
	limit.Queue = m.get("queue").integer(0, 0, maxRate)
	limit.Drain = m.get("drain").integer(0, 1, maxRate)
	if limit.Algorithm == throttle.SlidingWindow || limit.Algorithm == throttle.FixedWindow || limit.Algorithm == throttle.LeakyBucket && limit.Queue > 0 {
		limit.Burst = 0 // it may stay in the file while algorithms are being compared
	}
	limit = limit.WithDefaults()
	if err := cmp.Or(limit.Check(), limit.CheckQueue()); err != nil && slices.Contains(throttle.Algorithms, limit.Algorithm) {
		m.fail("%v", err)
	}
	return limit
}

// readBucket reads a token bucket. With no rate, given or fallen back on, it is the zero Limit: none.
func readBucket(m mapping, fallback throttle.Limit) throttle.Limit {
	limit := throttle.Limit{Rate: min(m.get("rate").integer(fallback.Rate, 1, unbounded), maxRate)}
	if !m.get("rate").given() {
		limit.Burst = fallback.Burst
	}
	limit.Burst = cmp.Or(min(m.get("burst").integer(0, 1, unbounded), maxRate), limit.Burst)
	if limit.Rate == 0 {
		if m.given() {
			m.get("rate").required("rate: 1000")
		}
		return throttle.Limit{}
	}
	return limit.WithDefaults()
}

func readPortLimits(v value) PortLimits {
	m := v.mapping("requests", "logons", "connections", "connections_per_address")
	return PortLimits{
		Requests:              readBucket(m.get("requests").mapping("rate", "burst"), throttle.Limit{}),
		Logons:                readBucket(m.get("logons").mapping("rate", "burst"), throttle.Limit{Rate: 200, Burst: 2000}),
		Connections:           m.get("connections").integer(4096, 1, unbounded),
		ConnectionsPerAddress: m.get("connections_per_address").integer(1024, 1, unbounded),
	}
}

func readFirms(v value, sessions []Session) []Firm {
	var firms []Firm
	names, known := unique{}, map[string]bool{}
	for _, s := range sessions {
		known[s.Firm] = true
	}
	for _, entry := range v.list("add a firm, or remove the key") {
		m := entry.mapping("name", "orders")
		firm := Firm{
			Name:   m.get("name").required("name: ACME").name(maxCompIDLength),
			Orders: readBucket(m.get("orders").required("orders: {rate: 1000}").mapping("rate", "burst"), throttle.Limit{}),
		}
		names.claim(m.get("name"), firm.Name)
		if firm.Name != "" && !known[firm.Name] {
			m.get("name").fail("no session has the firm %s; spell it as in the sessions' `firm`", quote(firm.Name))
		}
		firms = append(firms, firm)
	}
	return firms
}
