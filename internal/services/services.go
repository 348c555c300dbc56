// Package services runs what a cluster stands on, real Apache Kafka and real etcd, for drills, trials and tests.
// Every listener is on 127.0.0.1. Maven fetches Kafka into the user's cache, and etcd is part of the fixvenue binary.
package services

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Services is a Kafka cluster and an etcd cluster, which any number of venues can share.
type Services struct {
	Kafka *Kafka
	Etcd  *Etcd
}

// Options choose the clusters.
type Options struct {
	Binary  string // a fixvenue executable, to run etcd
	Members int    // of each
	// Secure requires TLS and a password of both. Kafka takes SASL by PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512, and etcd
	// also requires a client's certificate.
	Secure bool
}

// Start returns once every member serves clients. Data and logs go in dir. ctx bounds only the start.
func Start(ctx context.Context, dir string, options Options) (*Services, error) {
	classPath, err := ClassPath(ctx, "Kafka", kafkaPOM)
	if err != nil {
		return nil, err
	}
	s := &Services{Kafka: &Kafka{}, Etcd: &Etcd{}}
	starting, ctx := errgroup.WithContext(ctx)
	starting.Go(func() error { return s.Kafka.start(ctx, filepath.Join(dir, "kafka"), classPath, options) })
	starting.Go(func() error { return s.Etcd.start(ctx, filepath.Join(dir, "etcd"), options) })
	if err := starting.Wait(); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// Revive starts whichever members are down, and waits for them.
func (s *Services) Revive(ctx context.Context) error {
	return errors.Join(s.Etcd.Revive(ctx), s.Kafka.Revive(ctx))
}

// Stop kills every process.
func (s *Services) Stop() {
	s.Kafka.Stop()
	s.Etcd.Stop()
}

// Route is how a client reaches the services.
type Route bool

// The routes.
const (
	Direct   Route = false
	Detoured Route = true // through each service's Detour
)

// YAML returns the kafka and etcd keys of a venue's file. Its process needs Env.
func (s *Services) YAML(route Route) string {
	k, e := s.Kafka, s.Etcd
	brokers, endpoints := k.Brokers, e.Addresses
	if route == Detoured {
		brokers, endpoints = k.Detour.addresses, e.Detour.addresses
	}
	kafka := fmt.Sprintf("kafka:\n  brokers: [%s]\n  replicas: %d\n", strings.Join(brokers, ", "), k.replicas())
	etcd := fmt.Sprintf("etcd:\n  endpoints: [%s]\n", strings.Join(endpoints, ", "))
	if k.TLS != nil {
		kafka += fmt.Sprintf("  tls: {ca_file: %q}\n  sasl: {mechanism: scram-sha-512, username: %s, password_env: KAFKA_SECRET}\n", k.CAFile, k.Username)
		etcd += fmt.Sprintf("  tls: {ca_file: %q, cert_file: %q, key_file: %q}\n  username: %s\n  password_env: ETCD_SECRET\n",
			e.CAFile, e.CertFile, e.KeyFile, e.Username)
	}
	return kafka + etcd
}

// Env returns the variables that YAML names.
func (s *Services) Env() []string {
	return []string{"KAFKA_SECRET=" + s.Kafka.Password, "ETCD_SECRET=" + s.Etcd.Password}
}
