// Package config turns one YAML file into checked values, or into a list of every mistake in it.
package config

import (
	"crypto/tls"
	"net/netip"
	"time"

	"fixvenue/book"
	"fixvenue/spec/fix"
	"fixvenue/throttle"
)

// Venue is a whole configuration, with defaults filled in.
type Venue struct {
	Source  string // the file's path; empty for the demo
	CompID  string
	DataDir string
	FIX     FIX
	Admin   Admin
	Kafka   *Kafka // nil for the embedded log
	Etcd    *Etcd  // nil for embedded etcd
	Redis   *Redis
	Shards  int
	// SnapshotEvery is how many commands a shard applies between snapshots, and how many messages the journal
	// takes between checkpoints.
	SnapshotEvery int
	Schedule      *Schedule // nil for round the clock
	Instruments   []Instrument
	Sessions      []Session
	Firms         []Firm
}

// FIX is the port that members connect to.
type FIX struct {
	Listen         string
	TLS            *tls.Config // nil for plain TCP
	CertFile       string      // the certificate that TLS serves, for a client to trust; empty for plain TCP
	PrivateNetwork bool
	Limits         PortLimits
	LogonTimeout   time.Duration // from accepting a connection to its Logon
	WriteTimeout   time.Duration // how long a member may read nothing while reports wait for it
}

// Kafka is an external log.
type Kafka struct {
	Brokers     []string
	TopicPrefix string // topics are named prefix.commands, prefix.events and so on
	Replicas    int
	TLS         *tls.Config
	SASL        *SASL
}

// SASL is how the venue signs in to Kafka.
type SASL struct {
	Mechanism string // plain, scram-sha-256 or scram-sha-512
	Username  string
	Password  string
}

// Etcd is an external etcd cluster.
type Etcd struct {
	Endpoints []string
	TLS       *tls.Config
	Username  string
	Password  string
}

// Redis holds firm limits that span gateways.
type Redis struct {
	Address  string
	TLS      *tls.Config
	Username string
	Password string
}

// Instrument is something to trade.
type Instrument struct {
	Symbol string
	Tick   book.Price
	Lot    book.Qty
	Shard  int
	book.Rules
}

// Session is one member's FIX session.
type Session struct {
	CompID             string
	Firm               string
	Version            fix.Dialect
	Role               Role
	Password           Password
	CertificateName    string         // the common name that its client certificate must have; empty for none
	Allow              []netip.Prefix // the addresses that it may log on from; empty for any
	Timestamps         fix.Precision
	CancelOnDisconnect bool
	book.Terms
	Throttle Throttle
}

// Role is what a session may do.
type Role string

// The roles.
const (
	Trading    Role = "trading"
	DropCopy   Role = "drop_copy"
	MarketData Role = "market_data"
)

// Throttle is a session's budgets.
type Throttle struct {
	Orders, Cancels, Queries throttle.Limit
	InFlight                 int // requests taken and not yet answered
}

// Firm is a budget that a firm's sessions share.
type Firm struct {
	Name   string
	Orders throttle.Limit
}

// PortLimits is each gateway's limits.
type PortLimits struct {
	Requests              throttle.Limit // of every kind but cancels; zero for no limit
	Logons                throttle.Limit // attempts from one address
	Connections           int
	ConnectionsPerAddress int
}
