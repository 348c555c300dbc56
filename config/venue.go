package config

import (
	"strings"
	"time"
	"unicode"
)

const (
	maxCompIDLength = 64
	maxShards       = 256
)

func readVenue(root value) *Venue {
	m := root.mapping("comp_id", "data_dir", "fix", "admin", "kafka", "etcd", "redis", "shards", "snapshot_every",
		"schedule", "instruments", "sessions", "firms")
	venue := &Venue{
		Source:        root.reader.file,
		CompID:        m.get("comp_id").required("comp_id: VENUE").compID(),
		DataDir:       m.get("data_dir").path("venue-data"),
		FIX:           readFIX(m.get("fix")),
		Shards:        m.get("shards").integer(1, 1, maxShards),
		SnapshotEvery: m.get("snapshot_every").integer(500_000, 1, unbounded),
		Schedule:      readSchedule(m.get("schedule")),
	}
	venue.Admin = readAdmin(m.get("admin"), venue.FIX)
	venue.Kafka = readKafka(m.get("kafka"), venue)
	venue.Etcd = readEtcd(m.get("etcd"), venue)
	venue.Redis = readRedis(m.get("redis"), venue)
	shards := venue.Shards
	if m.get("shards").given() {
		// Any shard may be right while the count itself is wrong.
		shards = m.get("shards").integer(maxShards, 1, maxShards)
	}
	venue.Instruments = readInstruments(m.get("instruments"), shards)
	venue.Sessions = readSessions(m.get("sessions"), venue)
	venue.Firms = readFirms(m.get("firms"), venue.Sessions)
	return venue
}

func (v value) compID() string {
	id := v.label(maxCompIDLength)
	if strings.ContainsFunc(id, func(r rune) bool { return r > unicode.MaxASCII }) {
		v.fail("%s is not ASCII; use plain letters, digits and punctuation", quote(id))
		return ""
	}
	return id
}

func readFIX(v value) FIX {
	m := v.mapping("listen", "tls", "private_network", "logon_timeout", "write_timeout", "limits")
	port := FIX{
		Listen:         m.get("listen").listenAddress("127.0.0.1:9878"),
		PrivateNetwork: m.get("private_network").boolean(),
		Limits:         readPortLimits(m.get("limits")),
		LogonTimeout:   m.get("logon_timeout").duration(5 * time.Second),
		WriteTimeout:   m.get("write_timeout").duration(10 * time.Second),
	}
	port.TLS, port.CertFile = readServerTLS(m.get("tls").mapping("cert_file", "key_file", "client_ca_file"))
	return port
}
