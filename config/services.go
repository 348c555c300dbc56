package config

import (
	"crypto/tls"
	"fmt"
	"math"
	"regexp"
)

func readKafka(v value, venue *Venue) *Kafka {
	if !v.given() {
		return nil
	}
	m := v.mapping("brokers", "topic_prefix", "replicas", "tls", "sasl")
	kafka := &Kafka{
		Brokers:     m.get("brokers").required("brokers: [127.0.0.1:9092]").servers("", "127.0.0.1:9092"),
		TopicPrefix: m.get("topic_prefix").topicPrefix(venue.CompID),
		Replicas:    m.get("replicas").integer(3, 1, math.MaxInt16),
		TLS:         readClientTLS(m.get("tls")),
	}
	if !m.get("sasl").given() {
		return kafka
	}
	sasl := m.get("sasl").mapping("mechanism", "username", "password_env")
	kafka.SASL = &SASL{
		Mechanism: sasl.get("mechanism").required("mechanism: scram-sha-512").choice("", "plain", "scram-sha-256", "scram-sha-512"),
	}
	kafka.SASL.Username, kafka.SASL.Password = readAccount(sasl)
	if kafka.SASL.Mechanism == "plain" {
		checkNotInClear(sasl.get("mechanism"), kafka.Brokers, kafka.TLS, venue, "kafka.tls")
	}
	return kafka
}

var (
	// Kafka allows 249 characters, and the name of each log follows the prefix.
	topicName    = regexp.MustCompile(`^[\w.-]{1,220}$`)
	notTopicSafe = regexp.MustCompile(`[^A-Za-z0-9-]`)
)

func (v value) topicPrefix(compID string) string {
	prefix := v.text()
	if prefix == "" {
		// Kafka takes . and _ for the same character, so both are escaped and no two venues share a topic.
		return "fixvenue." + notTopicSafe.ReplaceAllStringFunc(compID, func(c string) string { return fmt.Sprintf("_%X", c) })
	}
	if !topicName.MatchString(prefix) {
		v.fail("%s cannot start a Kafka topic's name; use up to 220 letters, digits, dots, dashes and underscores", quote(prefix))
	}
	return prefix
}

func readEtcd(v value, venue *Venue) *Etcd {
	if !v.given() {
		return nil
	}
	m := v.mapping("endpoints", "tls", "username", "password_env")
	etcd := &Etcd{TLS: readClientTLS(m.get("tls"))}
	// etcd's own tools write endpoints as URLs. Its client lets a scheme override tls, so only one that agrees is taken.
	scheme := "http://"
	if etcd.TLS != nil {
		scheme = "https://"
	}
	etcd.Endpoints = m.get("endpoints").required("endpoints: [127.0.0.1:2379]").servers(scheme, "127.0.0.1:2379")
	if m.get("username").given() || m.get("password_env").given() {
		etcd.Username, etcd.Password = readAccount(m)
		checkNotInClear(m.get("password_env"), etcd.Endpoints, etcd.TLS, venue, "etcd.tls")
	}
	return etcd
}

func readRedis(v value, venue *Venue) *Redis {
	if !v.given() {
		return nil
	}
	m := v.mapping("address", "tls", "username", "password_env")
	redis := &Redis{
		Address:  m.get("address").required("address: 127.0.0.1:6379").serverAddress("", "127.0.0.1:6379"),
		TLS:      readClientTLS(m.get("tls")),
		Username: m.get("username").name(maxNameLength),
		Password: m.get("password_env").passwordFromEnv().Clear,
	}
	if m.get("password_env").given() {
		checkNotInClear(m.get("password_env"), []string{redis.Address}, redis.TLS, venue, "redis.tls")
	}
	return redis
}

func (v value) servers(scheme, example string) []string {
	var addresses []string
	for _, entry := range v.oneOrMore("add a server, such as " + example) {
		if address := entry.serverAddress(scheme, example); address != "" {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func readAccount(m mapping) (username, password string) {
	return m.get("username").required("username: fixvenue").name(maxNameLength),
		m.get("password_env").required("password_env: VENUE_SECRET").passwordFromEnv().Clear
}

func checkNotInClear(v value, servers []string, encryption *tls.Config, venue *Venue, tlsKey string) {
	if encryption != nil || venue.FIX.PrivateNetwork {
		return
	}
	for _, server := range servers {
		if !IsLoopback(server) {
			v.fail("the password would reach %s in clear; add `%s: true`, %s", quote(server), tlsKey, orPrivate)
			return
		}
	}
}
